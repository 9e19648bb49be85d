#include "pica200/pica/draw/emitter.h"

#include <bit>

namespace pica200 {

void Emitter::begin_batch() {
    length_ = 0;
    for (Buffer& buffer : buffers_) buffer.corner.reset();
}

void Emitter::play(std::span<const EmitEvent> events, u32 lane_count, const OutputRouting& routing, Topology topology,
                   ShadedMesh& mesh) {
    for (u32 lane = 0; lane < lane_count; ++lane) {
        for (const EmitEvent& event : events) {
            if ((event.lanes >> lane & 1) == 0) continue;
            if (event.instruction.opcode == Opcode::Setemit) {
                settings_ = event.instruction;
                continue;
            }
            for (u32 plane = 0; plane < kGeometryOutputPlanes; ++plane) {
                if ((event.written[plane] >> lane & 1) == 0) continue;
                banks_[bank_][plane] = event.outputs[plane][lane];
                fresh_planes_ |= u64{1} << plane;
            }
            if (event.instruction.opcode == Opcode::Emit) emit(routing, topology, mesh);
        }
    }
}

void Emitter::emit(const OutputRouting& routing, Topology topology, ShadedMesh& mesh) {
    Buffer& written = buffers_[settings_.emit_buffer];
    written.corner.reset();
    for (u32 row = 0; row < kShadedRows; ++row) {
        for (u32 axis = 0; axis < 4; ++axis) {
            const u8 plane = routing.planes[row][axis];
            written.vertex[row][axis] = plane == OutputRouting::kUnmapped ? 1 : banks_[bank_][plane];
        }
    }
    defined_planes_[bank_] |= fresh_planes_;
    for (u64 planes = routing.mapped_planes & ~std::exchange(fresh_planes_, 0); planes != 0; planes &= planes - 1) {
        const int plane = std::countr_zero(planes);
        if ((defined_planes_[bank_] >> plane & 1) == 0 || banks_[0][plane] != banks_[1][plane])
            stale_planes_ |= u64{1} << plane;
    }
    bank_ ^= 1;
    if (!settings_.emit_primitive) return;

    const u32 first = settings_.emit_inverted && topology == Topology::Geometry ? 1 : 0;
    grow_for_vectors(mesh.corners, length_ + 3);
    for (const u32 number : {first, 1 - first, 2U}) {
        Buffer& buffer = buffers_[number];
        if (!buffer.corner) buffer.corner = corner_of(mesh.append(buffer.vertex));
        mesh.corners[length_++] = *buffer.corner;
    }
}

}  // namespace pica200
