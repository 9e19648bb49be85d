#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/conversions.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/meshes.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/model_space.h"
#include "pica200/assets/pose.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// A mesh on a node. A mesh that several nodes share is imported once for each.
struct MeshInstance {
    u32 node;
    const aiMesh* mesh;
    std::vector<Bone> bones;  ///< the skin's, and then the node itself
};

std::size_t shared_ancestors(const Model& model, int a, int b) {
    while (a != b) a > b ? a = model.nodes[a].parent : b = model.nodes[b].parent;
    std::size_t count = 0;
    for (; a >= 0; a = model.nodes[a].parent) ++count;
    return count;
}

/// Assimp knows a bone only by name. Among namesakes, a bare node is likelier than a mesh, and then the nearest.
u32 bone_node(const Model& model, const NodeIndex& nodes, const aiBone& bone, u32 mesh_node) {
    const auto named = nodes.by_name.find(bone.mName.C_Str());
    if (named == nodes.by_name.end()) return mesh_node;
    const auto rank = [&](u32 node) {
        return std::pair(nodes.sources[node]->mNumMeshes == 0,
                         shared_ancestors(model, static_cast<int>(node), static_cast<int>(mesh_node)));
    };
    return *std::max_element(named->second.begin(), named->second.end(),
                             [&](u32 a, u32 b) { return rank(a) < rank(b); });
}

std::vector<MeshInstance> mesh_instances(const Source& source, const NodeIndex& nodes, const Model& model) {
    std::vector<MeshInstance> instances;
    std::size_t triangles = 0;
    for (u32 node = 1; node < nodes.sources.size(); ++node) {
        for (const unsigned index : items_of(nodes.sources[node]->mMeshes, nodes.sources[node]->mNumMeshes)) {
            const aiMesh* mesh = source.scene->mMeshes[index];
            require_few_triangles(triangles += mesh->mNumFaces);
            MeshInstance instance{node, mesh, {}};
            for (const aiBone* bone : items_of(mesh->mBones, mesh->mNumBones))
                instance.bones.push_back({bone_node(model, nodes, *bone, node), to_glm(bone->mOffsetMatrix)});
            instance.bones.push_back({.node = node});
            instances.push_back(std::move(instance));
        }
    }
    return instances;
}

/// Where the rest pose puts the mesh: exactly if it is rigid, and as its busiest bone does if it is skinned.
glm::dmat4 rest_matrix(const MeshInstance& instance, const Pose& rest) {
    const auto skin = items_of(instance.mesh->mBones, instance.mesh->mNumBones);
    const auto busiest = std::max_element(
        skin.begin(), skin.end(), [](const aiBone* a, const aiBone* b) { return a->mNumWeights < b->mNumWeights; });
    const Bone& bone = instance.bones[busiest - skin.begin()];
    return rest.nodes[bone.node] * bone.inverse_bind;
}

void add_to_box(const aiMesh& mesh, const glm::dmat4& matrix, glm::dvec3& low, glm::dvec3& high) {
    for (const aiFace& face : items_of(mesh.mFaces, mesh.mNumFaces)) {
        for (const unsigned index : items_of(face.mIndices, face.mNumIndices == 3 ? 3 : 0)) {
            if (index >= mesh.mNumVertices || mesh.mVertices == nullptr) continue;
            const glm::dvec3 point = matrix * glm::dvec4(to_vec3(mesh.mVertices[index]), 1);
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

Mesh placed_mesh(const Source& source, const MeshInstance& instance, const MaterialUse& use, const Pose& rest,
                 ImportNotes& notes) {
    const glm::dmat4 at_rest = rest_matrix(instance, rest);
    const glm::dmat4 placement = is_invertible(at_rest) ? at_rest : glm::dmat4(1);
    Mesh mesh = import_mesh(source, *instance.mesh, use, placement, notes);
    mesh.bones = instance.bones;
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

std::string part_name(const Model& model, const MeshInstance& instance) {
    const std::string& node = model.nodes[instance.node].name;
    const bool made_up = node.empty() || node.starts_with('<');
    if (!made_up) return node;
    const std::string mesh = instance.mesh->mName.C_Str();
    return mesh.empty() || mesh.starts_with("meshes[") ? "part" : mesh;
}

}  // namespace

void import_parts(const Source& source, const NodeIndex& nodes, const std::vector<MaterialUse>& uses, Model& model) {
    const std::vector<MeshInstance> instances = mesh_instances(source, nodes, model);
    scale_to_model_space(instances, model);
    const Pose rest = pose_at(model);
    UniqueNames names;
    bool deforms = false;
    for (const MeshInstance& instance : instances) {
        Mesh mesh = placed_mesh(source, instance, uses[instance.mesh->mMaterialIndex], rest, model.notes);
        if (mesh.triangles.empty()) continue;
        if (model.parts.empty() || model.parts.back().node != instance.node)
            model.parts.push_back({.name = names.claim(part_name(model, instance)), .node = instance.node});
        Part& part = model.parts.back();
        // FBX stores the weight at which a target is complete here, not the weight at rest.
        for (std::size_t i = part.morph_weights.size(); i < mesh.morphs.size(); ++i)
            part.morph_weights.push_back(source.gltf ? instance.mesh->mAnimMeshes[i]->mWeight : 0);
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
