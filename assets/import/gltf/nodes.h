#pragma once

#include <glm/gtc/quaternion.hpp>

#include "pica200/assets/import/gltf/document.h"

namespace pica200 {

/// The nodes of the scene that a file shows, behind an added root that stands it upright and turns it to the front.
struct GltfScene {
    std::vector<Node> nodes;
    std::vector<u32> sources;         ///< the file's number of each of these
    std::vector<u32> places;          ///< for each of the file's nodes, its number here; 0 if it is left out
    std::size_t shown = 0;            ///< the nodes after this many only serve as joints
    std::vector<u32> children_first;  ///< the shown nodes, each after its descendants
};

GltfScene read_gltf_scene(const GltfDocument& document, UpAxis up);

/// glTF stores a quaternion's real part last.
inline glm::quat gltf_quaternion(glm::vec4 stored) { return {stored.w, stored.x, stored.y, stored.z}; }

glm::dmat4 composed_transform(glm::vec3 translation, glm::quat rotation, glm::vec3 scale);

}  // namespace pica200
