#include "pica200/golden/explain/explain.h"

#include <random>

#include "pica200/golden/explain/equations.h"
#include "pica200/scene/render.h"
#include "support/catch.h"
#include "support/flat_painter.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

PixelExplanation explain_one(const Trace& trace, PixelPosition position, std::optional<Screen> screen = std::nullopt) {
    Gpu gpu;
    return explain_pixels(trace, gpu, {&position, 1}, screen).at(0);
}

/// What the fragments alone say of a pixel.
Rgba8 color_from_fragments(const PixelExplanation& explanation, Rgba8 background) {
    std::array<u32, 4> sum{};
    for (const ExplainedSample& sample : explanation.samples) {
        Rgba8 color = background;
        for (const auto& [record, pass, material] : sample.fragments)
            if (record.outcome == FragmentOutcome::Passed && writes_color(record.merger)) color = record.after.color;
        for (std::size_t channel = 0; channel < 4; ++channel) sum[channel] += color[channel];
    }
    const auto mean = [&](std::size_t channel) { return static_cast<u8>(sum[channel] / explanation.samples.size()); };
    return {mean(0), mean(1), mean(2), mean(3)};
}

TEST_CASE("For 1,000 random pixels across all presets, explain ends in the colour that render wrote", "[explain]") {
    const std::vector<std::string> presets = built_in_presets();
    const auto cache = std::make_shared<AssetCache>();
    std::mt19937 random(5);
    std::size_t covered = 0;
    Gpu gpu;
    for (std::size_t i = 0; i < presets.size(); ++i) {
        INFO(presets[i]);
        const Json options = Json::object({{"preset", presets[i]},
                                           {"size", "45x37"},
                                           {"background", "#204060"},
                                           {"antialias", names_of(Antialias{})[i % 3]},
                                           {"stereo", i % 4 == 3},
                                           {"camera", Json::object({{"zoom", 1.3}})}});
        const Scene scene = Scene::open("knot", options, cache);
        const Image rendered = render(scene);
        std::vector<PixelPosition> positions(1000 / presets.size() + 1);
        for (auto& [x, y] : positions) {
            x = static_cast<int>(random() % rendered.width);
            y = static_cast<int>(random() % rendered.height);
        }
        for (const PixelExplanation& explanation : explain_pixels(compile(scene), gpu, positions)) {
            const Rgba8 expected = rendered.at(explanation.position.x, explanation.position.y);
            INFO(describe_explanation(explanation));
            REQUIRE(explanation.color == expected);
            // The presets that keep notes in alpha leave it out of the picture.
            REQUIRE(bit_field(color_from_fragments(explanation, {0x20, 0x40, 0x60, 255}).word() ^ expected.word(), 0,
                              24) == 0);
            covered += explanation.samples[0].fragments.empty() ? 0 : 1;
        }
    }
    CHECK(covered > 300);
}

TEST_CASE("An explanation gives each stage's numbers, the rejecting test and the blend", "[explain]") {
    FlatPainter painter(16, 16);
    CombinerState combiners;
    combiners.stages[0].rgb = {CombinerOp::Modulate,
                               {CombinerSource::VertexColor, CombinerSource::Constant},
                               {RgbOperand::Rgb, RgbOperand::OneMinusRgb}};
    combiners.stages[0].constant = {0, 255, 0, 255};
    painter.set(combiners);
    painter.set(MergerState{.rgb = {BlendEquation::Add, BlendFactor::One, BlendFactor::One}});
    painter.label("glow", "lamp");
    painter.paint({0, 0}, {8, 8}, {200, 100, 50, 255}, 1);
    painter.label("wall");
    painter.paint({0, 0}, {16, 16}, {}, 0);
    const Trace trace = painter.finish();

    const PixelExplanation explanation = explain_one(trace, {1, 2});
    const std::string text = describe_explanation(explanation);
    for (const char* part : {R"(Fragment 1: pass "glow", material "lamp", draw 0, triangle 0: drawn)",
                             "rgb = vertex * (1 - constant) = (200, 100, 50) * (255, 0, 255) = (200, 0, 50)",
                             "source * one + stored * one; for alpha, source",
                             "source (200, 0, 50, 255) on stored (10, 20, 30, 255) = (210, 20, 80, 255)",
                             R"(Fragment 2: pass "wall", draw 1, triangle 0: rejected by the depth test)",
                             "fragment 0 > stored 16777215: fails", "Final colour: (210, 20, 80, 255)"})
        CHECK_THAT(text, has_text(part));
    const Json json = explanation_as_json(explanation);
    CHECK(json.at("color").dump() == "[210, 20, 80, 255]");
    CHECK(json.at("fragments").items().at(1).at("rejected_by").text() == "depth test");
    CHECK_THAT(error_from([&] { explain_one(trace, {16, 0}); }), has_text("no pixel 16,0 in a picture of 16x16"));
}

TEST_CASE("A pixel of a screen is followed back through its transfer, in the last frame that draws", "[explain]") {
    FlatPainter painter(480, 320);
    painter.paint({0, 0}, {480, 320}, {}, 0.25F);
    painter.end_frame();
    painter.paint({20, 300}, {21, 301}, {200, 0, 0, 255});
    painter.paint({21, 300}, {22, 301}, {100, 0, 0, 255});
    const Surface shown = painter.allocate_surface(240, 320, ColorFormat::Rgba8);
    painter.transfer(color_surface(painter.target()), shown, true);
    painter.show(Screen::Bottom, shown);
    painter.end_frame();
    painter.end_frame();

    // Columns 20 and 21 halve to 10, which is y = 229, and row 300 flips to x = 19.
    const PixelExplanation explanation = explain_one(painter.finish(), {19, 229}, Screen::Bottom);
    CHECK(explanation.color == Rgba8{150, 0, 0, 255});
    REQUIRE(explanation.samples.size() == 2);
    for (u32 sample = 0; sample < 2; ++sample) {
        REQUIRE(explanation.samples[sample].fragments.size() == 1);
        CHECK(explanation.samples[sample].fragments[0].record.draw == 1 + sample);
    }
}

TEST_CASE("A picture is explained by the draws of its own frame", "[explain]") {
    FlatPainter painter(240, 400);
    const Surface shown = painter.allocate_surface(240, 400, ColorFormat::Rgba8);
    for (int frame = 0; frame < 2; ++frame) {
        painter.paint({0, 0}, {240, 400}, {}, frame == 0 ? 0.25F : 0.5F);
        painter.transfer(color_surface(painter.target()), shown);
        painter.show(Screen::Top, shown);
        painter.end_frame();
    }
    const PixelExplanation explanation = explain_one(painter.finish(), {5, 50}, Screen::Top);
    REQUIRE(explanation.samples.at(0).fragments.size() == 1);
    CHECK(explanation.samples[0].fragments[0].record.draw == 1);
}

TEST_CASE("Screens that were drawn in one buffer are each explained by their own draws", "[explain]") {
    FlatPainter painter(240, 400);
    for (const Screen screen : {Screen::Top, Screen::Bottom}) {
        painter.clear_color(painter.target(), {});
        painter.paint({0, 0}, {240, 400}, {});
        const Surface shown = painter.allocate_surface(240, 400, ColorFormat::Rgba8);
        painter.transfer(color_surface(painter.target()), shown);
        painter.show(screen, shown);
    }
    const Trace trace = painter.finish();
    for (const Screen screen : {Screen::Top, Screen::Bottom}) {
        const PixelExplanation explanation = explain_one(trace, {5, 50}, screen);
        REQUIRE(explanation.samples.at(0).fragments.size() == 1);
        CHECK(explanation.samples[0].fragments[0].record.draw == (screen == Screen::Top ? 0 : 1));
    }
}

}  // namespace
}  // namespace pica200::test
