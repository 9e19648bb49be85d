// The container of binary glTF 2.
#pragma once

#include <optional>

#include "pica200/base/bytes.h"

namespace pica200 {

/// An accessor's "componentType".
enum class GltfComponent : u32 { Byte = 5120, UnsignedByte, Short, UnsignedShort, UnsignedInt = 5125, Float };

inline constexpr std::string_view kGlbMagic = "glTF";

/// A sampler's filters and wrapping modes.
inline constexpr int kGlNearest = 9728;
inline constexpr int kGlLinear = 9729;
inline constexpr int kGlClamp = 33071;
inline constexpr int kGlRepeat = 10497;
inline constexpr int kGlMirror = 33648;

/// An image file's "mimeType", from its first bytes. Empty for a format that glTF does not have.
std::string_view image_media_type(ByteView file);

struct GlbChunks {
    std::string_view text;
    ByteView buffer;
};

/// Nothing unless the file is binary glTF 2. Throws Error if it is truncated.
std::optional<GlbChunks> split_glb(ByteView file);
Bytes join_glb(const GlbChunks& chunks);

}  // namespace pica200
