#include "pica200/pica/draw/primitive_assembler.h"

#include <algorithm>

namespace pica200 {

void PrimitiveAssembler::assemble(Topology topology, u32 length, ShadedMesh& mesh) {
    for (u32 index = 0; index < kept_count_; ++index)
        mesh.corners.insert(mesh.corners.begin() + index, corner_of(mesh.append(kept_[index])));
    length += kept_count_;

    const bool is_list = topology == Topology::Triangles || topology == Topology::Geometry;
    const bool is_fan = topology == Topology::Fan;
    kept_count_ = is_list ? length % 3 : std::min(length, 2U);
    for (u32 index = 0; index < kept_count_; ++index)
        kept_[index] = mesh.vertex(vertex_of(mesh.corners[is_fan && index == 0 ? 0 : length - kept_count_ + index]));
    if (is_list) return mesh.resize_triangles(length / 3);

    sequence_.swap(mesh.corners);
    mesh.resize_triangles(length - kept_count_);
    for (std::size_t triangle = 0; triangle < mesh.triangle_count; ++triangle, odd_ = !odd_) {
        const std::size_t swapped = !is_fan && odd_ ? 1 : 0;
        mesh.corners[3 * triangle] = sequence_[is_fan ? 0 : triangle + swapped];
        mesh.corners[3 * triangle + 1] = sequence_[triangle + 1 - swapped];
        mesh.corners[3 * triangle + 2] = sequence_[triangle + 2];
    }
}

}  // namespace pica200
