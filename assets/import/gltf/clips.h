#pragma once

#include "pica200/assets/import/gltf/nodes.h"

namespace pica200 {

/// The animations, as `add_clips` takes them. The model must have its parts.
std::vector<Clip> read_gltf_clips(const GltfDocument& document, const GltfScene& scene, const Model& model);

}  // namespace pica200
