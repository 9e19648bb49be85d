// What the readers of model files have in common. A reader fills in a Model's nodes and materials, and hands over its
// meshes and clips as the file has them. Everything that does not depend on the format is done from here.
#pragma once

#include <memory>

#include "pica200/assets/model.h"

namespace pica200 {

struct RawWeight {
    u32 vertex = 0;
    u32 bone = 0;  ///< in the skin of the mesh's instance
    float weight = 0;
};

/// The whole mesh as it is at weight 1. A list that is not as long as the mesh's own leaves that attribute as it is.
struct RawMorph {
    std::string name;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
};

/// Triangles of one material, in the file's own space. Each attribute is empty or has a value for each position.
/// Nothing else need be sound: indices may be out of range, directions of any length, and numbers not finite.
struct RawMesh {
    u32 material = 0;
    std::vector<Triangle> triangles;
    std::size_t points_and_lines = 0;  ///< left out
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec4> tangents;
    std::array<std::vector<glm::vec2>, 2> uvs;  ///< v = 0 is the bottom of an image
    std::vector<Rgba8> colors;
    std::vector<RawWeight> weights;  ///< any number for a vertex, with any sum
    std::vector<RawMorph> morphs;
    bool morphs_turn_normals = true;  ///< a target without normals gets them from its positions
};

/// A mesh on a node. The instances on one node follow each other, and become one part.
struct MeshInstance {
    u32 node = 0;
    std::string name;  ///< for the part; may be empty or taken
    std::shared_ptr<const RawMesh> mesh;
    std::vector<Bone> skin;            ///< empty for a rigid mesh
    std::vector<float> morph_weights;  ///< at rest; a target past the end has 0
};

/// Makes the parts, and scales the root node so that they lie in model space. Throws Error if nothing can be drawn.
void add_parts(const std::vector<MeshInstance>& instances, Model& model);

/// Names the clips, and drops what moves nothing. Here a MorphTrack's `part` is the number of the part's node.
void add_clips(std::vector<Clip> clips, Model& model);

/// Stands upright a model whose Z axis points up.
inline const glm::dmat3 kZUpToYUp{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};

/// Scales texture coordinates, turns them counter-clockwise about the origin, and then moves them.
inline glm::mat3x2 uv_transform(glm::dvec2 scale, double cos, double sin, glm::dvec2 move) {
    return {scale.x * cos, scale.x * sin, -scale.y * sin, scale.y * cos, move.x, move.y};
}

/// For a mesh whose file gives it no material.
inline constexpr Rgba8 kClayColor{214, 206, 196, 255};

/// A channel from 0 to 1 as a displayed byte.
u8 color_byte(float value, bool linear);

/// A colour that is given as light, from 0 to 1.
inline Rgba8 displayed_color(glm::vec4 light) {
    return {color_byte(light.r, true), color_byte(light.g, true), color_byte(light.b, true),
            color_byte(light.a, false)};
}

/// The file's UV sets that become a mesh's sets 0 and 1.
using UvChannels = std::array<u32, 2>;

/// A vertex carries two UV sets, so a later set that a map names takes the place of one that no map uses.
UvChannels renumber_uv_sets(Material& material);

}  // namespace pica200
