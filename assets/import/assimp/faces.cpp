#include <assimp/scene.h>

#include <algorithm>
#include <utility>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/source.h"
#include "pica200/assets/mesh/polygon.h"

namespace pica200 {
namespace {

/// For a quad that is cut from corner `first` to the opposite one.
bool halves_agree(const std::vector<glm::vec3>& quad, std::size_t first) {
    const auto edge_to = [&](std::size_t step) { return quad[(first + step) % 4] - quad[first]; };
    return glm::dot(glm::cross(edge_to(1), edge_to(2)), glm::cross(edge_to(2), edge_to(3))) >= 0;
}

/// Triangles of vertex numbers, or nothing for a face that Assimp cuts rightly.
std::vector<Triangle> cut_hard_face(const aiMesh& mesh, const aiFace& face, std::vector<glm::vec3>& corners) {
    constexpr std::size_t kMostCornersForAssimp = 256;  // its time grows with their square
    if (face.mNumIndices <= 3) return {};
    corners.clear();
    for (const unsigned index : items_of(face.mIndices, face.mNumIndices)) {
        if (index >= mesh.mNumVertices) refuse_damaged("a face names a vertex that does not exist");
        corners.push_back(to_vec3(mesh.mVertices[index]));
    }
    // A quad needs our help only if the usual diagonal folds it over, and the other one does not.
    if (corners.size() == 4 && (halves_agree(corners, 0) || !halves_agree(corners, 1))) return {};
    if (corners.size() <= kMostCornersForAssimp && is_convex(corners)) return {};
    std::vector<Triangle> triangles = triangulate(corners);
    if (triangles.empty()) triangles.push_back({0, 1, 2});  // a corner is not a number
    for (Triangle& triangle : triangles)
        for (u32& corner : triangle) corner = face.mIndices[corner];
    return triangles;
}

void cut_hard_faces(aiMesh& mesh) {
    std::vector<std::pair<unsigned, std::vector<Triangle>>> cuts;
    std::vector<glm::vec3> corners;
    std::size_t count = mesh.mNumFaces;
    for (unsigned i = 0; i < mesh.mNumFaces; ++i) {
        std::vector<Triangle> triangles = cut_hard_face(mesh, mesh.mFaces[i], corners);
        if (triangles.empty()) continue;
        require_few_triangles(count += triangles.size() - 1);
        cuts.emplace_back(i, std::move(triangles));
    }
    if (cuts.empty()) return;

    // The mesh owns its faces, and each face its indices, as plain arrays.
    const std::unique_ptr<aiFace[]> old_faces(std::exchange(mesh.mFaces, new aiFace[count]));  // NOLINT(*-c-arrays)
    const unsigned old_count = std::exchange(mesh.mNumFaces, static_cast<unsigned>(count));
    aiFace* face = mesh.mFaces;
    auto cut = cuts.begin();
    for (unsigned i = 0; i < old_count; ++i) {
        if (cut == cuts.end() || cut->first != i) {
            std::swap(face->mIndices, old_faces[i].mIndices);
            std::swap((face++)->mNumIndices, old_faces[i].mNumIndices);
            continue;
        }
        for (const auto& [a, b, c] : (cut++)->second) {
            face->mIndices = new unsigned[3]{a, b, c};
            (face++)->mNumIndices = 3;
        }
    }
}

}  // namespace

void cut_concave_faces(aiMesh& mesh) {
    if (!mesh.HasPositions() || !mesh.HasFaces()) return;
    cut_hard_faces(mesh);
    // Assimp aborts on a mesh that claims polygons and has none, and counts a face without corners as one.
    if (std::ranges::none_of(items_of(mesh.mFaces, mesh.mNumFaces),
                             [](const aiFace& face) { return face.mNumIndices > 3; }))
        mesh.mPrimitiveTypes = (mesh.mPrimitiveTypes & ~unsigned{aiPrimitiveType_POLYGON}) | aiPrimitiveType_TRIANGLE;
}

}  // namespace pica200
