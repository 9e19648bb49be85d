#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/source.h"
#include "pica200/assets/import/file_names.h"

namespace pica200 {
namespace {

std::vector<glm::vec3> vectors_of(const aiVector3D* first, unsigned count) {
    const auto items = items_of(first, count);
    std::vector<glm::vec3> vectors(items.size());
    std::ranges::transform(items, vectors.begin(), to_vec3<aiVector3D>);
    return vectors;
}

std::vector<glm::vec2> read_uvs(const aiMesh& from, u32 channel) {
    const auto items = items_of(from.mTextureCoords[channel], from.mNumVertices);
    std::vector<glm::vec2> uvs(items.size());
    std::ranges::transform(items, uvs.begin(), [](const aiVector3D& uv) { return glm::vec2(uv.x, uv.y); });
    return uvs;
}

std::vector<Rgba8> read_colors(const aiMesh& from) {
    if (!has_vertex_colors(from)) return {};
    const auto items = items_of(from.mColors[0], from.mNumVertices);
    // Assimp leaves alpha at 0 where the file has only three channels.
    const bool has_alpha = std::ranges::any_of(items, [](const aiColor4D& color) { return color.a > 0; });
    std::vector<Rgba8> colors(items.size());
    std::ranges::transform(items, colors.begin(), [&](const aiColor4D& color) {
        return Rgba8{color_byte(color.r, false), color_byte(color.g, false), color_byte(color.b, false),
                     has_alpha ? color_byte(color.a, false) : u8{255}};
    });
    return colors;
}

RawMorph read_morph(const aiAnimMesh& target, const RawMesh& mesh) {
    constexpr float kUnturned = 0.999999F;
    RawMorph morph{target.mName.C_Str(), vectors_of(target.mVertices, target.mNumVertices),
                   vectors_of(target.mNormals, target.mNumVertices)};
    // Blender writes that no normal changes, whatever the shape. Without any, they are made from the positions.
    const auto unturned = [](glm::vec3 a, glm::vec3 b) {
        return glm::dot(a, b) >= kUnturned * glm::length(a) * glm::length(b);
    };
    if (std::ranges::equal(morph.normals, mesh.normals, unturned)) morph.normals.clear();
    return morph;
}

/// Assimp gives a target for each shape, and animates them as if there were one for each key. So of a key that passes
/// through several shapes, only the last is kept.
void drop_in_between_shapes(const FbxOutline& fbx, const aiNode& node, const aiMesh& from, RawMesh& mesh,
                            ImportNotes& notes) {
    const auto key_of = [&](const RawMorph& morph) {
        return fbx.shape_key(node.mName.C_Str(), from.mName.C_Str(), morph.name);
    };
    const auto of_one_key = [&](const RawMorph& a, const RawMorph& b) {
        return key_of(a) != nullptr && key_of(b) != nullptr && key_of(a)->id == key_of(b)->id;
    };
    const auto first_kept = std::unique(mesh.morphs.rbegin(), mesh.morphs.rend(), of_one_key).base();
    if (first_kept == mesh.morphs.begin()) return;
    mesh.morphs.erase(mesh.morphs.begin(), first_kept);
    notes.remarks.push_back({"in-between-shapes",
                             "the shape keys of \"" + as_utf8(node.mName.C_Str()) +
                                 "\" go straight to their last shapes, leaving out those in between",
                             "make each shape a key of its own"});
}

std::vector<float> rest_weights(const FbxOutline& fbx, const aiNode& node, const aiMesh& from, const RawMesh& mesh) {
    std::vector<float> weights;
    for (const RawMorph& morph : mesh.morphs) {
        const FbxShapeKey* key = fbx.shape_key(node.mName.C_Str(), from.mName.C_Str(), morph.name);
        weights.push_back(key != nullptr ? key->rest_weight : 0);
    }
    return weights;
}

RawMesh read_mesh(const aiMesh& from, const MaterialUse& use) {
    RawMesh mesh{.material = use.material};
    if (!from.HasPositions()) return mesh;
    mesh.triangles.reserve(from.mNumFaces);
    for (const aiFace& face : items_of(from.mFaces, from.mNumFaces))
        if (face.mNumIndices == 3) mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    mesh.points_and_lines = from.mNumFaces - mesh.triangles.size();
    // Tangents are not read, because these formats do not say which way theirs run.
    mesh.positions = vectors_of(from.mVertices, from.mNumVertices);
    mesh.normals = vectors_of(from.mNormals, from.mNumVertices);
    mesh.uvs = {read_uvs(from, use.uv_channels[0]), read_uvs(from, use.uv_channels[1])};
    if (mesh.uvs[0].empty()) mesh.uvs[0] = read_uvs(from, 0);
    mesh.colors = read_colors(from);
    const auto bones = items_of(from.mBones, from.mNumBones);
    for (u32 bone = 0; bone < bones.size(); ++bone)
        for (const aiVertexWeight& weight : items_of(bones[bone]->mWeights, bones[bone]->mNumWeights))
            mesh.weights.push_back({weight.mVertexId, bone, weight.mWeight});
    for (const aiAnimMesh* target : items_of(from.mAnimMeshes, from.mNumAnimMeshes))
        mesh.morphs.push_back(read_morph(*target, mesh));
    return mesh;
}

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

/// Assimp writes the names that it makes up in angle brackets.
std::string part_name(const Node& node, const aiMesh& mesh) {
    return node.name.empty() || node.name.starts_with('<') ? mesh.mName.C_Str() : node.name;
}

}  // namespace

bool has_vertex_colors(const aiMesh& mesh) {
    const auto colors = items_of(mesh.mColors[0], mesh.mNumVertices);
    return std::ranges::any_of(colors, [](const aiColor4D& color) { return color != aiColor4D(0); });
}

std::vector<MeshInstance> read_instances(const Source& source, const NodeIndex& nodes,
                                         const std::vector<MaterialUse>& uses, Model& model) {
    std::vector<std::shared_ptr<const RawMesh>> meshes(source.scene->mNumMeshes);
    std::vector<MeshInstance> instances;
    std::size_t triangles = 0;
    for (u32 node = 1; node < nodes.sources.size(); ++node) {
        const aiNode& from = *nodes.sources[node];
        for (const unsigned index : items_of(from.mMeshes, from.mNumMeshes)) {
            const aiMesh& mesh = *source.scene->mMeshes[index];
            require_few_triangles(triangles += mesh.mNumFaces);
            if (!meshes[index]) {
                RawMesh raw = read_mesh(mesh, uses[index]);
                drop_in_between_shapes(source.fbx, from, mesh, raw, model.notes);
                meshes[index] = std::make_shared<RawMesh>(std::move(raw));
            }
            MeshInstance instance{.node = node,
                                  .name = part_name(model.nodes[node], mesh),
                                  .mesh = meshes[index],
                                  .morph_weights = rest_weights(source.fbx, from, mesh, *meshes[index])};
            for (const aiBone* bone : items_of(mesh.mBones, mesh.mNumBones))
                instance.skin.push_back({bone_node(model, nodes, *bone, node), to_glm(bone->mOffsetMatrix)});
            instances.push_back(std::move(instance));
        }
    }
    return instances;
}

}  // namespace pica200
