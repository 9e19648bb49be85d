// A material as the older formats describe it, before its maps are found and its conventions are settled.
#pragma once

#include "pica200/assets/model.h"
#include "pica200/base/files.h"

namespace pica200 {

struct MapSpec {
    std::string file{};                   ///< as written; empty if there is no such map
    Path named_in{};                      ///< the model, or a material library
    Map placement{};                      ///< without its image
    std::vector<ImportRemark> remarks{};  ///< to be made if the map is drawn
};

struct MaterialSpec {
    std::string name{};
    glm::vec3 diffuse{1.0F};
    glm::vec3 emissive{0.0F};
    float opacity = 1;
    bool zero_is_clear = false;   ///< its writer is known to mean that by an opacity of 0
    bool is_linear = false;       ///< the colours are light, and not as displayed
    bool tints_map = false;       ///< otherwise a colour map or vertex colours replace `diffuse`
    bool is_placeholder = false;  ///< stands in where the file gives no material
    bool two_sided = false;
    MapSpec color_map{};
    MapSpec emissive_map{};
    MapSpec normal_map{};
    MapSpec height_map{};
    MapSpec opacity_map{};
};

}  // namespace pica200
