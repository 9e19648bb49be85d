// Texture sampling in plain scalar arithmetic.
#pragma once

#include <cmath>

#include "support/rig.h"

namespace pica200::test {

/// The index that a wrap mode gives, or -1 for the border.
inline int wrapped(u32 mode, int i, int size) {
    const auto modulo = [](int a, int b) { return (a % b + b) % b; };
    if (i >= 0 && i < size) return i;
    if (mode == 0 || (mode == 4 && i > 0)) return std::clamp(i, 0, size - 1);
    if (mode == 1 || (mode == 5 && i > 0)) return -1;
    return mode == 3 ? std::min(modulo(i, 2 * size), 2 * size - 1 - modulo(i, 2 * size)) : modulo(i, size);
}

inline Rgba8 sample_by_the_book(const std::vector<Rgba8>& texels, const TextureUnit& unit, double u, double v) {
    const auto width = static_cast<int>(unit.width);
    const auto height = static_cast<int>(unit.height);
    const auto texel = [&](int i, int j) {
        i = wrapped(static_cast<u32>(unit.wrap_u), i, width);
        j = wrapped(static_cast<u32>(unit.wrap_v), j, height);
        return i < 0 || j < 0 ? unit.border : texels[j * width + i];
    };
    const auto whole = [](double x) { return static_cast<int>(std::floor(x)); };
    if (unit.magnify == Filter::Nearest) return texel(whole(u * width), whole(v * height));
    const int i = whole(u * width - 0.5);
    const int j = whole(v * height - 0.5);
    const int a = whole(256 * (u * width - 0.5 - i));
    const int b = whole(256 * (v * height - 0.5 - j));
    const auto channel = [&](std::size_t c) {
        return static_cast<u8>((texel(i, j)[c] * (256 - a) * (256 - b) + texel(i + 1, j)[c] * a * (256 - b) +
                                texel(i, j + 1)[c] * (256 - a) * b + texel(i + 1, j + 1)[c] * a * b + 32768) /
                               65536);
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

}  // namespace pica200::test
