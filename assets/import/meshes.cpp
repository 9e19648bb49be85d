#include "pica200/assets/import/meshes.h"

#include <assimp/mesh.h>

#include <algorithm>

#include "pica200/assets/import/conversions.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

/// How a node's matrix acts on each kind of attribute.
class Placement {
public:
    explicit Placement(const glm::dmat4& matrix) : matrix_(matrix) {
        const glm::dmat3 axes = glm::dmat3(matrix) / glm::length(matrix[0]);
        tangents_ = axes;
        normals_ = glm::transpose(glm::inverse(axes));
        mirrors_ = glm::determinant(axes) < 0;
    }

    [[nodiscard]] bool mirrors() const { return mirrors_; }
    [[nodiscard]] glm::vec3 position(const aiVector3D& p) const { return matrix_ * glm::dvec4(p.x, p.y, p.z, 1); }
    [[nodiscard]] glm::vec3 normal(const aiVector3D& n) const { return unit_or(normals_ * to_vec3(n), {}); }
    [[nodiscard]] glm::vec3 tangent(const aiVector3D& t) const { return unit_or(tangents_ * to_vec3(t), {}); }

private:
    glm::dmat4 matrix_;
    glm::mat3 tangents_{};
    glm::mat3 normals_{};
    bool mirrors_ = false;
};

template <class Convert>
auto for_each_vertex(const aiMesh& mesh, Convert convert) {
    std::vector<decltype(convert(0U))> values(mesh.mNumVertices);
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) values[i] = convert(i);
    return values;
}

void read_triangles(const aiMesh& from, bool mirrored, Mesh& mesh, ImportNotes& notes) {
    mesh.triangles.reserve(from.mNumFaces);
    for (const aiFace& face : items_of(from.mFaces, from.mNumFaces)) {
        if (face.mNumIndices != 3) {
            ++notes.points_and_lines;
            continue;
        }
        const Triangle triangle{face.mIndices[0], face.mIndices[mirrored ? 2 : 1], face.mIndices[mirrored ? 1 : 2]};
        if (std::max({triangle[0], triangle[1], triangle[2]}) >= mesh.positions.size())
            refuse_damaged("a face names a vertex that does not exist");
        if (std::all_of(triangle.begin(), triangle.end(), [&](u32 i) { return is_finite(mesh.positions[i]); })) {
            mesh.triangles.push_back(triangle);
        } else {
            ++notes.non_finite_triangles;
        }
    }
}

void read_directions(const aiMesh& from, const Placement& placement, bool keep_tangents, Mesh& mesh) {
    if (!from.HasNormals()) return;
    mesh.normals = for_each_vertex(from, [&](unsigned i) { return placement.normal(from.mNormals[i]); });
    const auto unusable = [&](const Triangle& triangle) { return mesh.normals[triangle[0]] == glm::vec3(0); };
    if (2 * std::count_if(mesh.triangles.begin(), mesh.triangles.end(), unusable) > std::ssize(mesh.triangles)) {
        mesh.normals.clear();
    } else if (keep_tangents && from.HasTangentsAndBitangents()) {
        mesh.tangents = for_each_vertex(from, [&](unsigned i) {
            const glm::vec3 tangent = placement.tangent(from.mTangents[i]);
            const float side = glm::dot(glm::cross(mesh.normals[i], tangent), placement.tangent(from.mBitangents[i]));
            return glm::vec4(tangent, side < 0 ? -1 : 1);
        });
    }
}

void repair_zero_normals(Mesh& mesh) {
    if (std::find(mesh.normals.begin(), mesh.normals.end(), glm::vec3(0)) == mesh.normals.end()) return;
    const std::vector<glm::vec3> smooth = welded_normals(mesh.positions, mesh.triangles);
    for (std::size_t i = 0; i < smooth.size(); ++i)
        if (mesh.normals[i] == glm::vec3(0)) mesh.normals[i] = unit_or(smooth[i], {0, 1, 0});
}

std::vector<glm::vec2> read_uvs(const aiMesh& from, u32 channel, ImportNotes& notes) {
    if (!from.HasTextureCoords(channel)) return {};
    return for_each_vertex(from, [&](unsigned i) {
        const aiVector3D& uv = from.mTextureCoords[channel][i];
        if (is_finite({uv.x, uv.y, 0})) return glm::vec2(uv.x, uv.y);
        ++notes.non_finite_uvs;
        return glm::vec2(0);
    });
}

std::vector<Rgba8> read_colors(const aiMesh& from, bool linear) {
    if (!has_vertex_colors(from)) return {};
    // Assimp leaves alpha at 0 where the file has only three channels.
    const bool has_alpha =
        std::any_of(from.mColors[0], from.mColors[0] + from.mNumVertices, [](const aiColor4D& c) { return c.a > 0; });
    return for_each_vertex(from, [&](unsigned i) {
        const aiColor4D& color = from.mColors[0][i];
        return Rgba8{color_byte(color.r, linear), color_byte(color.g, linear), color_byte(color.b, linear),
                     has_alpha ? color_byte(color.a, false) : u8{255}};
    });
}

/// The four heaviest of a vertex's weights, and what all of them came to.
struct WeightTally {
    SkinWeights heaviest{.weights = {}};
    u32 count = 0;
    float total = 0;

    void add(u16 bone, float weight) {
        ++count;
        total += weight;
        for (std::size_t slot = 0; slot < heaviest.weights.size(); ++slot) {
            if (weight <= heaviest.weights[slot]) continue;
            std::swap(weight, heaviest.weights[slot]);
            std::swap(bone, heaviest.bones[slot]);
        }
    }
};

std::vector<SkinWeights> read_skin(const aiMesh& from, ImportNotes& notes) {
    constexpr float kWeightTolerance = 0.02F;
    if (!from.HasBones()) return {};
    if (from.mNumBones >= std::numeric_limits<u16>::max()) refuse_damaged("a mesh has more than 65,534 bones");
    std::vector<WeightTally> tallies(from.mNumVertices);
    for (unsigned bone = 0; bone < from.mNumBones; ++bone) {
        for (const aiVertexWeight& weight : items_of(from.mBones[bone]->mWeights, from.mBones[bone]->mNumWeights)) {
            if (weight.mVertexId < tallies.size() && weight.mWeight > 0 && std::isfinite(weight.mWeight))
                tallies[weight.mVertexId].add(static_cast<u16>(bone), weight.mWeight);
        }
    }
    return for_each_vertex(from, [&](unsigned i) {
        auto [skin, count, total] = tallies[i];
        if (count == 0) {
            ++notes.unweighted_vertices;
            return SkinWeights{.bones = {static_cast<u16>(from.mNumBones)}};
        }
        if (count > skin.weights.size()) ++notes.vertices_over_four_weights;
        if (std::abs(total - 1) > kWeightTolerance) ++notes.unnormalised_vertices;
        const float kept = skin.weights[0] + skin.weights[1] + skin.weights[2] + skin.weights[3];
        for (float& weight : skin.weights) weight /= kept;
        return skin;
    });
}

/// Assimp holds each target as a whole second mesh.
MorphTarget read_morph(const aiMesh& from, const aiAnimMesh& target, const Placement& placement, const Mesh& mesh) {
    const bool whole = target.mNumVertices == from.mNumVertices;
    MorphTarget morph{.name = as_utf8(target.mName.C_Str())};
    morph.positions = for_each_vertex(from, [&](unsigned i) {
        if (!whole || !target.HasPositions()) return glm::vec3(0);
        const glm::vec3 offset = placement.position(target.mVertices[i]) - mesh.positions[i];
        return is_finite(offset) ? offset : glm::vec3(0);
    });
    if (whole && target.HasNormals() && !mesh.normals.empty())
        morph.normals =
            for_each_vertex(from, [&](unsigned i) { return placement.normal(target.mNormals[i]) - mesh.normals[i]; });
    return morph;
}

/// Whether the file repeats vertices for each face, as OBJ does, or holds some that no triangle uses.
bool has_spare_vertices(const Mesh& mesh) {
    if (2 * mesh.positions.size() > 3 * mesh.triangles.size()) return true;
    std::vector<u8> used(mesh.positions.size());
    for (const Triangle& triangle : mesh.triangles)
        for (const u32 vertex : triangle) used[vertex] = 1;
    return std::find(used.begin(), used.end(), 0) != used.end();
}

}  // namespace

bool has_vertex_colors(const aiMesh& mesh) {
    const auto colors = items_of(mesh.mColors[0], mesh.mNumVertices);
    return std::ranges::any_of(colors, [](const aiColor4D& color) { return color != aiColor4D(0); });
}

Mesh import_mesh(const Source& source, const aiMesh& from, const MaterialUse& use, const glm::dmat4& matrix,
                 ImportNotes& notes) {
    const Placement placement(matrix);
    Mesh mesh{.material = use.material};
    if (!from.HasPositions()) return mesh;
    mesh.positions = for_each_vertex(from, [&](unsigned i) { return placement.position(from.mVertices[i]); });
    read_triangles(from, placement.mirrors(), mesh, notes);
    if (mesh.triangles.empty()) return mesh;

    // Only glTF says which way its tangents run.
    read_directions(from, placement, source.gltf.has_value(), mesh);
    mesh.uvs = {read_uvs(from, use.uv_channels[0], notes), read_uvs(from, use.uv_channels[1], notes)};
    if (mesh.uvs[0].empty()) mesh.uvs[0] = read_uvs(from, 0, notes);
    mesh.colors = read_colors(from, source.gltf.has_value());
    mesh.skin = read_skin(from, notes);
    for (const aiAnimMesh* target : items_of(from.mAnimMeshes, from.mNumAnimMeshes))
        mesh.morphs.push_back(read_morph(from, *target, placement, mesh));

    if (has_spare_vertices(mesh)) merge_vertices(mesh);
    if (mesh.normals.empty()) {
        ++notes.meshes_without_normals;
        generate_normals(mesh);
    }
    repair_zero_normals(mesh);
    return mesh;
}

}  // namespace pica200
