// The five colour formats of render targets, transfers and the LCD, which are also the first five texture formats.
#pragma once

#include <array>
#include <string_view>

#include "pica200/base/color.h"

namespace pica200 {

/// Numbered as in the colour-buffer and texture registers. The transfer engine and the LCD exchange 2 and 3.
enum class ColorFormat : u8 { Rgba8, Rgb8, Rgb5a1, Rgb565, Rgba4 };

enum class DepthFormat : u8 { D16 = 0, D24 = 2, D24S8 = 3 };

constexpr std::array<std::string_view, 5> names_of(ColorFormat /*tag*/) {
    return {"rgba8", "rgb8", "rgb5a1", "rgb565", "rgba4"};
}
constexpr std::array<std::string_view, 4> names_of(DepthFormat /*tag*/) { return {"d16", "", "d24", "d24s8"}; }

/// Widens a channel of 1 or 4 to 8 bits by repeating its top bits. An absent channel is 255.
constexpr u8 widen_channel(u32 value, unsigned width) {
    if (width <= 1) return width == 0 || value != 0 ? 255 : 0;
    return static_cast<u8>(value << (8 - width) | value >> (2 * width - 8));
}

struct ChannelBits {
    u8 lsb;
    u8 width;  ///< 0 for an absent alpha

    [[nodiscard]] constexpr u8 widened_from(u32 pixel) const {
        return widen_channel(pixel >> lsb & ((1U << width) - 1), width);
    }
    /// Keeps the top bits.
    [[nodiscard]] constexpr u32 narrowed(u32 value) const { return value >> (8 - width) << lsb; }
};

/// Where red, green, blue and alpha lie in the little-endian value of a pixel.
[[gnu::always_inline]] constexpr std::array<ChannelBits, 4> channel_layout(ColorFormat format) {
    switch (format) {
        case ColorFormat::Rgba8: return {{{24, 8}, {16, 8}, {8, 8}, {0, 8}}};
        case ColorFormat::Rgb8: return {{{16, 8}, {8, 8}, {0, 8}, {0, 0}}};
        case ColorFormat::Rgb5a1: return {{{11, 5}, {6, 5}, {1, 5}, {0, 1}}};
        case ColorFormat::Rgb565: return {{{11, 5}, {5, 6}, {0, 5}, {0, 0}}};
        default: return {{{12, 4}, {8, 4}, {4, 4}, {0, 4}}};
    }
}

constexpr u32 bytes_per_pixel(ColorFormat format) {
    return format == ColorFormat::Rgba8 ? 4 : format == ColorFormat::Rgb8 ? 3 : 2;
}

constexpr u32 bytes_per_pixel(DepthFormat format) {
    return format == DepthFormat::D24S8 ? 4 : format == DepthFormat::D24 ? 3 : 2;
}

/// These two are always inlined, so that a loop over pixels of a known format becomes a few shifts.
[[gnu::always_inline]] constexpr Rgba8 unpack_pixel(ColorFormat format, u32 value) {
    const auto [r, g, b, a] = channel_layout(format);
    return {r.widened_from(value), g.widened_from(value), b.widened_from(value), a.widened_from(value)};
}

[[gnu::always_inline]] constexpr u32 pack_pixel(ColorFormat format, Rgba8 color) {
    const auto [r, g, b, a] = channel_layout(format);
    return r.narrowed(color.r) | g.narrowed(color.g) | b.narrowed(color.b) | a.narrowed(color.a);
}

}  // namespace pica200
