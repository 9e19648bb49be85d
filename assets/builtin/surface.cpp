#include "pica200/assets/builtin/surface.h"

#include "pica200/assets/mesh/geometry.h"
#include "pica200/base/exact_math.h"

namespace pica200 {

glm::vec2 on_circle(float turns) {
    const double angle = 2 * exact::kPi * (turns - std::floor(turns));
    const auto snapped = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
    return {snapped(exact::cos(angle)), snapped(exact::sin(angle))};
}

Mesh grid_mesh(int columns, int rows, const std::function<glm::vec3(glm::vec2)>& position) {
    Mesh mesh;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            mesh.uvs[0].push_back(glm::vec2(column, row) / glm::vec2(columns, rows));
            mesh.positions.push_back(position(mesh.uvs[0].back()));
        }
    }
    const auto vertex = [&](int column, int row) { return static_cast<u32>(row * (columns + 1) + column); };
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const u32 a = vertex(column, row);
            const u32 b = vertex(column + 1, row);
            const u32 c = vertex(column + 1, row + 1);
            const u32 d = vertex(column, row + 1);
            if (mesh.positions[a] != mesh.positions[b]) mesh.triangles.push_back({a, b, c});
            if (mesh.positions[c] != mesh.positions[d]) mesh.triangles.push_back({a, c, d});
        }
    }
    mesh.normals = welded_normals(mesh.positions, mesh.triangles);
    return mesh;
}

void append_mesh(Mesh& mesh, const Mesh& piece) {
    const auto base = static_cast<u32>(mesh.positions.size());
    for (const auto& [a, b, c] : piece.triangles) mesh.triangles.push_back({base + a, base + b, base + c});
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    append(mesh.positions, piece.positions);
    append(mesh.normals, piece.normals);
    append(mesh.uvs[0], piece.uvs[0]);
    append(mesh.colors, piece.colors);
    append(mesh.skin, piece.skin);
}

}  // namespace pica200
