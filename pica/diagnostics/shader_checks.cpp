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
    {&rules::kOutputWrittenTwice,
     "it writes a component of an output again, which is said to hang, though a released game does it"},
    {&rules::kTwoInputs, "it reads two different v registers, and a console gives wrong values"},
    {&rules::kBlockEnd, "a block ends on a jump, a call or the end of another block, and one of the two is lost"},
    {&rules::kNestingTooDeep, "its stack is full, so the outermost block is forgotten"},
    {&rules::kUniformIndex, "its index leads outside the uniforms, where a console wraps around or reads ones"},
    {&rules::kUnknownInstruction, "its opcode has no known meaning, and does nothing here"},
}};

const Operation& operation_of(const ShaderRun& run, std::size_t address) {
    return run.operations[std::min(address, run.operations.size() - 1)];
}

/// "xz" for the bits 0b0101.
std::string component_letters(u32 components) {
    std::string letters;
    for (; components != 0; components &= components - 1) letters += "xyzw"[std::countr_zero(components)];
    return letters;
}

/// For each register that an operand can name, the components that were read. An index may lead to any later uniform.
std::array<u8, kFirstUniform + kFloatUniforms> components_read(const ShaderFindings& findings, const ShaderRun& run) {
    std::array<u8, kFirstUniform + kFloatUniforms> read{};
    for (std::size_t address = 0; address < findings.executed.size(); ++address) {
        if (!findings.executed[address]) continue;
        const Operation& operation = operation_of(run, address);
        for (const Operand& operand : std::span(operation.operands).first(operation.operand_count)) {
            const std::size_t end = operand.index == IndexRegister::None ? operand.source + 1U : read.size();
            for (std::size_t source = operand.source; source < end; ++source) read[source] |= operand.components;
        }
    }
    return read;
}

void check_overflowed_uniforms(const ShaderFindings& findings, const ShaderRun& run, const ShaderStore& store,
                               std::string_view shader, Report& report) {
    if (!store.has_overflowed_uniform()) return;
    const auto read = components_read(findings, run);
    for (u32 number = 0; number < kFloatUniforms; ++number) {
        const u32 components = read[kFirstUniform + number] & store.overflowed_components(number);
        if (components == 0) continue;
        report.raise(
            rules::kUniformOverflow, shader,
            fmt::format("c{}.{} was sent as a float32 that becomes infinity", number, component_letters(components)));
    }
}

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

void check_vertex_code(const ShaderFindings& findings, const ShaderStore& vertex, const ShaderStore& fourth_unit,
                       Report& report) {
    // citro3d sends nothing between two programs of one SHBIN, since both units hold all of its code.
    for (u32 address = 0; address < findings.executed.size(); ++address) {
        if (!findings.executed[address] || vertex.has_same_instruction(fourth_unit, address)) continue;
        return report.raise_at_register(
            rules::kStaleVertexCode, reg::kGeometryStage,
            "the fourth shader unit still holds the geometry shader's code, which has hung consoles");
    }
}

void check_unfed_attributes(const ShaderFindings& findings, const ShaderRun& run, u32 unfed, Report& report) {
    if (unfed == 0) return;
    const auto read = components_read(findings, run);
    for (u32 number = 0; number < run.settings.input_count; ++number) {
        if (bit_field(unfed, number, 1) == 0 || read[run.settings.input_registers[number]] == 0) continue;
        report.raise_at_register(
            rules::kUnfedAttribute, 0x202,
            fmt::format("attribute {} has no source, so a console gives it a stale value", number));
    }
}

void report_shader_findings(const ShaderFindings& findings, const ShaderRun& run, const ShaderStore& store,
                            Report& report) {
    const std::string_view shader = run.emits ? "geometry shader" : "vertex shader";
    std::array<std::size_t, kHazardRules.size()> counts{};
    for (const auto& [hazard, address] : findings.hazards) {
        if (counts[static_cast<std::size_t>(hazard)]++ > kMostCausesOfARule) continue;
        const auto [rule, cause] = kHazardRules[static_cast<std::size_t>(hazard)];
        const std::string_view name = mnemonic(operation_of(run, address).instruction.opcode);
        report.raise(*rule, fmt::format("{} instruction {} ({})", shader, address, name.empty() ? "unknown" : name),
                     cause);
    }
    check_overflowed_uniforms(findings, run, store, shader, report);
    u32 number = 0;
    for (u64 planes = findings.unwritten_outputs; planes != 0; planes >>= 4, ++number) {
        if (planes % 16 == 0) continue;
        const std::string output = fmt::format("o{}.{}", number, component_letters(planes % 16));
        if (run.emits) {
            report.raise(rules::kStaleGeometryOutput, shader,
                         output + " is not written before an emit, and has its value from two emits earlier");
        } else {
            report.raise(rules::kOutputUnwritten, shader, output + " is mapped but is not written");
        }
    }
}

void check_depth_range(const ShadedMesh& mesh, const VertexSummary& summary, Report& report) {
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
