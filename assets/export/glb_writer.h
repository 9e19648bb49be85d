#pragma once

#include "pica200/assets/model.h"
#include "pica200/base/bytes.h"

namespace pica200 {

/// A binary glTF file of the model's nodes, meshes, skins, morphs and clips, and its materials with their colour and
/// normal maps, at the size and place that its own file had. Hidden parts are left out.
Bytes encode_glb(const Model& model);

}  // namespace pica200
