#include "pica200/scene/preset/pass/merger_rule.h"

namespace pica200 {
namespace {

constexpr float kAllBits = 255;

void read_alpha_test(MergerRule& rule, const Json& json, PassReader& reader) {
    json.allow_keys({"test", "reference"});
    rule.hardware.alpha_test = {.enabled = true, .function = json.at("test").choice<Compare>("test")};
    rule.alpha_reference = reader.constant(json, "reference", Shape::Number, 0);
}

void read_stencil(MergerRule& rule, const Json& json, PassReader& reader) {
    json.allow_keys({"test", "reference", "mask", "write_mask", "fail", "depth_fail", "pass"});
    rule.hardware.stencil = {.enabled = true,
                             .function = PassReader::choice(json, "test", Compare::Always),
                             .on_fail = PassReader::choice(json, "fail", StencilOp::Keep),
                             .on_depth_fail = PassReader::choice(json, "depth_fail", StencilOp::Keep),
                             .on_pass = PassReader::choice(json, "pass", StencilOp::Keep)};
    rule.stencil_reference = reader.constant(json, "reference", Shape::Number, 0);
    rule.stencil_compare_mask = reader.constant(json, "mask", Shape::Number, kAllBits);
    rule.stencil_write_mask = reader.constant(json, "write_mask", Shape::Number, kAllBits);
}

void read_depth(MergerRule& rule, const Json& json, PassReader& reader) {
    json.allow_keys({"test", "write", "push"});
    DepthTest& depth = rule.hardware.depth;
    depth.function = PassReader::choice(json, "test", depth.function);
    depth.write = PassReader::flag(json, "write", depth.write);
    rule.depth_push = reader.constant(json, "push", Shape::Number, 0);
}

BlendFunction read_blend_function(const Json& json) {
    json.allow_keys({"equation", "source", "destination"});
    return {PassReader::choice(json, "equation", BlendEquation::Add),
            PassReader::choice(json, "source", BlendFactor::One),
            PassReader::choice(json, "destination", BlendFactor::Zero)};
}

void read_named_blend(MergerState& state, const Json& json) {
    using enum BlendFactor;
    constexpr std::array<std::string_view, 3> kNames{"alpha", "add", "multiply"};
    constexpr std::array<std::array<BlendFactor, 4>, 3> kFactors{
        {{SourceAlpha, OneMinusSourceAlpha, One, OneMinusSourceAlpha},
         {One, One, One, One},
         {DestinationColor, Zero, Zero, One}}};
    const auto& factors = kFactors[json.choice(kNames, "blend mode")];
    state.rgb = {BlendEquation::Add, factors[0], factors[1]};
    state.alpha = {BlendEquation::Add, factors[2], factors[3]};
}

void read_blend(MergerRule& rule, const Json& json, PassReader& reader) {
    if (!json.is_object()) {
        read_named_blend(rule.hardware, json);
    } else if (const Json* logic = json.find("logic")) {
        json.allow_keys({"logic"});
        rule.hardware.blend = false;
        rule.hardware.logic_op = logic->choice<LogicOp>("logic operation");
    } else {
        json.allow_keys({"rgb", "alpha", "color", "logic"});
        const Json* alpha = json.find("alpha");
        rule.hardware.rgb = read_blend_function(json.at("rgb"));
        rule.hardware.alpha = alpha != nullptr ? read_blend_function(*alpha) : rule.hardware.rgb;
        rule.blend_color = reader.constant(json, "color", Shape::Quad, 0);
    }
}

std::array<bool, 4> read_channels(const Json& json) {
    std::array<bool, 4> written{};
    if (same_name(json.text(), "none")) return written;
    for (const char letter : json.text()) {
        const std::size_t channel = std::string_view("rgbaRGBA").find(letter);
        if (channel == std::string_view::npos)
            json.fail("these are not channels", R"(write some of "rgba", or "none")");
        written[channel % 4] = true;
    }
    return written;
}

}  // namespace

MergerState MergerRule::operator()(Numbers numbers) const {
    const auto byte = [&](const Formula& formula) { return to_color(formula(numbers) / kAllBits).r; };
    MergerState state = hardware;
    state.alpha_test.reference = to_color(alpha_reference(numbers)).r;
    state.stencil.reference = byte(stencil_reference);
    state.stencil.compare_mask = byte(stencil_compare_mask);
    state.stencil.write_mask = byte(stencil_write_mask);
    state.blend_color = to_color(blend_color(numbers));
    return state;
}

MergerRule read_merger(const Json& pass, PassReader& reader, bool on_quad) {
    MergerRule rule;
    if (on_quad) rule.hardware.depth = {.function = Compare::Always, .write = false};
    if (const Json* test = PassReader::enabled(pass, "alpha_test")) read_alpha_test(rule, *test, reader);
    if (const Json* stencil = PassReader::enabled(pass, "stencil")) read_stencil(rule, *stencil, reader);
    if (const Json* depth = pass.find("depth")) read_depth(rule, *depth, reader);
    if (const Json* blend = PassReader::enabled(pass, "blend")) read_blend(rule, *blend, reader);
    if (const Json* write = pass.find("write")) rule.hardware.write_channel = read_channels(*write);
    rule.hardware.depth.enabled = rule.hardware.depth.function != Compare::Always;
    return rule;
}

}  // namespace pica200
