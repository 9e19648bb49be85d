// An OBJ file's materials. Assimp reads only its geometry, because it loses materials and maps without a word.
#pragma once

#include "pica200/assets/import/formats/material_spec.h"
#include "pica200/assets/load.h"

namespace pica200 {

struct ObjMaterials {
    std::vector<MaterialSpec> specs;
    std::vector<u32> by_number;  ///< the spec behind each number that `usemtl` now gives; 0 is for faces without one
};

/// Reads the libraries that the file names, into `model.files` and `model.notes` too. Rewrites `content` as plain
/// geometry in which each material's name is a number. Throws Error for a missing library or too many triangles.
ObjMaterials separate_obj_materials(Bytes& content, const Path& path, const LoadOptions& options, Model& model);

}  // namespace pica200
