// Runs the vertex shader over a draw's vertices, on all threads.
#pragma once

#include "pica200/pica/draw/vertex_input.h"
#include "pica200/pica/shader/unit.h"

namespace pica200 {

class VertexStage {
public:
    /// Takes the output planes of `count` vertices from number `first` on. Calls on different workers overlap.
    using Sink = std::function<void(const FloatLanes* outputs, u32 first, u32 count, u32 worker)>;

    VertexStage(const ShaderKernels& kernels, Machine& machine)
        : kernels_(kernels), machine_(machine), units_(machine.workers.count()) {}

    ShaderFindings shade(const ShaderRun& run, const VertexInputs& inputs, const VertexSelection& selection,
                         const Sink& sink);

private:
    const ShaderKernels& kernels_;
    Machine& machine_;
    std::vector<std::unique_ptr<ShaderUnit>> units_;
};

}  // namespace pica200
