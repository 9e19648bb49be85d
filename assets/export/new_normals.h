#pragma once

#include "pica200/assets/model.h"
#include "pica200/base/bytes.h"

namespace pica200 {

/// A binary glTF file of a model whose `changed_parts` have new normals. If the model came from glTF, this is its own
/// document with nothing else changed, and with its buffers and images inside. Any other model goes to `encode_glb`.
Bytes glb_with_new_normals(const Model& model, const std::vector<bool>& changed_parts);

}  // namespace pica200
