#include "pica200/pica/draw/vertex_stage.h"

namespace pica200 {

ShaderFindings VertexStage::shade(const ShaderRun& run, const VertexInputs& inputs, const VertexSelection& selection,
                                  const Sink& sink) {
    constexpr u32 kVerticesPerTask = 4 * kShaderLanes;
    for (const auto& unit : units_) {
        if (unit) unit->findings = {};
    }
    const u32 total = selection.count();
    machine_.workers.run((total + kVerticesPerTask - 1) / kVerticesPerTask, [&](u32 task, u32 worker) {
        if (!units_[worker]) units_[worker] = std::make_unique<ShaderUnit>(kernels_);
        ShaderUnit& unit = *units_[worker];
        for (u32 first = task * kVerticesPerTask; first < std::min(total, (task + 1) * kVerticesPerTask);
             first += kShaderLanes) {
            const u32 count = std::min(kShaderLanes, total - first);
            Lanes<i32> numbers;
            selection.numbers_from(first, numbers);
            for (u32 input = 0; input < std::min<u32>(inputs.count, run.settings.input_count); ++input) {
                unit.feed(run.settings.input_registers[input], inputs.attributes[input], numbers, count);
            }
            unit.run(run, count);
            sink(unit.output_planes(), first, count, worker);
            if (unit.findings.steps > machine_.budget.left()) machine_.budget.refuse();
        }
    });
    ShaderFindings findings;
    for (const auto& unit : units_) {
        if (unit) findings.add(unit->findings);
    }
    machine_.budget.spend(findings.steps);
    return findings;
}

}  // namespace pica200
