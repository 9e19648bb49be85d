// Looking up a lighting table. It interpolates with the entry's stored step, never with the next entry.
#pragma once

#include "pica200/base/simd/rows.h"
#include "pica200/lut/plan.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// The value and the step, both in 4095ths.
HWY_INLINE TwoFloats unpack_entries(Ints entries) {
    const Ints step = as_ints(to_floats(field<12, 11>(entries))) | (hn::ShiftLeft<8>(entries) & words(0x80000000));
    return {to_floats(field<0, 12>(entries)), as_floats(step) * floats(4095.0F / 2047)};
}

HWY_INLINE const FloatPair* unpack_table(const TableLookup& lookup, UnpackedTables& unpacked) {
    FloatPair* pairs = unpacked.tables[lookup.number].data();
    if (bit_field(unpacked.filled, lookup.number, 1) != 0) return pairs;
    unpacked.filled |= 1U << lookup.number;
    for (u32 i = 0; i < lookup.entries->size(); i += kLanes) {
        const auto [values, steps] = unpack_entries(load(reinterpret_cast<const i32*>(lookup.entries->data()) + i));
        StoreInterleaved2(values, steps, kFloats, reinterpret_cast<float*>(pairs + i));
    }
    return pairs;
}

/// Returns the first fragment's entry.
inline u32 evaluate_table(const TableLookup& lookup, const FloatPlane& inputs, std::size_t count,
                          UnpackedTables& unpacked, FloatPlane& results) {
    IntPlane indices;
    const auto find_entries = [&](float low, float steps, const auto& input_at) PICA200_INLINE {
        for (std::size_t i = 0; i < count; i += kLanes) {
            const Floats position = clamp(input_at(i), low, 1) * floats(steps);
            const Floats whole = at_most(Floor(position), floats(steps - 1));
            store(low < 0 ? to_ints(whole) & ints(255) : to_ints(whole), &indices[i]);
            store(position - whole, &results[i]);
        }
    };
    const auto plain = [&](std::size_t i) PICA200_INLINE { return load(&inputs[i]); };
    switch (lookup.range) {
        case TableRange::Signed: find_entries(-1, 128, plain); break;
        case TableRange::Unsigned: find_entries(0, 256, plain); break;
        default: find_entries(0, 256, [&](std::size_t i) PICA200_INLINE { return Abs(plain(i)); });
    }

    // AVX-512 picks packed entries out of registers. The others load each one, and can as well load it unpacked.
    constexpr bool kLoadsEach = HWY_TARGET != HWY_AVX3;
    const FloatPair* pairs = kLoadsEach ? unpack_table(lookup, unpacked) : nullptr;
    const LightTableEntries& entries = *lookup.entries;
    const Floats scale = floats(lookup.scale * (1.0F / 4095));
    for (std::size_t i = 0; i < count; i += kLanes) {
        const auto [value, step] =
            kLoadsEach ? load_pairs(pairs, &indices[i]) : unpack_entries(look_up(entries, &indices[i]));
        store((value + step * load(&results[i])) * scale, &results[i]);
    }
    return static_cast<u32>(indices[0]);
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
