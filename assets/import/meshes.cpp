#include "pica200/assets/import/meshes.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/placement.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

template <class Convert>
auto for_each_vertex(const RawMesh& mesh, Convert convert) {
    std::vector<decltype(convert(0U))> values(mesh.positions.size());
    for (u32 i = 0; i < values.size(); ++i) values[i] = convert(i);
    return values;
}

void place_triangles(const RawMesh& from, const Placement& placement, Mesh& mesh, ImportNotes& notes) {
    mesh.triangles.reserve(from.triangles.size());
    for (const auto& [a, b, c] : from.triangles) {
        if (std::max({a, b, c}) >= mesh.positions.size()) refuse_damaged("a face names a vertex that does not exist");
        if (is_finite(mesh.positions[a]) && is_finite(mesh.positions[b]) && is_finite(mesh.positions[c])) {
            mesh.triangles.push_back(placement.wound({a, b, c}));
        } else {
            ++notes.non_finite_triangles;
        }
    }
}

void place_directions(const RawMesh& from, const Placement& placement, Mesh& mesh) {
    if (from.normals.empty()) return;
    mesh.normals = for_each_vertex(from, [&](u32 i) { return placement.normal(from.normals[i]); });
    const auto unusable = [&](const Triangle& triangle) { return mesh.normals[triangle[0]] == glm::vec3(0); };
    if (2 * std::count_if(mesh.triangles.begin(), mesh.triangles.end(), unusable) > std::ssize(mesh.triangles)) {
        mesh.normals.clear();
    } else if (!from.tangents.empty()) {
        mesh.tangents = for_each_vertex(from, [&](u32 i) { return placement.tangent(from.tangents[i]); });
    }
}

void repair_zero_normals(Mesh& mesh) {
    if (std::find(mesh.normals.begin(), mesh.normals.end(), glm::vec3(0)) == mesh.normals.end()) return;
    const std::vector<glm::vec3> smooth = welded_normals(mesh.positions, mesh.triangles);
    for (std::size_t i = 0; i < smooth.size(); ++i)
        if (mesh.normals[i] == glm::vec3(0)) mesh.normals[i] = unit_or(smooth[i], {0, 1, 0});
}

std::vector<glm::vec2> finite_uvs(std::vector<glm::vec2> uvs, ImportNotes& notes) {
    for (glm::vec2& uv : uvs) {
        if (is_finite({uv, 0})) continue;
        uv = {};
        ++notes.non_finite_uvs;
    }
    return uvs;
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

std::vector<SkinWeights> four_weights(const RawMesh& from, std::size_t bones, ImportNotes& notes) {
    constexpr float kWeightTolerance = 0.02F;
    if (bones == 0) return {};
    if (bones >= std::numeric_limits<u16>::max()) refuse_damaged("a mesh has more than 65,534 bones");
    std::vector<WeightTally> tallies(from.positions.size());
    for (const auto [vertex, bone, weight] : from.weights) {
        if (vertex >= tallies.size() || !(weight > 0) || !std::isfinite(weight)) continue;
        if (bone >= bones) refuse_damaged("a vertex names a bone that its skin does not have");
        tallies[vertex].add(static_cast<u16>(bone), weight);
    }
    return for_each_vertex(from, [&](u32 i) {
        auto [skin, count, total] = tallies[i];
        if (count == 0) {
            ++notes.unweighted_vertices;
            return SkinWeights{.bones = {static_cast<u16>(bones)}};
        }
        if (count > skin.weights.size()) ++notes.vertices_over_four_weights;
        if (std::abs(total - 1) > kWeightTolerance) ++notes.unnormalised_vertices;
        const float kept = skin.weights[0] + skin.weights[1] + skin.weights[2] + skin.weights[3];
        for (float& weight : skin.weights) weight /= kept;
        return skin;
    });
}

MorphTarget placed_morph(const RawMesh& from, const RawMorph& target, const Placement& placement, const Mesh& mesh) {
    const auto finite_or_zero = [](glm::vec3 offset) { return is_finite(offset) ? offset : glm::vec3(0); };
    const bool moves = target.positions.size() == from.positions.size();
    MorphTarget morph{.name = as_utf8(target.name)};
    morph.positions = for_each_vertex(from, [&](u32 i) {
        return moves ? finite_or_zero(placement.position(target.positions[i]) - mesh.positions[i]) : glm::vec3(0);
    });
    if (target.normals.size() == mesh.normals.size() && !mesh.normals.empty()) {
        morph.normals = for_each_vertex(
            from, [&](u32 i) { return finite_or_zero(placement.normal_change(from.normals[i], target.normals[i])); });
    }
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

Mesh placed_mesh(const MeshInstance& instance, const glm::dmat4& matrix, ImportNotes& notes) {
    const RawMesh& from = *instance.mesh;
    const Placement placement(matrix);
    Mesh mesh{.material = from.material, .placement = matrix};
    notes.points_and_lines += from.points_and_lines;
    mesh.positions = for_each_vertex(from, [&](u32 i) { return placement.position(from.positions[i]); });
    place_triangles(from, placement, mesh, notes);
    if (mesh.triangles.empty()) return mesh;
    // No triangle uses these any more, and merging vertices would compare each with every other.
    std::ranges::replace_if(mesh.positions, std::not_fn(is_finite), glm::vec3(0));

    place_directions(from, placement, mesh);
    mesh.uvs = {finite_uvs(from.uvs[0], notes), finite_uvs(from.uvs[1], notes)};
    mesh.colors = from.colors;
    mesh.skin = four_weights(from, instance.skin.size(), notes);
    for (const RawMorph& target : from.morphs) mesh.morphs.push_back(placed_morph(from, target, placement, mesh));

    if (has_spare_vertices(mesh)) merge_vertices(mesh);
    const bool lacks_normals = mesh.normals.empty();
    if (lacks_normals) {
        ++notes.meshes_without_normals;
        generate_normals(mesh);
    }
    repair_zero_normals(mesh);
    if (from.morphs_turn_normals || lacks_normals) generate_morph_normals(mesh);
    return mesh;
}

}  // namespace pica200
