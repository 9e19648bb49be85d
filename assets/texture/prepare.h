// Images brought to a size and format that a texture unit can read.
#pragma once

#include "pica200/assets/texture/resize.h"
#include "pica200/base/bytes.h"
#include "pica200/texture/format.h"

namespace pica200 {

inline constexpr u32 kSmallestTextureSide = 8;
inline constexpr u32 kLargestTextureSide = 1024;

struct TextureOptions {
    TextureFormat format = TextureFormat::Rgba8;
    u32 largest_side = kLargestTextureSide;
    bool mipmaps = false;
    bool alpha_is_opacity = false;  ///< the colour of a clear texel is never meant to be seen
    bool nearest = false;           ///< it will be sampled without filtering, so it may gain no new colour

    friend auto operator<=>(const TextureOptions&, const TextureOptions&) = default;
};

struct PreparedTexture {
    TextureFormat format = TextureFormat::Rgba8;
    u32 width = 0;
    u32 height = 0;
    u32 levels = 1;
    SharedBytes data;  ///< tiled, with the top of the image first (v = 1), level after level
};

/// The nearest power of two from 8 to `largest_side`.
u32 legal_texture_side(u32 side, u32 largest_side = kLargestTextureSide);

/// The first level of the texture, before it is encoded.
Image fitted_to_chip(const Image& image, const TextureOptions& options);

/// Encodes an image that has a legal size, with its mip levels.
PreparedTexture encode_texture(const Image& fitted, const TextureOptions& options);

/// Both steps.
PreparedTexture prepare_texture(const Image& image, const TextureOptions& options = {});

}  // namespace pica200
