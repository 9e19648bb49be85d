#include "pica200/raster/mesh.h"

#include <algorithm>

namespace pica200 {

void ShadedMesh::resize_vertices(u32 count) {
    vertex_count = count;
    grow_for_vectors(outcodes, count);
    std::size_t shortest = outcodes.size();
    for (u32 row = 0; row < rows.size(); ++row) {
        if (!stores(row)) continue;
        grow_for_vectors(rows[row], count);
        shortest = std::min(shortest, rows[row].size());
    }
    vertex_room_ = static_cast<u32>(shortest - kWidestVector);
}

void ShadedMesh::resize_triangles(u32 count) {
    triangle_count = count;
    grow_for_vectors(corners, std::size_t{3} * (count + kWidestVector));
    std::fill_n(&corners[std::size_t{3} * count], 3 * kWidestVector, 0);
}

void ShadedMesh::copy_for_drawing(const ShadedMesh& other, u32 attributes) {
    for (u32 row = 0; row < rows.size(); ++row) {
        if (row == kWindowRow || bit_field(attributes, row, 1) != 0)
            rows[row].assign(other.rows[row].begin(), other.rows[row].begin() + other.vertex_count);
    }
    resize_triangles(other.triangle_count);
    std::copy_n(other.corners.begin(), std::size_t{3} * triangle_count, corners.begin());
    has_perspective = other.has_perspective;
    first_cut_vertex = other.first_cut_vertex;
}

ShadedVertex ShadedMesh::vertex(u32 number) const {
    ShadedVertex result;
    for (u32 row = 0; row < kShadedRows; ++row) result[row] = stores(row) ? rows[row][number] : Row{{1, 1, 1, 1}};
    return result;
}

u32 ShadedMesh::append(const ShadedVertex& vertex) {
    const u32 number = add_vertex();
    for (u32 row = 0; row < kShadedRows; ++row) {
        if (stores(row)) rows[row][number] = vertex[row];
    }
    return number;
}

}  // namespace pica200
