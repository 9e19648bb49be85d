#include "pica200/assets/texture/maps.h"

#include <algorithm>

#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/assets/texture/rows.h"
#include "pica200/base/exact_math.h"

namespace pica200 {

double srgb_to_light(double shown) {
    return shown <= 0.04045 ? shown / 12.92 : exact::pow((shown + 0.055) / 1.055, 2.4);
}

Rgba8 encode_normal(glm::vec3 normal, u8 alpha) {
    const glm::vec3 bytes = glm::clamp(normal * 127.5F + 128.0F, 0.0F, 255.0F);
    return {static_cast<u8>(bytes.x), static_cast<u8>(bytes.y), static_cast<u8>(bytes.z), alpha};
}

glm::vec3 decode_normal(Rgba8 texel) { return glm::vec3(texel.r, texel.g, texel.b) / 127.5F - 1.0F; }

Rgba8 shadow_color_of(Rgba8 lit) {
    constexpr std::array<u32, 3> kSkyTint{192, 180, 214};  // in 256ths
    const u32 brightest = std::max({lit.r, lit.g, lit.b});
    const auto shade = [&](u32 value, u32 tint) {
        // The weaker channels lose up to a third more, which enriches the colour and leaves greys alone.
        const u32 richness = 768 - (brightest - value);
        return static_cast<u8>((value * tint * richness + 128 * 768) / (256 * 768));
    };
    return {shade(lit.r, kSkyTint[0]), shade(lit.g, kSkyTint[1]), shade(lit.b, kSkyTint[2]), 255};
}

Image shadow_map_of(const Image& color, Rgba8 tint) {
    const auto tinted = [](u32 value, u32 factor) { return static_cast<u8>((value * factor + 127) / 255); };
    Image shadow(color.width, color.height);
    for_each_row(color.height, color.width, [&](int y) {
        for (int x = 0; x < color.width; ++x) {
            const Rgba8 lit = color.at(x, y);
            shadow.at(x, y) = shadow_color_of({tinted(lit.r, tint.r), tinted(lit.g, tint.g), tinted(lit.b, tint.b)});
        }
    });
    return shadow;
}

Image fold_highlight(const Image& normals, const Image& highlight) {
    constexpr float kRimFade = 0.1F;  // the rim is gone this far below the body's length
    constexpr float kRounding = 0.005F;
    const int width = std::max(normals.width, highlight.width);
    const int height = std::max(normals.height, highlight.height);
    const Image lengths = resized(highlight, width, height);
    Image folded = resized(normals, width, height);
    for_each_row(height, width, [&](int y) {
        for (int x = 0; x < width; ++x) {
            Rgba8& texel = folded.at(x, y);
            const float length = static_cast<float>(luma(lengths.at(x, y))) / 255;
            const float rim = std::clamp(1 + (length + kRounding - kBodyNormalLength) / kRimFade, 0.0F, 1.0F);
            texel = encode_normal(unit_or(decode_normal(texel), {0, 0, 1}) * length,
                                  static_cast<u8>(rim * static_cast<float>(texel.a)));
        }
    });
    return folded;
}

Image normals_from_heights(const Image& heights, float depth) {
    const auto height_at = [&](int x, int y) {
        const Rgba8 texel = heights.at(std::clamp(x, 0, heights.width - 1), std::clamp(y, 0, heights.height - 1));
        return static_cast<float>(texel.g) * (depth / 255);
    };
    Image normals(heights.width, heights.height);
    for_each_row(heights.height, heights.width, [&](int y) {
        for (int x = 0; x < heights.width; ++x) {
            const float right = height_at(x + 1, y) - height_at(x - 1, y);
            const float up = height_at(x, y - 1) - height_at(x, y + 1);
            normals.at(x, y) = encode_normal(glm::normalize(glm::vec3(-right, -up, 2)));
        }
    });
    return normals;
}

Image with_green_flipped(Image normals) {
    for (Rgba8& texel : normals.pixels) texel.g = 255 - texel.g;
    return normals;
}

}  // namespace pica200
