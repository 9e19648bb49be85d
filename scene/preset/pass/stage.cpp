#include "pica200/scene/preset/pass/stage.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200 {
namespace {

using FormulaKind = Formula::Kind;

constexpr u8 kAlphaChannel = 3;
constexpr std::size_t kStagesThatSave = 4;

struct StageFunction {
    std::string_view name;
    CombinerOp op;
};

constexpr std::array<StageFunction, 7> kStageFunctions{{{"lerp", CombinerOp::Interpolate},
                                                        {"mad", CombinerOp::MultiplyAdd},
                                                        {"addmul", CombinerOp::AddMultiply},
                                                        {"sub", CombinerOp::Subtract},
                                                        {"add_signed", CombinerOp::AddSigned},
                                                        {"dot3", CombinerOp::Dot3Rgb},
                                                        {"dot3_rgba", CombinerOp::Dot3Rgba}}};

/// One half of a stage, before its constants have a place.
struct Equation {
    CombinerOp op = CombinerOp::Replace;
    std::vector<Formula> inputs;
    CombinerScale scale = CombinerScale::One;
};

bool is_inverted_source(const Formula& formula) {
    return formula.kind == FormulaKind::Subtract && formula.operands[0].is(1) &&
           formula.operands[1].kind == FormulaKind::Source;
}

bool is_stage_input(const Formula& formula) {
    return formula.kind == FormulaKind::Source || formula.is_constant() || is_inverted_source(formula);
}

Equation call_equation(const Formula& call, const Json& place) {
    const auto names = names_in(kStageFunctions);
    const auto position = find_name(names, call.function);
    if (!position)
        place.fail(fmt::format("unknown function \"{}\"", call.function), list_choices(names, call.function));
    const CombinerOp op = kStageFunctions[*position].op;
    if (call.operands.size() != input_count(op)) {
        place.fail(fmt::format("{} takes {} inputs, not {}", call.function, input_count(op), call.operands.size()),
                   "add or remove inputs");
    }
    return {op, call.operands};
}

Equation operator_equation(const Formula& formula) {
    const auto& sides = formula.operands;
    if (formula.kind == FormulaKind::Subtract) return {CombinerOp::Subtract, sides};
    const bool is_sum = formula.kind == FormulaKind::Add;
    for (std::size_t side = 0; side < 2; ++side) {
        const Formula& inner = sides[side];
        if (is_stage_input(inner) || inner.kind != (is_sum ? FormulaKind::Multiply : FormulaKind::Add)) continue;
        return {is_sum ? CombinerOp::MultiplyAdd : CombinerOp::AddMultiply,
                {inner.operands[0], inner.operands[1], sides[1 - side]}};
    }
    return {is_sum ? CombinerOp::Add : CombinerOp::Modulate, sides};
}

Equation unscaled_equation(const Formula& formula, const Json& place) {
    if (is_stage_input(formula)) return {CombinerOp::Replace, {formula}};
    Equation equation = formula.kind == FormulaKind::Call ? call_equation(formula, place) : operator_equation(formula);
    if (!std::ranges::all_of(equation.inputs, is_stage_input)) {
        place.fail(place.dump() + " is more than one hardware operation",
                   "split it into stages; each is a, a * b, a + b, a - b, a * b + c, (a + b) * c, lerp(a, b, t), "
                   "add_signed(a, b) or dot3(a, b), perhaps times 2 or 4");
    }
    return equation;
}

Equation read_equation(const Json& json, Symbols& symbols) {
    const Formula formula = read_formula(json, symbols);
    const bool may_scale = formula.kind == FormulaKind::Multiply && !formula.is_constant();
    for (std::size_t side = 0; may_scale && side < 2; ++side) {
        const Formula& factor = formula.operands[side];
        if (!factor.is(2) && !factor.is(4)) continue;
        Equation equation = unscaled_equation(formula.operands[1 - side], json);
        equation.scale = factor.is(2) ? CombinerScale::Two : CombinerScale::Four;
        return equation;
    }
    return unscaled_equation(formula, json);
}

constexpr u8 kAllColors = 4;

/// Which channel of a source an input reads.
struct Pick {
    CombinerSource source = CombinerSource::Constant;
    u8 channel = kAllColors;
    bool inverted = false;
};

RgbOperand operand_of(const Pick& pick, RgbOperand /*tag*/) {
    constexpr std::array kByChannel{RgbOperand::Red, RgbOperand::Green, RgbOperand::Blue, RgbOperand::Alpha,
                                    RgbOperand::Rgb};
    const RgbOperand plain = kByChannel[pick.channel];
    return static_cast<RgbOperand>(static_cast<u8>(plain) + (pick.inverted ? 1 : 0));
}

AlphaOperand operand_of(const Pick& pick, AlphaOperand /*tag*/) {
    constexpr std::array kByChannel{AlphaOperand::Red, AlphaOperand::Green, AlphaOperand::Blue, AlphaOperand::Alpha};
    const AlphaOperand plain = kByChannel[std::min(pick.channel, kAlphaChannel)];
    return static_cast<AlphaOperand>(static_cast<u8>(plain) + (pick.inverted ? 1 : 0));
}

/// Gives a constant its channels of the stage's one constant colour: a colour takes three, a number any one.
std::optional<Pick> place_constant(Stage& stage, const Formula& value, bool in_alpha) {
    const auto fits = [&](u8 channel) { return stage.constant[channel].value_or(value) == value; };
    if (value.shape != Shape::Number && !in_alpha) {
        if (!fits(0) || !fits(1) || !fits(2)) return std::nullopt;
        std::fill_n(stage.constant.begin(), 3, value);
        return Pick{};
    }
    for (const u8 channel : std::array<u8, 4>{kAlphaChannel, 0, 1, 2}) {
        if (!fits(channel) || (value.shape != Shape::Number && channel != kAlphaChannel)) continue;
        stage.constant[channel] = value;
        return Pick{.channel = channel};
    }
    return std::nullopt;
}

std::optional<Pick> place_input(Stage& stage, const Formula& input, bool in_alpha) {
    if (input.is_constant()) return place_constant(stage, input, in_alpha);
    const bool inverted = is_inverted_source(input);
    const Formula& source = inverted ? input.operands[1] : input;
    return Pick{source.source, source.channel.value_or(kAllColors), inverted};
}

template <class Operand>
bool set_half(Stage& stage, CombinerHalf<Operand>& half, const Equation& equation) {
    half.op = equation.op;
    half.scale = equation.scale;
    for (std::size_t i = 0; i < equation.inputs.size(); ++i) {
        const auto pick = place_input(stage, equation.inputs[i], std::is_same_v<Operand, AlphaOperand>);
        if (!pick) return false;
        half.sources[i] = pick->source;
        half.operands[i] = operand_of(*pick, Operand{});
    }
    return true;
}

[[noreturn]] void refuse_constants(const Json& place) {
    place.fail("the stage needs more constants than the hardware's one RGBA colour",
               "use one colour and one number, or four numbers, in a stage; move the rest to another stage");
}

Equation read_half(const Json& json, std::size_t index, Symbols& symbols) {
    Equation equation = read_equation(json, symbols);
    for (const Formula& input : equation.inputs) {
        if (input.shape == Shape::Pair) json.fail("a stage cannot use a pair", "pick one number with .x or .y");
        const Formula& source = is_inverted_source(input) ? input.operands[1] : input;
        if (index == 0 && source.kind == FormulaKind::Source && source.source == CombinerSource::Previous) {
            json.fail("the first stage has no previous result", "read a texture, vertex, primary or secondary");
        }
    }
    return equation;
}

std::string text_of_half(const Json& json) { return json.is_text() ? json.text() : json.dump(); }

bool try_alpha(Stage& stage, const Json& json, std::size_t index, Symbols& symbols) {
    const Equation equation = read_half(json, index, symbols);
    if (equation.op == CombinerOp::Dot3Rgb || equation.op == CombinerOp::Dot3Rgba) {
        json.fail("the alpha half has no dot3", "write dot3_rgba(a, b) as the stage's \"rgb\"");
    }
    Stage with_alpha = stage;
    with_alpha.alpha_text = text_of_half(json);
    if (!set_half(with_alpha, with_alpha.hardware.alpha, equation)) return false;
    stage = std::move(with_alpha);
    return true;
}

Stage read_stage(const Json& json, std::size_t index, Symbols& symbols) {
    json.allow_keys({"rgb", "alpha", "save"});
    Stage stage;
    if (const Json* rgb = json.find("rgb")) {
        stage.rgb_text = text_of_half(*rgb);
        if (!set_half(stage, stage.hardware.rgb, read_half(*rgb, index, symbols))) refuse_constants(*rgb);
    }
    if (const Json* alpha = json.find("alpha"); alpha != nullptr && !try_alpha(stage, *alpha, index, symbols)) {
        refuse_constants(*alpha);
    }
    if (const Json* save = json.find("save")) {
        if (index >= kStagesThatSave) save->fail("only stages 0 to 3 can write the buffer", "save in an earlier stage");
        constexpr std::array<std::string_view, 3> kHalves{"rgb", "alpha", "both"};
        const std::size_t halves = save->choice(kHalves, "half");
        stage.hardware.rgb.update_buffer = halves != 1;
        stage.hardware.alpha.update_buffer = halves != 0;
    }
    return stage;
}

void add_final_alpha(std::vector<Stage>& stages, const Json& json, Symbols& symbols) {
    const bool last_is_free = stages.back().alpha_text.empty() && stages.back().hardware.rgb.op != CombinerOp::Dot3Rgba;
    if (last_is_free && try_alpha(stages.back(), json, stages.size() - 1, symbols)) return;
    stages.emplace_back();
    if (!try_alpha(stages.back(), json, stages.size() - 1, symbols)) refuse_constants(json);
}

}  // namespace

CombinerStage Stage::operator()(Numbers numbers) const {
    glm::vec4 value(1);
    for (int channel = 0; channel < 4; ++channel) {
        if (const auto& formula = constant[static_cast<std::size_t>(channel)])
            value[channel] = (*formula)(numbers)[channel];
    }
    CombinerStage result = hardware;
    result.constant = to_color(value);
    return result;
}

void add_stage_inputs(Symbols& symbols) {
    for (const CombinerSource source :
         {CombinerSource::VertexColor, CombinerSource::Buffer, CombinerSource::Previous}) {
        symbols.add({.name = enum_name(source), .shape = Shape::Quad, .source = source});
    }
}

std::vector<Stage> read_stages(const Json& stages, const Json* final_alpha, Symbols& symbols) {
    const auto check_budget = [&](std::size_t count, std::string_view note) {
        if (count <= kStageCount) return;
        stages.fail(
            fmt::format("the pass needs {} stages{}, and the hardware has {}", count, note, kStageCount),
            "drop a term, or add it in a second pass with \"depth\": {\"test\": \"equal\"} and \"blend\": \"add\"");
    };
    check_budget(stages.items().size(), "");
    std::vector<Stage> result;
    for (const Json& stage : stages.items(1, kStageCount)) result.push_back(read_stage(stage, result.size(), symbols));
    if (final_alpha != nullptr) add_final_alpha(result, *final_alpha, symbols);
    check_budget(result.size(), " with its final_alpha");
    return result;
}

}  // namespace pica200
