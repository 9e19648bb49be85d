// Texture unit 3, which computes its colour: noise, shift, fold, shape, then a map and a colour table.
#pragma once

#include "pica200/base/simd/powers.h"
#include "pica200/base/simd/rows.h"
#include "pica200/texture/sampler.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// Beyond this a float has no fraction left, and whole numbers still fit the arithmetic below.
inline constexpr float kLargestProceduralCoordinate = 0x1p23F;

HWY_INLINE Floats procedural_magnitude(Floats value) { return clamp(Abs(value), 0, kLargestProceduralCoordinate); }

/// A 128-entry table as a function on 0..1.
HWY_INLINE Floats evaluate_map(const std::array<u32, 128>& table, Floats x) {
    const Floats position = clamp(x, 0, 1) * floats(128);
    const Ints index = Min(to_ints(position), ints(127));
    const Ints entry = look_up(table, index);
    const Floats value =
        to_floats(field<0, 12>(entry)) + to_floats(signed_field<12, 12>(entry)) * (position - to_floats(index));
    return clamp(value / floats(4095), 0, 1);
}

inline constexpr i32 kNoisePeriod = 144;

/// For each lattice line its hash, and four bits higher the next line's.
inline constexpr auto kNoiseLineHashes = [] {
    constexpr std::array<u32, 16> kGroupKeys{0, 4, 10, 8, 4, 9, 7, 12, 5, 15, 13, 14, 11, 15, 2, 11};
    const auto hash = [&](u32 n) { return ((3 * (n % 9) + 6) % 16) ^ kGroupKeys[n / 9 % 16]; };
    std::array<u32, 64> packed{};
    for (u32 n = 0; n < 4 * packed.size(); ++n) packed[n / 4] |= (hash(n) | hash(n + 1) << 4) << (n % 4 * 8);
    return packed;
}();

/// The four-bit gradient code of each pair of hashes.
inline constexpr auto kNoiseGradients = [] {
    constexpr std::array<u32, 16> kColumnKeys{10, 2, 15, 8, 0, 7, 4, 5, 5, 13, 2, 6, 13, 9, 3, 14};
    std::array<u32, 32> packed{};
    for (u32 p = 0; p < 16; ++p) {
        for (u32 q = 0; q < 16; ++q)
            packed[2 * p + q / 8] |= (((((q + (p % 4 == 1 ? 4 : 0)) ^ (p % 2 * 6)) + p + 10) % 16) ^ kColumnKeys[p])
                                     << (q % 8 * 4);
    }
    return packed;
}();

/// The bits of a table of words from bit number `position` up.
template <std::size_t Size>
HWY_INLINE Ints look_up_bits(const std::array<u32, Size>& table, Ints position) {
    return look_up(table, hn::ShiftRight<5>(position)) >> (position & ints(31));
}

/// The two lattice lines on either side of a coordinate.
struct NoiseCell {
    std::array<Ints, 2> hash;
    std::array<Floats, 2> distance;
    std::array<Floats, 2> weight;
};

HWY_INLINE NoiseCell find_noise_cell(const ProceduralAxis& axis, const ProceduralTables& tables, Floats coordinate) {
    const Floats x = procedural_magnitude(floats(9 * axis.noise_frequency) * (coordinate + floats(axis.noise_phase)));
    const Floats whole = Floor(x);
    const Ints line = to_ints(whole) - ints(kNoisePeriod) * to_ints(whole / floats(kNoisePeriod));
    const Floats weight = evaluate_map(tables.noise, x - whole);
    const Ints hashes = look_up_bits(kNoiseLineHashes, hn::ShiftLeft<3>(line));
    return {
        {field<0, 4>(hashes), field<4, 4>(hashes)}, {x - whole, x - whole - floats(1)}, {floats(1) - weight, weight}};
}

HWY_INLINE Floats procedural_noise(const ProceduralSampler& sampler, Floats u, Floats v) {
    const NoiseCell x = find_noise_cell(sampler.state.u, *sampler.tables, u);
    const NoiseCell y = find_noise_cell(sampler.state.v, *sampler.tables, v);
    Floats sum = floats(0);
    for (u32 corner = 0; corner < 4; ++corner) {
        const u32 a = corner % 2;
        const u32 b = corner / 2;
        const Floats code = to_floats(
            field<0, 4>(look_up_bits(kNoiseGradients, hn::ShiftLeft<6>(x.hash[a]) + hn::ShiftLeft<2>(y.hash[b]))));
        sum += x.weight[a] * y.weight[b] * (code * floats(2.0F / 15) - floats(1)) * (x.distance[a] + y.distance[b]);
    }
    return sum;
}

/// Shifts by the other coordinate's row, then folds into 0..1.
HWY_INLINE Floats shift_and_fold(const ProceduralAxis& axis, Floats x, Floats other) {
    if (axis.shift == ProceduralShift::Odd || axis.shift == ProceduralShift::Even) {
        const Ints row = to_ints(other) + ints(axis.shift == ProceduralShift::Even ? 1 : 0);
        x += IfThenElseZero(for_floats(TestBit(row, ints(2))),
                            floats(axis.fold == ProceduralFold::Mirror ? 1.0F : 0.5F));
    }
    const Floats fraction = x - Floor(x);
    switch (axis.fold) {
        case ProceduralFold::Zero: return IfThenZeroElse(x > floats(1), x);
        case ProceduralFold::Repeat: return fraction;
        case ProceduralFold::Mirror:
            return IfThenElse(for_floats(TestBit(to_ints(x), ints(1))), floats(1) - fraction, fraction);
        case ProceduralFold::Pulse: return IfThenElseZero(x > floats(0.5F), floats(1));
        default: return at_most(x, floats(1));
    }
}

HWY_INLINE Floats procedural_shape(ProceduralShape shape, Floats u, Floats v) {
    const Floats half = floats(0.5F);
    switch (shape) {
        case ProceduralShape::U: return u;
        case ProceduralShape::USquared: return u * u;
        case ProceduralShape::V: return v;
        case ProceduralShape::VSquared: return v * v;
        case ProceduralShape::Mean: return (u + v) * half;
        case ProceduralShape::MeanOfSquares: return (u * u + v * v) * half;
        case ProceduralShape::Length: return Sqrt(u * u + v * v);
        case ProceduralShape::Min: return at_most(u, v);
        case ProceduralShape::Max: return at_least(u, v);
        case ProceduralShape::MeanAndLength: return ((u + v) * half + Sqrt(u * u + v * v)) * half;
        default: return floats(0);
    }
}

/// The colour table of one level at `place` in 0..1, rounded to whole channel values.
HWY_INLINE void procedural_color(const ProceduralSampler& sampler, const Floats& place, const Ints& level,
                                 FourFloats& color) {
    const ProceduralState& state = sampler.state;
    const auto offsets = std::bit_cast<std::array<u32, 2>>(state.level_offsets);
    const Ints offset =
        (IfThenElse(level < ints(4), words(offsets[0]), words(offsets[1])) >> hn::ShiftLeft<3>(level & ints(3))) &
        ints(255);
    const Floats x = to_floats(offset) + place * to_floats(Max((ints(state.width) >> level) - ints(1), ints(0)));
    const bool linear = state.filter <= ProceduralFilter::LinearMipLinear && static_cast<u32>(state.filter) % 2 == 1;
    const Ints index = to_ints(linear ? x : x + floats(0.5F));
    Ints base = look_up(sampler.tables->color, index & ints(255));
    Ints half_step = linear ? look_up(sampler.tables->color_step, index & ints(255)) : ints(0);
    const Floats reach = (x - to_floats(index)) * floats(2);
    for (Floats& channel : color) {
        channel =
            to_floats(round_to_byte(to_floats(field<0, 8>(base)) + to_floats(signed_field<0, 8>(half_step)) * reach));
        base = hn::ShiftRight<8>(base);
        half_step = hn::ShiftRight<8>(half_step);
    }
}

HWY_INLINE Floats procedural_level(const ProceduralState& state, const SamplingPlanes& planes, u32 i) {
    Floats change = floats(0);
    for (u32 axis = 0; axis < 2; ++axis) {
        const auto at = [&](SamplePoint point)
                            PICA200_INLINE { return procedural_magnitude(load(&planes.coordinates[point][axis][i])); };
        change += at_least(Abs(at(kRightOfGroup) - at(kAtGroup)), Abs(at(kAboveGroup) - at(kAtGroup)));
    }
    const Floats level = log2(clamp(Abs(floats(static_cast<float>(state.width) * state.lod_factor)) * change, 1, 256));
    return clamp(level, state.min_level, std::min<float>(state.max_level, 7));
}

/// From the coordinates of `count` groups.
inline void find_procedural_levels(const ProceduralSampler& sampler, u32 count, const SamplingPlanes& planes,
                                   FloatPlane& levels) {
    for (u32 i = 0; i < count; i += kLanes) store(procedural_level(sampler.state, planes, i), &levels[i]);
}

inline void sample_procedural(const ProceduralSampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    const ProceduralState& state = sampler.state;
    const bool mipmapped = sampler.needs_level_of_detail();
    const bool mixes_levels = mipmapped && state.filter >= ProceduralFilter::NearestMipLinear;
    for (u32 i = 0; i < count; i += kLanes) {
        const Floats u0 = procedural_magnitude(load(&planes.coordinates[kAtFragment][0][i]));
        const Floats v0 = procedural_magnitude(load(&planes.coordinates[kAtFragment][1][i]));
        const Floats noise = state.noise ? procedural_noise(sampler, u0, v0) : floats(0);
        const Floats u = shift_and_fold(state.u, Abs(u0 + noise * floats(state.u.noise_amplitude)), v0);
        const Floats v = shift_and_fold(state.v, Abs(v0 + noise * floats(state.v.noise_amplitude)), u0);
        const Floats place = evaluate_map(sampler.tables->rgb_map, procedural_shape(state.rgb_shape, u, v));

        const Floats exact_level = mipmapped ? load(&planes.level_of_detail[i]) : floats(0);
        const Ints level = to_ints(mixes_levels ? exact_level : exact_level + floats(0.5F));
        FourFloats color;
        procedural_color(sampler, place, level, color);
        if (mixes_levels) {
            FourFloats coarser;
            procedural_color(sampler, place, Min(level + ints(1), ints(7)), coarser);
            for (u32 channel = 0; channel < 4; ++channel)
                color[channel] += (coarser[channel] - color[channel]) * (exact_level - to_floats(level));
        }
        if (state.separate_alpha)
            color[3] = evaluate_map(sampler.tables->alpha_map, procedural_shape(state.alpha_shape, u, v)) * floats(255);
        for (u32 channel = 0; channel < 4; ++channel) store_channel(round_to_byte(color[channel]), &out[channel][i]);
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
