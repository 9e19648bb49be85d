#include "pica200/golden/explain/equations.h"

#include <fmt/core.h>

namespace pica200 {
namespace {

using Operands = std::array<std::string, 3>;

std::string apply_operation(CombinerOp op, CombinerScale scale, const Operands& operands) {
    constexpr std::array<std::string_view, 10> kForms{
        "{0}",       "{0} * {1}",      "{0} + {1}",      "{0} + {1} - 0.5", "{0} * {2} + {1} * (1 - {2})",
        "{0} - {1}", "dot3({0}, {1})", "dot3({0}, {1})", "{0} * {1} + {2}", "({0} + {1}) * {2}"};
    const auto code = static_cast<std::size_t>(op);
    if (code >= kForms.size()) return fmt::format("undefined operation {}", code);
    const std::string text = fmt::format(fmt::runtime(kForms[code]), operands[0], operands[1], operands[2]);
    return scale == CombinerScale::One ? text : fmt::format("{} * ({})", enum_name(scale), text);
}

template <class Operand>
std::string operand_name(CombinerSource source, Operand operand) {
    std::string channels = enum_name(operand);
    const bool is_inverted = channels.starts_with("1-");
    if (is_inverted) channels.erase(0, 2);
    const std::string name = channels == "rgb" ? enum_name(source) : fmt::format("{}.{}", enum_name(source), channels);
    return is_inverted ? fmt::format("(1 - {})", name) : name;
}

template <class Operand>
std::string half_equation(const CombinerHalf<Operand>& half, const StageRecord& record,
                          std::string (*value_of)(Rgba8)) {
    Operands names;
    Operands values;
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = operand_name(half.sources[i], half.operands[i]);
        values[i] = value_of(record.inputs[i]);
    }
    std::string text = apply_operation(half.op, half.scale, names);
    if (half.op != CombinerOp::Replace || half.scale != CombinerScale::One)
        text += " = " + apply_operation(half.op, half.scale, values);
    return fmt::format("{} = {}{}", text, value_of(record.result), half.update_buffer ? ", kept in the buffer" : "");
}

std::string condition_of(Compare function, const std::string& left, const std::string& right) {
    constexpr std::array<std::string_view, 8> kSigns{"", "", "==", "!=", "<", "<=", ">", ">="};
    const std::string_view sign = kSigns[static_cast<std::size_t>(function)];
    return sign.empty() ? enum_name(function) : fmt::format("{} {} {}", left, sign, right);
}

std::string blend_function_text(const BlendFunction& function) {
    if (function.equation == BlendEquation::Min || function.equation == BlendEquation::Max)
        return enum_name(function.equation) + "(source, stored)";
    if (function == BlendFunction{}) return "source";
    const std::string source = "source * " + enum_name(function.source);
    const std::string stored = "stored * " + enum_name(function.destination);
    if (function.equation == BlendEquation::ReverseSubtract) return fmt::format("{} - {}", stored, source);
    return fmt::format("{} {} {}", source, function.equation == BlendEquation::Subtract ? '-' : '+', stored);
}

}  // namespace

std::string rgb_equation(const StageRecord& record) {
    return half_equation(record.stage.rgb, record, [](Rgba8 c) { return fmt::format("({}, {}, {})", c.r, c.g, c.b); });
}

std::string alpha_equation(const StageRecord& record) {
    if (record.stage.rgb.op == CombinerOp::Dot3Rgba) return fmt::format("the same dot3 = {}", record.result.a);
    return half_equation(record.stage.alpha, record, [](Rgba8 c) { return std::to_string(c.a); });
}

std::vector<TestStep> test_steps(const FragmentRecord& record) {
    const MergerState& merger = record.merger;
    std::vector<TestStep> steps;
    const auto add = [&](bool enabled, std::string_view name, FragmentOutcome failure, std::string condition) {
        if (enabled && (steps.empty() || steps.back().passed))
            steps.push_back({name, std::move(condition), record.outcome != failure});
    };
    add(merger.alpha_test.enabled, "alpha", FragmentOutcome::FailedAlpha,
        condition_of(merger.alpha_test.function, fmt::format("alpha {}", record.color.a),
                     fmt::format("reference {}", merger.alpha_test.reference)));
    const StencilTest& stencil = merger.stencil;
    const std::string mask = stencil.compare_mask == 255 ? "" : fmt::format(" & {:#04x}", stencil.compare_mask);
    add(stencil.enabled, "stencil", FragmentOutcome::FailedStencil,
        condition_of(stencil.function, fmt::format("reference {}{}", stencil.reference, mask),
                     fmt::format("stored {}{}", record.before.stencil, mask)));
    add(merger.depth.enabled, "depth", FragmentOutcome::FailedDepth,
        condition_of(merger.depth.function, fmt::format("fragment {}", record.integer_depth),
                     fmt::format("stored {}", record.before.depth)));
    return steps;
}

bool writes_color(const MergerState& merger) { return merger.write_channel != std::array<bool, 4>{}; }

std::string blend_equation(const MergerState& merger) {
    if (!writes_color(merger)) return "colour is not written";
    if (merger.mode != MergerMode::Normal) return fmt::format("the {} mode", enum_name(merger.mode));
    std::string text = merger.blend ? blend_function_text(merger.rgb) : "logic operation " + enum_name(merger.logic_op);
    if (merger.blend && merger.alpha != merger.rgb) text += "; for alpha, " + blend_function_text(merger.alpha);
    std::string written;
    for (std::size_t channel = 0; channel < 4; ++channel)
        if (merger.write_channel[channel]) written += "rgba"[channel];
    return written.size() == 4 ? text : fmt::format("{}; writes only {}", text, written);
}

}  // namespace pica200
