// Wavefront's material libraries: https://paulbourke.net/dataformats/mtl/
#pragma once

#include <string_view>

#include "pica200/assets/import/formats/material_spec.h"

namespace pica200 {

/// Whether the comments that open an OBJ or MTL file name a Blender that writes colours as light. Nothing if there are
/// no such comments at all.
std::optional<bool> has_linear_header(std::string_view text);

/// What a material is until its library says otherwise.
MaterialSpec blank_mtl_material(std::string_view name);

/// `model_is_linear` decides for a library that does not name its writer. Throws Error for a value that cannot be read.
std::vector<MaterialSpec> read_mtl(std::string_view text, const Path& file, bool model_is_linear);

}  // namespace pica200
