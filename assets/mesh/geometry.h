// What can be worked out from a mesh's triangles. Everything here takes time in proportion to the mesh.
#pragma once

#include <cmath>
#include <span>

#include "pica200/assets/model.h"

namespace pica200 {

inline constexpr u32 kNoVertex = ~0U;

/// `vector` at length 1, or `fallback` if it has no direction.
inline glm::vec3 unit_or(glm::vec3 vector, glm::vec3 fallback) {
    const float squared = glm::dot(vector, vector);
    return squared > 1e-36F && squared < 1e36F ? vector / std::sqrt(squared) : fallback;
}

inline bool is_finite(glm::vec3 vector) {
    return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

/// Twice the signed area of the triangle on two sides.
inline float cross2(glm::vec2 a, glm::vec2 b) { return a.x * b.y - a.y * b.x; }

/// The unit tangent nearest to `direction`, or any tangent if that is parallel to the normal.
glm::vec3 tangent_towards(glm::vec3 normal, glm::vec3 direction);

/// The triangle's normal, as long as twice its area.
inline glm::vec3 area_normal(std::span<const glm::vec3> positions, const Triangle& triangle) {
    const glm::vec3 origin = positions[triangle[0]];
    return glm::cross(positions[triangle[1]] - origin, positions[triangle[2]] - origin);
}

/// For each position, the first one at the same place, to within a millionth of a model.
std::vector<u32> weld_positions(std::span<const glm::vec3> positions);

/// Normals that ignore seams and hard edges. Zero where the faces around a position cancel.
std::vector<glm::vec3> welded_normals(std::span<const glm::vec3> positions, std::span<const Triangle> triangles);

/// Whether the part's meshes together leave no gap through which a back face could show.
bool is_closed(const Part& part);

/// The volume inside the mesh: negative if it is inside out.
double signed_volume(const Mesh& mesh);

/// Gives the mesh smooth normals, splitting vertices along creases.
void generate_normals(Mesh& mesh);

/// Gives each morph target that has no normals those that turn the mesh's own as the target turns the surface.
void generate_morph_normals(Mesh& mesh);

/// Vertex i becomes what vertex `sources[i]` was. The triangles are left to the caller.
void select_vertices(Mesh& mesh, const std::vector<u32>& sources);

/// Merges the vertices that agree in every attribute, and drops those that no triangle uses.
void merge_vertices(Mesh& mesh);

/// The direction of rising u at each vertex, kept apart for the two sides of a mirror seam.
struct TangentField {
    std::vector<bool> mirrored;                        ///< for each triangle
    std::vector<std::array<glm::vec3, 2>> directions;  ///< for each vertex: unmirrored, mirrored; not yet unit
};

/// For a normal map that lies on the mesh as `map` does. Stored tangents serve only the UV set that they were made for.
TangentField tangent_field(const Mesh& mesh, const Map& map, u8 stored_uv_set);

}  // namespace pica200
