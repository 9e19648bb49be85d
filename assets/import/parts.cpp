#include <algorithm>
#include <cmath>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/meshes.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/model_space.h"
#include "pica200/assets/pose.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// Where the rest pose puts the mesh: exactly if it is rigid, and as its busiest bone does if it is skinned.
glm::dmat4 rest_matrix(const MeshInstance& instance, const Pose& rest) {
    if (instance.skin.empty()) return rest.nodes[instance.node];
    std::vector<std::size_t> uses(instance.skin.size());
    for (const RawWeight& weight : instance.mesh->weights)
        if (weight.bone < uses.size()) ++uses[weight.bone];
    const Bone& bone = instance.skin[std::ranges::max_element(uses) - uses.begin()];
    return rest.nodes[bone.node] * bone.inverse_bind;
}

void add_to_box(const RawMesh& mesh, const glm::dmat4& matrix, glm::dvec3& low, glm::dvec3& high) {
    for (const Triangle& triangle : mesh.triangles) {
        for (const u32 index : triangle) {
            if (index >= mesh.positions.size()) continue;
            const glm::dvec3 point = matrix * glm::dvec4(mesh.positions[index], 1);
            if (!std::isfinite(point.x + point.y + point.z)) continue;
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
    }
}

void scale_to_model_space(const std::vector<MeshInstance>& instances, Model& model) {
    const Pose rest = pose_at(model);
    glm::dvec3 low(std::numeric_limits<double>::infinity());
    glm::dvec3 high = -low;
    for (const MeshInstance& instance : instances) add_to_box(*instance.mesh, rest_matrix(instance, rest), low, high);
    if (low.x > high.x) {
        throw Error({.file = model.name,
                     .cause = instances.empty() ? "it holds no meshes" : "it holds no triangles, only points or lines",
                     .remedy = "export the model with its faces; the GPU draws nothing but triangles"});
    }
    fit_to_model_space(model, low, high);
}

/// False for a node that is scaled to nothing until a clip grows it.
bool is_invertible(const glm::dmat4& matrix) {
    constexpr double kFlattest = 1e-9;
    const glm::dmat3 axes(matrix);
    const double longest = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    return std::abs(glm::determinant(axes)) > kFlattest * longest * longest * longest;
}

Mesh bound_mesh(const MeshInstance& instance, const Pose& rest, ImportNotes& notes) {
    const glm::dmat4 at_rest = rest_matrix(instance, rest);
    const glm::dmat4 placement = is_invertible(at_rest) ? at_rest : glm::dmat4(1);
    Mesh mesh = placed_mesh(instance, placement, notes);
    mesh.bones = instance.skin;
    mesh.bones.push_back({.node = instance.node});
    const glm::dmat4 unplacement = glm::inverse(placement);
    for (Bone& bone : mesh.bones) bone.inverse_bind = bone.inverse_bind * unplacement;
    // Vertices without weights stay with the rest of their mesh.
    if (is_invertible(rest.nodes[instance.node]) && !mesh.skin.empty())
        mesh.bones.back().inverse_bind = glm::inverse(rest.nodes[instance.node]);
    return mesh;
}

bool has_area(const Part& part) {
    for (const Mesh& mesh : part.meshes)
        for (const Triangle& triangle : mesh.triangles)
            if (area_normal(mesh.positions, triangle) != glm::vec3(0)) return true;
    return false;
}

}  // namespace

void add_parts(const std::vector<MeshInstance>& instances, Model& model) {
    scale_to_model_space(instances, model);
    const Pose rest = pose_at(model);
    UniqueNames names;
    bool deforms = false;
    std::vector<u32> pieces(model.nodes.size());
    for (const MeshInstance& instance : instances) {
        Mesh mesh = bound_mesh(instance, rest, model.notes);
        mesh.piece = pieces[instance.node]++;
        if (mesh.triangles.empty()) continue;
        if (model.parts.empty() || model.parts.back().node != instance.node)
            model.parts.push_back(
                {.name = names.claim(instance.name.empty() ? "part" : instance.name), .node = instance.node});
        Part& part = model.parts.back();
        for (std::size_t i = part.morph_weights.size(); i < mesh.morphs.size(); ++i)
            part.morph_weights.push_back(i < instance.morph_weights.size() ? instance.morph_weights[i] : 0);
        deforms = deforms || !mesh.skin.empty() || !mesh.morphs.empty();
        part.meshes.push_back(std::move(mesh));
    }
    if (model.parts.empty()) refuse_damaged("every triangle has a vertex that is not a number");
    if (!deforms && std::ranges::none_of(model.parts, has_area)) refuse_damaged("none of its triangles has any area");
    if (!deforms) return;
    const Bounds bounds = bounds_of(model);
    fit_to_model_space(model, bounds.low, bounds.high);
}

}  // namespace pica200
