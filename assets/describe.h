// What a model holds, so that its user knows what to name.
#pragma once

#include "pica200/assets/model.h"
#include "pica200/base/json.h"

namespace pica200 {

std::size_t triangle_count(const Part& part);

/// The nodes that some vertex is weighted to.
std::size_t bone_count(const Model& model);

/// {"name", "size", "triangles", "bones", "parts", "materials", "textures", "clips", "variants", "missing_textures"}.
/// Decodes the textures; one that cannot be decoded has an "error" instead of a size.
Json model_as_json(const Model& model);

/// The same as tables, for a terminal.
std::string describe_model(const Model& model);

}  // namespace pica200
