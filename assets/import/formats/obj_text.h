#pragma once

#include <string>
#include <vector>

#include "pica200/base/bytes.h"

namespace pica200 {

struct ObjMaterialUse {
    std::string name;
    std::size_t libraries_before = 0;  ///< the number of `mtllib` lines above it
};

struct ObjText {
    /// In the one form that Assimp reads rightly. `usemtl N` means `uses[N - 1]`, and `usemtl 0` no material.
    Bytes geometry;
    std::vector<ObjMaterialUse> uses;
    std::vector<std::string> library_lines;  ///< what follows each `mtllib`
};

/// Throws Error if there are too many triangles.
ObjText split_obj_text(std::string_view text);

}  // namespace pica200
