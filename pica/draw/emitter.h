// Plays back what a geometry shader emitted, into a mesh's vertices and a sequence of corners.
#pragma once

#include <optional>
#include <utility>

#include "pica200/pica/draw/output_routing.h"
#include "pica200/pica/shader/unit.h"

namespace pica200 {

class Emitter {
public:
    /// The next triangles go to the start of an empty mesh.
    void begin_batch();
    void play(std::span<const EmitEvent> events, u32 lane_count, const OutputRouting& routing, Topology topology,
              ShadedMesh& mesh);

    /// How many of the mesh's corners have been written.
    [[nodiscard]] u32 length() const { return length_; }

    /// A bit for each output plane that was emitted without being written, with another value than at the emit before.
    u64 take_stale_planes() { return std::exchange(stale_planes_, 0); }

private:
    /// A vertex keeps its buffer from one draw to the next, and enters a mesh when a triangle first needs it.
    struct Buffer {
        ShadedVertex vertex{};
        std::optional<u32> corner;
    };

    void emit(const OutputRouting& routing, Topology topology, ShadedMesh& mesh);

    /// Measured: there are two sets of output registers, and each EMIT changes to the other.
    std::array<std::array<float, kGeometryOutputPlanes>, 2> banks_{};
    u32 bank_ = 0;
    std::array<u64, 2> defined_planes_{};  ///< by bank
    u64 fresh_planes_ = 0;                 ///< written since the last EMIT
    u64 stale_planes_ = 0;
    Instruction settings_;  ///< the last SETEMIT
    std::array<Buffer, 4> buffers_;
    u32 length_ = 0;
};

}  // namespace pica200
