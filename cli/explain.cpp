#include "pica200/golden/explain/explain.h"

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/base/image_file.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/cli/options/scene_options.h"
#include "pica200/cli/options/trace_input.h"
#include "pica200/scene/compile.h"

namespace pica200::cli {
namespace {

class ExplainCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"explain",
                "Show how one pixel got its colour, fragment by fragment",
                {"explain Knight.glb --preset cel-hull --pixel 200,120",
                 "explain battle.json --time 1.5 --pixel 80,64 --json",
                 "explain game.ctf --frame 2 --screen bottom --pixel 10,200"}};
    }

    void declare(Options& options) override {
        options.text("SOURCE", "", "What render or replay takes: a model, a scene (.json) or a trace (.ctf)", source_);
        options
            .add("--pixel", "X,Y", "Counted from 0,0 at the top left of the picture",
                 [this](const std::string& value) {
                     const auto parts = split_value(value, ',', "X,Y");
                     position_.x = static_cast<int>(parse_unsigned(parts[0], 0, kMaxImageSide));
                     position_.y = static_cast<int>(parse_unsigned(parts[1], 0, kMaxImageSide));
                 })
            .required();
        options.flag("--json", "Print JSON", prints_json_);
        declare_stop_options(options, replay_);
        options.group("Traces");
        input_.declare(options);
        scene_.declare(options);
        declare_speed_options(options, gpu_options_);
    }

    Exit run() override {
        if (input_.any() && !source_.empty() &&
            (is_scene_file(source_) || is_model_file(source_) || is_built_in_model(source_))) {
            throw Error({.file = source_,
                         .cause = "--frame, --list and --load are for traces",
                         .remedy = "choose a moment of a model or a scene with --time"});
        }
        const bool is_trace = input_.any() || lower_extension(source_) == ".ctf";
        const std::optional<Screen> screen = is_trace ? screen_of_trace() : std::nullopt;
        const Trace trace = is_trace ? input_.read(source_) : compile_scene();
        const std::string name = is_trace ? input_.name(source_) : source_.empty() ? "mascot" : source_;
        Gpu gpu(gpu_options_);
        const PixelExplanation explanation = naming_file(name, [&] {
            // Without annotations, a first pass finds the pixel's buffer.
            ReplayOptions replay = replay_;
            ReplayProgress progress(trace, replay, screen || trace.annotations.pictures.empty() ? 2 : 1);
            return explain_pixels(trace, gpu, {&position_, 1}, screen, replay)[0];
        });
        require_stop_reached(gpu, replay_);
        print_result(prints_json_ ? explanation_as_json(explanation).dump(2) : describe_explanation(explanation));
        return report_diagnostics(gpu.diagnostics(), name);
    }

private:
    [[nodiscard]] Trace compile_scene() const {
        const Scene scene = scene_.open(source_);
        print_notes_on(scene);
        return compile(scene);
    }

    /// Of the options for scenes, only --screen means something for a trace.
    [[nodiscard]] std::optional<Screen> screen_of_trace() const {
        if (scene_.json().is_null()) return std::nullopt;
        for (const auto& [key, value] : scene_.json().members()) {
            if (key != "screen")
                throw Error({.file = source_,
                             .cause = "a trace is fixed, so its " + key + " cannot be changed",
                             .remedy = "leave out that option"});
        }
        return scene_.json().at("screen").choice<Screen>("screen");
    }

    std::string source_;
    PixelPosition position_;
    bool prints_json_ = false;
    TraceInput input_;
    SceneOptions scene_;
    ReplayOptions replay_;
    GpuOptions gpu_options_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace pica200::cli
