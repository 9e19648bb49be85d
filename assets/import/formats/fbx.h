// What Assimp does not pass on from an FBX file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "pica200/base/integers.h"

namespace pica200 {

struct FbxShapeKey {
    i64 id = 0;  ///< shared by the shapes that one key passes through
    float rest_weight = 0;
};

struct FbxOutline {
    bool is_shallow_tree = false;  ///< it is sound, and its models have one parent each and few ancestors
    /// By the names of the model, of its geometry, and of the key or one of its shapes. Assimp renames namesakes, so
    /// each key is also listed without the first name, and without the second.
    std::map<std::tuple<std::string, std::string, std::string>, FbxShapeKey> shape_keys;

    [[nodiscard]] const FbxShapeKey* shape_key(const std::string& node, const std::string& mesh,
                                               const std::string& target) const;
};

/// Throws Error if its records nest past the limit.
FbxOutline read_fbx_outline(std::string_view content);

}  // namespace pica200
