#include <fmt/core.h>

#include "pica200/golden/compare.h"
#include "pica200/golden/explain/equations.h"
#include "pica200/golden/explain/explain.h"

namespace pica200 {
namespace {

std::string describe_vector(const std::array<float, 3>& v) {
    return fmt::format("({:.4f}, {:.4f}, {:.4f})", v[0], v[1], v[2]);
}

bool passes_on(const CombinerStage& stage) {
    const auto is_plain = [](const auto& half) {
        return half.op == CombinerOp::Replace && half.sources[0] == CombinerSource::Previous &&
               static_cast<u32>(half.operands[0]) == 0 && half.scale == CombinerScale::One && !half.update_buffer;
    };
    return is_plain(stage.rgb) && is_plain(stage.alpha);
}

class FragmentText {
public:
    FragmentText(const ExplainedFragment& fragment, std::size_t number) : record_(fragment.record) {
        text_ = fmt::format("\nFragment {}: ", number);
        if (!fragment.pass.empty()) text_ += fmt::format("pass \"{}\", ", fragment.pass);
        if (!fragment.material.empty()) text_ += fmt::format("material \"{}\", ", fragment.material);
        if (record_.frame != 0) text_ += fmt::format("frame {}, ", record_.frame);
        text_ += fmt::format(
            "draw {}, triangle {}: {}\n", record_.draw, record_.triangle,
            record_.outcome == FragmentOutcome::Passed ? "drawn" : "rejected by the " + enum_name(record_.outcome));
        row("vertex", fmt::format("{}, at depth {:.6f}", describe_color(record_.vertex_color), record_.depth));
        add_texels();
        if (record_.lighting) add_lighting(*record_.lighting);
        add_stages();
        add_merging();
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    void row(std::string_view label, std::string_view content) { text_ += fmt::format("  {:<13}{}\n", label, content); }

    void add_texels() {
        for (std::size_t unit = 0; unit < record_.texels.size(); ++unit) {
            if (!record_.texels[unit]) continue;
            const auto& [at, level, color] = *record_.texels[unit];
            row(fmt::format("texture{}", unit), fmt::format("{} at ({:.4f}, {:.4f}){}", describe_color(color), at[0],
                                                            at[1], level ? fmt::format(", level {:.2f}", *level) : ""));
        }
    }

    void add_lighting(const LightingRecord& lighting) {
        row("lighting",
            fmt::format("normal {}, view {}", describe_vector(lighting.normal), describe_vector(lighting.view)));
        for (const LightRecord& light : lighting.lights) {
            row(fmt::format("  light {}", light.light), fmt::format("L.N = {:.4f}", light.light_dot_normal));
            for (const TableLookupRecord& lookup : light.lookups)
                row("", fmt::format("{}({} = {:.4f}) = {:.4f}, from entry {}", lookup.table, lookup.input,
                                    lookup.input_value, lookup.result, lookup.entry));
            row("", fmt::format("adds {} to primary, {} to secondary", describe_vector(light.primary),
                                describe_vector(light.secondary)));
        }
        row("primary", describe_color(lighting.primary));
        row("secondary", describe_color(lighting.secondary));
    }

    void add_stages() {
        for (std::size_t number = 0; number < record_.stages.size(); ++number) {
            const StageRecord& stage = record_.stages[number];
            std::size_t end = number;
            while (end < kStageCount && passes_on(record_.stages[end].stage)) ++end;
            const std::string label =
                end > number + 1 ? fmt::format("stages {}-{}", number, end - 1) : fmt::format("stage {}", number);
            if (end > number) {
                row(label, "previous = " + describe_color(stage.result));
                number = end - 1;
                continue;
            }
            row(label, "rgb = " + rgb_equation(stage));
            row("", "alpha = " + alpha_equation(stage));
        }
        if (record_.fog_mode != FogMode::Off)
            row(enum_name(record_.fog_mode), "gives " + describe_color(record_.color));
    }

    void add_merging() {
        const auto& [before, after] = std::tie(record_.before, record_.after);
        for (const TestStep& step : test_steps(record_))
            row(fmt::format("{} test", step.name),
                fmt::format("{}: {}", step.condition, step.passed ? "passes" : "fails"));
        if (record_.outcome == FragmentOutcome::Passed) row("blend", blend_equation(record_.merger));
        if (record_.outcome == FragmentOutcome::Passed && writes_color(record_.merger)) {
            row("", fmt::format("source {} on stored {} = {}", describe_color(record_.color),
                                describe_color(before.color), describe_color(after.color)));
        }
        if (after.depth != before.depth) row("depth", fmt::format("{} becomes {}", before.depth, after.depth));
        if (after.stencil != before.stencil)
            row("stencil", fmt::format("{} becomes {}", before.stencil, after.stencil));
    }

    const FragmentRecord& record_;
    std::string text_;
};

}  // namespace

std::string describe_explanation(const PixelExplanation& explanation) {
    const auto& [position, samples, premultiplied, color] = explanation;
    std::string text =
        fmt::format("Pixel {},{}. Colours run from 0 to 255, which stands for 1.\n", position.x, position.y);
    if (samples.empty()) text += "\nThe chip did not draw this picture: no display transfer leads to it.\n";
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto& [pixel, fragments] = samples[i];
        if (samples.size() > 1) text += fmt::format("\n== Sample {} of {} ==\n", i + 1, samples.size());
        if (fragments.empty()) text += "\nNo triangle covers it, so it keeps what the buffer was cleared to.\n";
        for (std::size_t number = 0; number < fragments.size(); ++number)
            text += FragmentText(fragments[number], number + 1).text();
    }
    text += '\n';
    if (samples.size() > 1) text += "The display transfer averages the samples.\n";
    if (premultiplied && color.a != 0 && color.a != 255)
        text += "The picture stores the colour divided by its alpha.\n";
    return text + fmt::format("Final colour: {}\n", describe_color(color));
}

}  // namespace pica200
