// The rules for combiner sources that do not hold what their names suggest.
#include <fmt/core.h>

#include "pica200/pica/diagnostics/draw_checks.h"
#include "pica200/pica/registers/fragment_fields.h"
#include "pica200/raster/plan.h"

namespace pica200 {
namespace {

/// Whether what one half of a stage takes from `source` reaches a test or a buffer.
template <class Half>
bool source_matters(const DrawPlan& plan, u32 stage, Half CombinerStage::*half, CombinerSource source) {
    const Half& settings = plan.state.combiners.stages[stage].*half;
    const auto inputs = std::span(settings.sources).first(input_count(settings.op));
    if (std::ranges::find(inputs, source) == inputs.end()) return false;

    // The stages are compiled again with a marker in that place alone, to see whether the output needs it.
    constexpr CombinerSource kMarker = CombinerSource::Texture3;
    CombinerState marked = plan.state.combiners;
    for (CombinerStage& each : marked.stages) {
        std::ranges::replace(each.rgb.sources, kMarker, CombinerSource::Constant);
        std::ranges::replace(each.alpha.sources, kMarker, CombinerSource::Constant);
    }
    std::ranges::replace((marked.stages[stage].*half).sources, source, kMarker);
    CombinerSetup setup{.stages = marked.stages, .buffer_color = marked.buffer_color, .channels = channels_used(plan)};
    setup.unit_colors[static_cast<u32>(kMarker)].fill(ChannelRef::of(static_cast<u32>(kMarker), 0));
    return compile_combiners(setup).reads(kMarker);
}

template <class Half>
void check_stage_half(const DrawPlan& plan, Half CombinerStage::*half, Report& report) {
    const CombinerState& state = plan.state.combiners;
    const auto reads = [&](u32 stage, CombinerSource source) { return source_matters(plan, stage, half, source); };
    if (reads(0, CombinerSource::Buffer))
        report.raise_at_register(rules::kFirstStageSource, fields::kStageIds[0], "in stage 0 the buffer reads as zero");
    if ((state.stages[0].*half).sources[2] != CombinerSource::VertexColor && reads(0, CombinerSource::Previous)) {
        report.raise_at_register(rules::kFirstStageSource, fields::kStageIds[0],
                                 "in stage 0, PREVIOUS is that stage's third source");
    }
    u32 first_update = 0;
    while (first_update < kStageCount && !(state.stages[first_update].*half).update_buffer) ++first_update;
    if (first_update + 1 >= kStageCount || !reads(first_update + 1, CombinerSource::Buffer)) return;
    // Reading the initial colour is fine if a later stage reads what was written.
    for (u32 stage = first_update + 2; stage < kStageCount; ++stage) {
        if (reads(stage, CombinerSource::Buffer)) return;
    }
    report.raise_at_register(
        rules::kCombinerBufferLag, fields::kStageIds[first_update + 1],
        fmt::format("what stage {} writes to the buffer arrives only in stage {}", first_update, first_update + 2));
}

}  // namespace

void check_combiner_sources(const DrawPlan& plan, Report& report) {
    check_stage_half(plan, &CombinerStage::rgb, report);
    check_stage_half(plan, &CombinerStage::alpha, report);
}

}  // namespace pica200
