// The container of binary glTF 2.
#pragma once

#include <optional>

#include "pica200/base/bytes.h"

namespace pica200 {

/// An accessor's "componentType".
enum class GltfComponent : u32 { Byte = 5120, UnsignedByte, Short, UnsignedShort, UnsignedInt = 5125, Float };

/// A sampler's filters.
inline constexpr int kGlNearest = 9728;
inline constexpr int kGlLinear = 9729;

struct GlbChunks {
    std::string_view text;
    ByteView buffer;
};

/// Nothing if the file is of another version. Throws Error if it is truncated.
std::optional<GlbChunks> split_glb(ByteView file);
Bytes join_glb(const GlbChunks& chunks);

}  // namespace pica200
