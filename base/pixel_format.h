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

struct ChannelBits {
    u8 lsb;
    u8 width;  ///< 0 for an absent alpha
};

/// Where red, green, blue and alpha lie in the little-endian value of a pixel.
constexpr std::array<ChannelBits, 4> channel_layout(ColorFormat format) {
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

/// Widens a channel of 1 or 4 to 8 bits by repeating its top bits. An absent channel is 255.
constexpr u8 widen_channel(u32 value, unsigned width) {
    if (width <= 1) return width == 0 || value != 0 ? 255 : 0;
    return static_cast<u8>(value << (8 - width) | value >> (2 * width - 8));
}

constexpr Rgba8 unpack_pixel(ColorFormat format, u32 value) {
    const auto layout = channel_layout(format);
    const auto channel = [&](std::size_t i) {
        return widen_channel((value >> layout[i].lsb) & ((1U << layout[i].width) - 1), layout[i].width);
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

/// Narrowing keeps the top bits.
constexpr u32 pack_pixel(ColorFormat format, Rgba8 color) {
    const auto layout = channel_layout(format);
    u32 value = 0;
    for (std::size_t i = 0; i < 4; ++i) value |= u32{color[i]} >> (8 - layout[i].width) << layout[i].lsb;
    return value;
}

}  // namespace pica200
