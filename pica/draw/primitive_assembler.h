// Makes triangles of a sequence of vertices. Only a restart ends the sequence, so it can go on in the next draw.
#pragma once

#include "pica200/pica/registers/geometry_state.h"
#include "pica200/raster/mesh.h"

namespace pica200 {

class PrimitiveAssembler {
public:
    void restart() {
        kept_count_ = 0;
        odd_ = false;
    }

    /// The first `length` of the mesh's corners are the sequence, and are replaced by the triangles'. Vertices of
    /// earlier draws are appended to the mesh.
    void assemble(Topology topology, u32 length, ShadedMesh& mesh);

private:
    std::array<ShadedVertex, 2> kept_{};
    u32 kept_count_ = 0;
    bool odd_ = false;  ///< whether a strip's next triangle is
    std::vector<u32> sequence_;
};

}  // namespace pica200
