#include "pica200/pica/memory/surface_rows.h"

#include <cstring>

#include "pica200/base/tiling.h"

namespace pica200 {
namespace {

/// Calls `visit(column, index)` for each pixel of a row, in runs that compilers can unroll or vectorise.
template <class Visit>
void for_each_in_row(const Surface& surface, u32 row, std::size_t columns, Visit visit) {
    if (surface.tile_side == 0) {
        const std::size_t first = std::size_t{row} * surface.width;
        for (std::size_t x = 0; x < columns; ++x) visit(x, first + x);
        return;
    }
    const auto index_of = [&](std::size_t x) -> std::size_t {
        const auto column = static_cast<u32>(x);
        return surface.tile_side == 8 ? tiled_index(column, row, surface.width, 8)
                                      : tiled_index(column, row, surface.width, 32);
    };
    std::size_t x = 0;
    for (; x + 8 <= columns; x += 8) {
        const std::size_t first = index_of(x);
#pragma GCC unroll 8
        for (u32 step = 0; step < 8; ++step) visit(x + step, first + spread_bits(step));
    }
    for (; x < columns; ++x) visit(x, index_of(x));
}

template <ColorFormat Format>
void read_pixels(const Surface surface, const u8* __restrict bytes, u32 row, u32* __restrict colors,
                 std::size_t columns) {
    for_each_in_row(surface, row, columns, [=](std::size_t x, std::size_t index) {
        const u8* pixel = bytes + bytes_per_pixel(Format) * index;
        if constexpr (Format == ColorFormat::Rgba8) {
            std::memcpy(colors + x, pixel, sizeof(u32));
        } else {
            const u32 value = (pixel[0] | u32{pixel[1]} << 8) | (Format == ColorFormat::Rgb8 ? u32{pixel[2]} << 16 : 0);
            colors[x] = Format == ColorFormat::Rgb8 ? value << 8 | 255
                                                    : pack_pixel(ColorFormat::Rgba8, unpack_pixel(Format, value));
        }
    });
}

template <ColorFormat Format>
void write_pixels(const Surface surface, u8* __restrict bytes, u32 row, const u32* __restrict colors,
                  std::size_t columns) {
    if (Format == ColorFormat::Rgb8 && surface.tile_side == 0 && columns % 4 == 0) {
        // What a screen takes: four pixels fill 12 bytes.
        u8* to = bytes + std::size_t{3} * row * surface.width;
        for (std::size_t x = 0; x < columns; x += 4, to += 12) {
            const u64 low = colors[x] >> 8 | u64{colors[x + 1] >> 8} << 24 | u64{colors[x + 2] >> 8} << 48;
            const u32 high = colors[x + 2] >> 24 | (colors[x + 3] & ~0xFFU);
            std::memcpy(to, &low, sizeof low);
            std::memcpy(to + sizeof low, &high, sizeof high);
        }
        return;
    }
    for_each_in_row(surface, row, columns, [=](std::size_t x, std::size_t index) {
        constexpr u32 kBytes = bytes_per_pixel(Format);
        constexpr std::array<ChannelBits, 4> kLayout = channel_layout(Format);
        const auto channel = [&](u32 number) { return kLayout[number].narrowed(colors[x] >> (24 - 8 * number) & 255); };
        const u32 value =
            kBytes > 2 ? colors[x] >> (32 - 8 * kBytes) : channel(0) | channel(1) | channel(2) | channel(3);
        std::memcpy(bytes + kBytes * index, &value, kBytes);
    });
}

std::size_t format_number(const Surface& surface) {
    return static_cast<std::size_t>(std::min(surface.format, ColorFormat::Rgba4));
}

}  // namespace

AddressRange surface_range(const Surface& surface, u32 columns) {
    if (columns == 0 || surface.height == 0) return {surface.address, 0};
    const u64 side = std::max(surface.tile_side, 1U);
    const u64 tiles = (surface.height - 1) / side * (surface.width / side) + (columns + side - 1) / side;
    return {surface.address, tiles * side * side * bytes_per_pixel(surface.format)};
}

void read_row(const Surface& surface, const u8* bytes, u32 row, std::span<u32> colors) {
    using enum ColorFormat;
    constexpr std::array kReaders{read_pixels<Rgba8>, read_pixels<Rgb8>, read_pixels<Rgb5a1>, read_pixels<Rgb565>,
                                  read_pixels<Rgba4>};
    kReaders[format_number(surface)](surface, bytes, row, colors.data(), colors.size());
}

void write_row(const Surface& surface, u8* bytes, u32 row, std::span<const u32> colors) {
    using enum ColorFormat;
    constexpr std::array kWriters{write_pixels<Rgba8>, write_pixels<Rgb8>, write_pixels<Rgb5a1>, write_pixels<Rgb565>,
                                  write_pixels<Rgba4>};
    kWriters[format_number(surface)](surface, bytes, row, colors.data(), colors.size());
}

}  // namespace pica200
