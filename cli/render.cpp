#include "pica200/scene/render.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/base/shell.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/cli/options/numbered_files.h"
#include "pica200/cli/options/scene_options.h"
#include "pica200/cli/options/sequence_options.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/pica/trace/listing.h"

namespace pica200::cli {
namespace {

constexpr std::string_view kUsualOutput = "render.png";

/// The largest target is also too large for a bank of VRAM.
bool is_about_vram(const Diagnostic& diagnostic) {
    return diagnostic.rule.ends_with("-outside-vram") || diagnostic.rule == "largest-target-rows";
}

class RenderCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "render",
            "Draw a model or a scene with the simulated chip",
            {"render Knight.glb --preset cel-hull -o knight.png",
             "render mascot --set recolor=1 --set tint=40a0ff --ground -o blue.png",
             "render Fox.glb --clip Run --animate -o run.png", "render Fox.glb --turntable -o frames/####.png",
             "render battle.json --frames 12 --sheet sheet.png", "render battle.json --time 1.5 --trace frame.ctf"}};
    }

    void declare(Options& options) override {
        declare_source(options, source_);
        options.group("Outputs");
        options.text("-o,--output", "FILE.png", fmt::format("The picture; {} if no output is named", kUsualOutput),
                     output_);
        options.text("--trace", "FILE.ctf", "Save all that a console would be given, for `pica200 replay`", trace_);
        buffers_.declare(options);
        declare_stop_options(options, replay_);
        options.flag("--counters", "Print how much the chip did, and the memory that it used", prints_counters_);
        scene_.declare(options);
        sequence_.declare(options);
        scene_.declare_timing(options);
        declare_speed_options(options, gpu_options_);
    }

    Exit run() override {
        if (output_.empty() && trace_.empty() && !buffers_.any() && !sequence_.has_sheet()) output_ = kUsualOutput;
        if (sequence_.is_wanted() && (!trace_.empty() || buffers_.any() || prints_counters_)) {
            throw Error({.cause = "a trace, depth, stencil and counters belong to one frame",
                         .remedy = "choose it with --time"});
        }
        if (lower_extension(source_) == ".ctf")
            throw Error({.file = source_,
                         .cause = "this is a trace",
                         .remedy = "run it with pica200 replay " + shell_path(source_)});
        if (lower_extension(output_) != ".apng") require_png_name(output_);
        sequence_.note_idle_options(scene_.json());
        if (is_numbered(output_) && !sequence_.is_wanted())
            print_note("note: # stands for a frame's number only with --animate, --turntable or --frames");
        OutputFiles outputs;
        std::vector<Diagnostic> diagnostics =
            sequence_.is_wanted() ? sequence_.render_into(outputs, output_, open_scene(outputs), gpu_options_, replay_)
                                  : render_still(outputs);
        if (std::erase_if(diagnostics, is_about_vram) > 0)
            print_note(
                "note: a console's VRAM has no room for the buffers of this picture, so they are in main memory");
        const Exit exit = report_diagnostics(diagnostics, source_.empty() ? "mascot" : source_);
        outputs.commit();
        if (sequence_.is_wanted() && is_numbered(output_)) note_stale_frames(output_, outputs);
        if (output_ == kUsualOutput) print_note(fmt::format("wrote {}", kUsualOutput));
        return exit;
    }

private:
    Scene open_scene(OutputFiles& outputs) const {
        Scene scene = scene_.open(source_);
        for (const Path& file : scene.files()) outputs.protect(file);
        return scene;
    }

    /// The scene ends here, which frees its full-size images before the chip decodes its own.
    CompiledFrame compile_still(OutputFiles& outputs) const {
        const Scene scene = open_scene(outputs);
        print_notes_on(scene);
        scene_.note_ineffective_settings(source_, scene);
        return compile_frame(scene, scene.time());
    }

    std::vector<Diagnostic> render_still(OutputFiles& outputs) const {
        const auto [trace, memory, target, distance] = compile_still(outputs);
        Gpu gpu(gpu_options_);
        gpu.replay(trace, replay_);
        require_stop_reached(gpu, replay_);
        if (!output_.empty()) outputs.add(output_, encode_png(read_picture(gpu, trace.annotations)));
        if (!trace_.empty()) outputs.add(trace_, encode_citrace(trace));
        buffers_.add_to(outputs, gpu, trace.annotations);
        if (prints_counters_) {
            print_note(describe_counters(gpu.counters()));
            print_note(fmt::format("KiB: {} of buffers, {} of textures, {} of geometry", memory.targets >> 10,
                                   memory.textures >> 10, memory.geometry >> 10));
        }
        return gpu.diagnostics();
    }

    std::string source_;
    SceneOptions scene_;
    SequenceOptions sequence_;
    ReplayOptions replay_;
    GpuOptions gpu_options_;
    Path output_;
    Path trace_;
    BufferImages buffers_;
    bool prints_counters_ = false;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace pica200::cli
