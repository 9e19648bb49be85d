// The 14 texture formats and the layout of a mip chain.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "pica200/base/bytes.h"
#include "pica200/base/color.h"

namespace pica200 {

enum class TextureFormat : u8 { Rgba8, Rgb8, Rgb5a1, Rgb565, Rgba4, La8, Hilo8, L8, A8, La4, L4, A4, Etc1, Etc1a4 };

constexpr std::array<std::string_view, 14> names_of(TextureFormat /*tag*/) {
    return {"rgba8", "rgb8", "rgb5a1", "rgb565", "rgba4", "la8",  "hilo8",
            "l8",    "a8",   "la4",    "l4",     "a4",    "etc1", "etc1a4"};
}

constexpr u32 bits_per_texel(TextureFormat format) {
    constexpr std::array<u32, 14> kBits{32, 24, 16, 16, 16, 16, 16, 8, 8, 8, 4, 4, 4, 8};
    return kBits[static_cast<std::size_t>(format)];
}

/// The size of the first `levels` levels, which is also where the next one starts.
constexpr u32 mip_chain_bytes(TextureFormat format, u32 width, u32 height, u32 levels) {
    u32 texels = 0;
    for (u32 level = 0; level < levels; ++level) texels += (width >> level) * (height >> level);
    return texels * bits_per_texel(format) / 8;
}

/// The small and the large step of each ETC1 table.
inline constexpr std::array<std::array<int, 2>, 8> kEtc1Steps{
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};

/// Decodes whole 8x8 tiles, keeping the texels in memory order.
void decode_texels(TextureFormat format, ByteView encoded, std::span<Rgba8> texels);

}  // namespace pica200
