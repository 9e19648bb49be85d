// The rules for what the fragment units take from a shader's outputs.
#include <fmt/core.h>

#include "pica200/pica/diagnostics/draw_checks.h"

namespace pica200 {
namespace {

struct Interpolator {
    u8 semantic;
    u8 clock_bit;
    std::string_view name;
};

constexpr Interpolator kDepthInterpolator{0x02, 0, "the position's z"};
constexpr Interpolator kQuaternionInterpolator{0x04, 24, "the normal quaternion"};
constexpr Interpolator kVertexColorInterpolator{0x08, 1, "the vertex colour"};
constexpr Interpolator kViewInterpolator{0x12, 24, "the view vector"};
constexpr Interpolator kThirdCoordinateInterpolator{0x10, 16, "the w of texture coordinate 0"};

Interpolator interpolator_of(CoordinateSet set) {
    if (set.row == kTexture0Row) return {0x0C, 8, "texture coordinate 0"};
    return set.first_axis == 0 ? Interpolator{0x0E, 9, "texture coordinate 1"}
                               : Interpolator{0x16, 10, "texture coordinate 2"};
}

void raise_unmapped(std::string_view name, Report& report) {
    report.raise_at_register(rules::kUnmappedOutput, reg::kOutputMap,
                             fmt::format("no output is mapped to {}, so all its components are 1", name));
}

}  // namespace

void check_position_output(const OutputRouting& routing, Report& report) {
    if (routing.planes[kPositionRow][0] == OutputRouting::kUnmapped) raise_unmapped("the position", report);
}

void check_outputs_read(const DrawPlan& plan, const OutputMap& map, const OutputRouting& routing,
                        bool has_negative_color, Report& report) {
    const auto is_mapped = [&](const Interpolator& input) {
        return bit_field(routing.semantics, input.semantic, 1) != 0;
    };
    const auto expect = [&](bool is_read, const Interpolator& input) {
        if (!is_read) return;
        if (!is_mapped(input)) return raise_unmapped(input.name, report);
        if (bit_field(map.interpolators, input.clock_bit, 1) != 0) return;
        report.raise_at_register(rules::kInterpolatorOff, reg::kOutputClock,
                                 fmt::format("{} is mapped, but bit {} is clear", input.name, input.clock_bit));
    };
    expect(plan.needs_depth && is_mapped(kDepthInterpolator), kDepthInterpolator);
    expect(plan.interpolates(kColorRow), kVertexColorInterpolator);
    expect(plan.interpolates(kQuaternionRow), kQuaternionInterpolator);
    expect(plan.interpolates(kViewRow), kViewInterpolator);
    for (u32 unit = 0; unit <= kProceduralUnit; ++unit)
        expect(plan.samples[unit], interpolator_of(plan.coordinates[unit]));
    expect(
        plan.samples[0] && plan.samplers[0].unit.kind != TextureKind::Flat && is_mapped(kThirdCoordinateInterpolator),
        kThirdCoordinateInterpolator);
    if (has_negative_color && plan.interpolates(kColorRow))
        report.raise(rules::kNegativeColor, "shader output", "a vertex colour is negative, and shows as its magnitude");
}

}  // namespace pica200
