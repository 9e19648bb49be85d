// The two ways in which glTF packs meshes, each unpacked by its makers' library.
#pragma once

#include "pica200/assets/import/gltf/accessors.h"

namespace pica200 {

/// The content of a buffer view. `extension` is its EXT_meshopt_compression.
Bytes unpack_meshopt(const GltfDocument& document, const GltfValue& extension, ByteView packed);

/// False in a build that leaves Draco out.
bool has_draco();

struct DracoPrimitive {
    GltfNumbers indices;                                 ///< three for each triangle
    std::map<std::string_view, GltfNumbers> attributes;  ///< as stored, so integers are not yet normalised
};

/// `extension` is a primitive's KHR_draco_mesh_compression. Nothing in a build without Draco.
std::optional<DracoPrimitive> unpack_draco(const GltfDocument& document, const GltfValue& extension);

}  // namespace pica200
