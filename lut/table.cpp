#include "pica200/lut/table.h"

#include <algorithm>
#include <cmath>

namespace pica200 {
namespace {

/// Truncates towards zero into a range. NaN gives the low end.
i32 quantize_entry(double value, i32 low, i32 high) {
    return value > low ? static_cast<i32>(std::min<double>(value, high)) : low;
}

}  // namespace

u32 pack_light_entry(double value, double step) {
    const auto magnitude = static_cast<u32>(quantize_entry(2048 * std::abs(step), 0, 2047));
    return static_cast<u32>(quantize_entry(4096 * value, 0, 4095)) | magnitude << 12 | (step < 0 ? 1U << 23 : 0);
}

LightTableEntries pack_light_table(const TableCurve& curve, bool signed_input) {
    const int first = signed_input ? -128 : 0;
    const double entries_per_unit = signed_input ? 128 : 256;
    LightTableEntries entries{};
    double value = curve(first / entries_per_unit);
    for (int entry = first; entry < first + 256; ++entry) {
        const double next = curve((entry + 1) / entries_per_unit);
        entries[entry & 255] = pack_light_entry(value, next - value);
        value = next;
    }
    return entries;
}

std::array<u32, 128> pack_fog_table(const TableCurve& curve) {
    std::array<u32, 128> entries{};
    double value = curve(0);
    for (u32 entry = 0; entry < entries.size(); ++entry) {
        const double next = curve((entry + 1) / 128.0);
        const auto step = static_cast<u32>(quantize_entry(2048 * (next - value), -4096, 4095));
        entries[entry] = (step & 0x1FFF) | static_cast<u32>(quantize_entry(2048 * value, 0, 2047)) << 13;
        value = next;
    }
    return entries;
}

std::array<u32, 128> pack_procedural_table(const TableCurve& curve) {
    std::array<u32, 128> entries{};
    i32 value = quantize_entry(4095 * curve(0), 0, 4095);
    for (u32 entry = 0; entry < entries.size(); ++entry) {
        const i32 next = quantize_entry(4095 * curve((entry + 1) / 128.0), 0, 4095);
        const auto step = static_cast<u32>(std::clamp(next - value, -2048, 2047));
        entries[entry] = static_cast<u32>(value) | (step & 0xFFF) << 12;
        value = next;
    }
    return entries;
}

u32 pack_procedural_step(Rgba8 color, Rgba8 next) {
    u32 entry = 0;
    for (u32 channel = 0; channel < 4; ++channel) {
        entry |= (static_cast<u32>((next[channel] - color[channel]) >> 1) & 0xFF) << (8 * channel);
    }
    return entry;
}

}  // namespace pica200
