// A batch of fragments is a structure of arrays: one plane for each channel or coordinate.
#pragma once

#include <array>
#include <vector>

#include "pica200/base/color.h"

namespace pica200 {

/// No instruction set has more 32-bit lanes.
inline constexpr u32 kWidestVector = 16;

/// Makes room for `count` elements and a vector stored at the last of them. Nothing shrinks, so reuse costs nothing.
template <class T>
void grow_for_vectors(std::vector<T>& elements, std::size_t count) {
    if (elements.size() < count + kWidestVector) elements.resize(count + count / 4 + kWidestVector);
}

/// A batch is shaded once it has this many fragments.
inline constexpr u32 kBatchSize = 768;

/// Room for a full batch, the row of blocks that filled it, and a last partial vector.
inline constexpr u32 kPlaneLength = kBatchSize + 128 + 32;

template <class T>
struct alignas(64) BatchPlane : std::array<T, kPlaneLength> {};

using FloatPlane = BatchPlane<float>;
using IntPlane = BatchPlane<i32>;
/// An 8-bit channel, held in 16 bits so that products fit.
using ChannelPlane = BatchPlane<u16>;
using ColorPlanes = std::array<ChannelPlane, 4>;

inline Rgba8 color_at(const ColorPlanes& planes, std::size_t fragment) {
    const auto channel = [&](std::size_t number) { return static_cast<u8>(planes[number][fragment]); };
    return {channel(0), channel(1), channel(2), channel(3)};
}

struct alignas(8) FloatPair : std::array<float, 2> {};

/// Four floats that one 128-bit load brings: a vertex attribute or a uniform.
struct alignas(16) Row : std::array<float, 4> {};

}  // namespace pica200
