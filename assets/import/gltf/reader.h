// Reads glTF 2 and VRM; docs/gltf.md says how much of them.
#pragma once

#include "pica200/assets/load.h"
#include "pica200/base/files.h"

namespace pica200 {

/// `content` is the text or binary file at `path`. With an empty path it may name no other file. Throws Error.
Model import_gltf(ByteView content, const Path& path, const LoadOptions& options = {},
                  std::size_t unpacked_limit = kMaxUnpackedBytes);

/// Whether the file's name or its first bytes say that it is glTF, of any version.
bool is_gltf_file(const Path& path);
bool is_gltf_extension(std::string_view extension);

/// Whether the content is of glTF 1, which is another format in all but name.
bool is_gltf_1(ByteView content);

}  // namespace pica200
