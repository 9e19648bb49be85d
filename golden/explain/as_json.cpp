#include "pica200/golden/compare.h"
#include "pica200/golden/explain/equations.h"
#include "pica200/golden/explain/explain.h"

namespace pica200 {
namespace {

Json vector_as_json(const std::array<float, 3>& v) { return Json::array({v[0], v[1], v[2]}); }

Json stored_as_json(const StoredPixel& pixel, const MergerState& merger) {
    return Json::object({{"color", writes_color(merger) ? color_as_json(pixel.color) : Json()},
                         {"depth", pixel.depth},
                         {"stencil", pixel.stencil}});
}

Json texels_as_json(const FragmentRecord& record) {
    Json texels = Json::array();
    for (std::size_t unit = 0; unit < record.texels.size(); ++unit) {
        if (!record.texels[unit]) continue;
        const auto& [at, level, color] = *record.texels[unit];
        texels.push_back(Json::object({{"unit", unit},
                                       {"coordinates", vector_as_json(at)},
                                       {"level_of_detail", level ? Json(*level) : Json()},
                                       {"color", color_as_json(color)}}));
    }
    return texels;
}

Json lighting_as_json(const LightingRecord& lighting) {
    Json lights = Json::array();
    for (const LightRecord& light : lighting.lights) {
        Json tables = Json::array();
        for (const auto& [table, input, value, entry, result] : light.lookups)
            tables.push_back(Json::object(
                {{"table", table}, {"input", input}, {"input_value", value}, {"entry", entry}, {"result", result}}));
        lights.push_back(Json::object({{"light", light.light},
                                       {"light_dot_normal", light.light_dot_normal},
                                       {"tables", tables},
                                       {"primary", vector_as_json(light.primary)},
                                       {"secondary", vector_as_json(light.secondary)}}));
    }
    return Json::object({{"normal", vector_as_json(lighting.normal)},
                         {"view", vector_as_json(lighting.view)},
                         {"lights", lights},
                         {"primary", color_as_json(lighting.primary)},
                         {"secondary", color_as_json(lighting.secondary)}});
}

Json stages_as_json(const FragmentRecord& record) {
    Json stages = Json::array();
    for (const StageRecord& stage : record.stages) {
        Json inputs = Json::array();
        for (const Rgba8 input : stage.inputs) inputs.push_back(color_as_json(input));
        stages.push_back(Json::object({{"rgb", rgb_equation(stage)},
                                       {"alpha", alpha_equation(stage)},
                                       {"inputs", inputs},
                                       {"result", color_as_json(stage.result)}}));
    }
    return stages;
}

Json fragment_as_json(const ExplainedFragment& fragment, std::size_t sample) {
    const FragmentRecord& record = fragment.record;
    const bool passed = record.outcome == FragmentOutcome::Passed;
    Json tests = Json::array();
    for (const TestStep& step : test_steps(record))
        tests.push_back(Json::object({{"test", step.name}, {"condition", step.condition}, {"passed", step.passed}}));
    return Json::object({{"sample", sample},
                         {"frame", record.frame},
                         {"pass", fragment.pass},
                         {"material", fragment.material},
                         {"draw", record.draw},
                         {"triangle", record.triangle},
                         {"depth", record.integer_depth},
                         {"vertex_color", color_as_json(record.vertex_color)},
                         {"texels", texels_as_json(record)},
                         {"lighting", record.lighting ? lighting_as_json(*record.lighting) : Json()},
                         {"stages", stages_as_json(record)},
                         {"fog", enum_name(record.fog_mode)},
                         {"source", color_as_json(record.color)},
                         {"tests", tests},
                         {"rejected_by", passed ? Json() : Json(enum_name(record.outcome))},
                         {"blend", passed ? Json(blend_equation(record.merger)) : Json()},
                         {"before", stored_as_json(record.before, record.merger)},
                         {"after", stored_as_json(record.after, record.merger)}});
}

}  // namespace

Json explanation_as_json(const PixelExplanation& explanation) {
    Json fragments = Json::array();
    for (std::size_t sample = 0; sample < explanation.samples.size(); ++sample) {
        for (const ExplainedFragment& fragment : explanation.samples[sample].fragments)
            fragments.push_back(fragment_as_json(fragment, sample));
    }
    return Json::object({{"version", 1},
                         {"pixel", Json::array({explanation.position.x, explanation.position.y})},
                         {"samples", explanation.samples.size()},
                         {"fragments", fragments},
                         {"color", color_as_json(explanation.color)}});
}

}  // namespace pica200
