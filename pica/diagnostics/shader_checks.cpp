#include "pica200/pica/diagnostics/shader_checks.h"

#include <fmt/core.h>

#include <bit>

#include "pica200/pica/registers/ids.h"

namespace pica200 {
namespace {

struct HazardRule {
    const Rule* rule;
    std::string_view cause;
};

/// By ShaderHazard.
constexpr std::array<HazardRule, 8> kHazardRules{{
    {&rules::kAdjacentMova, "it follows another mova"},
    {&rules::kBreakOutsideLoop, "it runs while no loop does"},
    {&rules::kOutputWrittenTwice, "it writes a component of an output for the second time"},
    {&rules::kTwoInputs, "it reads two different v registers, and a console gives wrong values"},
    {&rules::kBlockEnd, "a block ends on a jump, a call or the end of another block, and one of the two is lost"},
    {&rules::kNestingTooDeep, "its stack is full, so the outermost block is forgotten"},
    {&rules::kUniformIndex, "its index leads outside the uniforms, where a console wraps around or reads ones"},
    {&rules::kUnknownInstruction, "its opcode has no known meaning, and does nothing here"},
}};

}  // namespace

void check_counts(const GeometryState& geometry, const ShaderSettings& vertex_shader, const OutputMap& map,
                  u32 attributes, Report& report) {
    const auto expect = [&](u32 id, u32 says, u32 count, std::string_view things) {
        if (says != count)
            report.raise_at_register(rules::kCountsDisagree, id,
                                     fmt::format("it says {}, but the number of {} is {}", says, things, count));
    };
    const auto outputs = static_cast<u32>(std::popcount(vertex_shader.output_mask));
    expect(reg::kVertexInputCount, geometry.vertex_inputs, attributes, "attributes");
    expect(reg::kVertexShader + reg::kInputConfig, vertex_shader.input_count, attributes, "attributes");
    expect(reg::kVertexOutputTotal1, geometry.vertex_slots, outputs, "vertex shader outputs");
    expect(reg::kVertexOutputTotal2, geometry.vertex_slots_again, outputs, "vertex shader outputs");
    expect(reg::kPrimitiveConfig, geometry.raster_slots, map.slot_count, "mapped outputs");
    if (geometry.runs_geometry_shader() && geometry.input == GeometryInput::Fixed)
        expect(reg::kGeometryMode, geometry.fixed_slots, outputs, "vertex shader outputs");
}

void check_interpolators(const OutputMap& map, Report& report) {
    struct Interpolator {
        u8 semantic;
        u8 bit;
        std::string_view name;
    };
    constexpr std::array<Interpolator, 8> kInterpolators{{{0x02, 0, "the position's z"},
                                                          {0x04, 24, "the normal quaternion"},
                                                          {0x08, 1, "the vertex colour"},
                                                          {0x0C, 8, "texture coordinate 0"},
                                                          {0x0E, 9, "texture coordinate 1"},
                                                          {0x10, 16, "the w of texture coordinate 0"},
                                                          {0x12, 24, "the view vector"},
                                                          {0x16, 10, "texture coordinate 2"}}};
    u32 mapped = 0;
    for (const auto& slot : std::span(map.semantics).first(map.slot_count)) {
        for (const u8 semantic : slot) mapped |= 1U << semantic;
    }
    for (const auto& [semantic, bit, name] : kInterpolators) {
        if (bit_field(mapped, semantic, 1) == 0 || bit_field(map.interpolators, bit, 1) != 0) continue;
        return report.raise_at_register(rules::kInterpolatorOff, reg::kOutputClock,
                                        fmt::format("{} is mapped, but bit {} is clear", name, bit));
    }
}

void check_vertex_code(bool runs_geometry_shader, bool& is_stale, Report& report) {
    if (std::exchange(is_stale, runs_geometry_shader) && !runs_geometry_shader) {
        report.raise_at_register(
            rules::kStaleVertexCode, reg::kGeometryStage,
            "the fourth shader unit still holds the geometry shader's code, which has hung consoles");
    }
}

void report_shader_findings(const ShaderFindings& findings, const ShaderRun& run, Report& report) {
    const std::string_view shader = run.emits ? "geometry shader" : "vertex shader";
    for (std::size_t hazard = 0; hazard < kHazardRules.size(); ++hazard) {
        const u32 address = findings.addresses[hazard];
        if (address == ShaderFindings::kNowhere) continue;
        const std::string_view name =
            mnemonic(run.operations[std::min<std::size_t>(address, run.operations.size() - 1)].instruction.opcode);
        report.raise(*kHazardRules[hazard].rule,
                     fmt::format("{} instruction {} ({})", shader, address, name.empty() ? "unknown" : name),
                     kHazardRules[hazard].cause);
    }
    if (findings.unwritten_outputs == 0) return;
    const int plane = std::countr_zero(findings.unwritten_outputs);
    const std::string output = fmt::format("o{}.{}", plane / 4, "xyzw"[plane % 4]);
    if (run.emits) {
        report.raise(rules::kStaleGeometryOutput, shader,
                     output + " is not written before an emit, and has its value from two emits earlier");
    } else {
        report.raise(rules::kOutputUnwritten, shader, output + " is mapped but is not written");
    }
}

void check_vertices(const ShadedMesh& mesh, const VertexSummary& summary, Report& report) {
    if (summary.negative_color)
        report.raise(rules::kNegativeColor, "shader output", "a vertex colour is negative, and shows as its magnitude");
    if (bit_field(summary.outcodes, kFarPlane, 1) == 0) return;
    // Beyond the far plane of a console's perspective, z stays a small part of w. OpenGL's puts most of a scene near z
    // = w.
    const auto positions = std::span(mesh.rows[kPositionRow]).first(mesh.vertex_count);
    if (std::all_of(positions.begin(), positions.end(),
                    [](const Row& position) { return position[2] <= position[3] || position[3] <= 0; }) &&
        std::any_of(positions.begin(), positions.end(),
                    [](const Row& position) { return position[3] > 0 && position[2] > position[3] / 2; })) {
        report.raise(rules::kOpenGlDepthRange, "shader output",
                     "positions have z between 0 and w, which OpenGL draws and a console clips");
    }
}

}  // namespace pica200
