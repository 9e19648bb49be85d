// Runs the geometry shader. Primitives run side by side unless one reads what an earlier one left in the registers.
#pragma once

#include "pica200/pica/draw/emitter.h"
#include "pica200/pica/machine.h"
#include "pica200/pica/shader/store.h"

namespace pica200 {

/// The vertex shader's results, and how they are grouped.
struct GeometryFeed {
    std::array<std::vector<Row>, 16> slots;  ///< each by vertex
    std::vector<u32> corners;                ///< in the order of submission
    std::vector<u32> group_sizes;            ///< in variable mode
};

/// How many vertices one run takes, outside variable mode.
u32 vertices_per_primitive(const GeometryState& state, const ShaderSettings& settings);

class GeometryStage {
public:
    GeometryStage(const ShaderKernels& kernels, Machine& machine) : kernels_(kernels), machine_(machine) {}

    void reset();

    /// Draws the first `length` corners of the mesh, and empties it.
    using BatchSink = std::function<void(u32 length)>;

    /// Fills the empty mesh with one batch of triangles after another, so that memory does not grow with their number.
    /// The findings' unwritten outputs are those that were emitted with a stale value.
    ShaderFindings run(ShaderRun run, const GeometryState& state, const GeometryFeed& feed,
                       const OutputRouting& routing, UniformTable& uniforms, ShadedMesh& mesh, const BatchSink& sink);

private:
    void spend_on_run(u32 count);
    void feed_points(const ShaderRun& run, const GeometryState& state, const GeometryFeed& feed, u32 first, u32 count);

    const ShaderKernels& kernels_;
    Machine& machine_;
    std::unique_ptr<ShaderUnit> unit_;
    CarriedState carried_;
    Emitter emitter_;
    std::vector<UniformTable> lane_uniforms_;
};

}  // namespace pica200
