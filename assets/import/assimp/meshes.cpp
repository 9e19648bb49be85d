#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/source.h"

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
    for (const aiAnimMesh* target : items_of(from.mAnimMeshes, from.mNumAnimMeshes)) {
        mesh.morphs.push_back({target->mName.C_Str(), vectors_of(target->mVertices, target->mNumVertices),
                               vectors_of(target->mNormals, target->mNumVertices)});
    }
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
                                         const std::vector<MaterialUse>& uses, const Model& model) {
    std::vector<std::shared_ptr<const RawMesh>> meshes(source.scene->mNumMeshes);
    std::vector<MeshInstance> instances;
    std::size_t triangles = 0;
    for (u32 node = 1; node < nodes.sources.size(); ++node) {
        for (const unsigned index : items_of(nodes.sources[node]->mMeshes, nodes.sources[node]->mNumMeshes)) {
            const aiMesh& mesh = *source.scene->mMeshes[index];
            require_few_triangles(triangles += mesh.mNumFaces);
            if (!meshes[index]) meshes[index] = std::make_shared<RawMesh>(read_mesh(mesh, uses[mesh.mMaterialIndex]));
            MeshInstance instance{.node = node, .name = part_name(model.nodes[node], mesh), .mesh = meshes[index]};
            for (const aiBone* bone : items_of(mesh.mBones, mesh.mNumBones))
                instance.skin.push_back({bone_node(model, nodes, *bone, node), to_glm(bone->mOffsetMatrix)});
            instances.push_back(std::move(instance));
        }
    }
    return instances;
}

}  // namespace pica200
