#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/cli/options/numbered_files.h"
#include "pica200/cli/options/trace_input.h"
#include "pica200/pica/trace/listing.h"
#include "pica200/pica/trace/picture.h"

namespace pica200::cli {
namespace {

constexpr u32 kMaxSavedFrames = 10000;

class ReplayCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "replay",
            "Run a trace or a raw command list, and say what a console would refuse",
            {"replay game.ctf -o screen.png", "replay game.ctf --frames frames --screen bottom",
             "replay game.ctf --stop-after-draw 12 -o so-far.png", "replay game.ctf --dump 0x18000000:384000:color.bin",
             "replay --list commands.bin --load 0x20000000:linear.bin -o out.png"}};
    }

    void declare(Options& options) override {
        options.text("TRACE", "", "A CiTrace file (.ctf)", file_);
        input_.declare(options);
        declare_stop_options(options, replay_);

        options.group("Outputs");
        options.text("-o,--output", "FILE.png", "Save the picture", output_);
        options.text("--frames", "FOLDER", "Save the picture of each frame, as 0000.png and so on", frames_);
        options.choice("--screen", "Take pictures, depth and stencil from this screen", names_of(Screen{}),
                       [this](std::size_t position) { screen_ = static_cast<Screen>(position); });
        buffers_.declare(options);
        options
            .add("--dump", "ADDR:SIZE:FILE", "Save raw memory afterwards; may be repeated",
                 [this](const std::string& value) {
                     const auto parts = split_value(value, ':', "ADDR:SIZE:FILE");
                     dumps_.push_back(
                         {parse_unsigned(parts[0]), parse_unsigned(parts[1], 1), parts[2], "--dump " + value});
                 })
            .repeated();
        options.flag("--counters", "Print how much the chip did", prints_counters_);
        declare_speed_options(options, gpu_options_);
    }

    Exit run() override {
        require_png_name(output_);
        const Trace trace = input_.read(file_);
        const std::string name = input_.name(file_);
        note_idle_options();
        OutputFiles outputs;
        input_.protect(outputs, file_);
        Gpu gpu(gpu_options_);
        try {
            naming_file(name, [&] { replay_into(outputs, gpu, trace); });
        } catch (const Error&) {
            report_diagnostics(gpu.diagnostics(), name);  // they often explain the error
            throw;
        }
        const Exit exit = report_diagnostics(gpu.diagnostics(), name);
        if (!frames_.empty()) note_stale_frames(frame_pattern(), outputs);
        outputs.commit();
        const bool saves = saves_color() || !dumps_.empty() || buffers_.any();
        if (!saves) print_result(describe_counters(gpu.counters()));
        if (saves && prints_counters_) print_note(describe_counters(gpu.counters()));
        return exit;
    }

private:
    struct Dump {
        u32 address;
        u32 size;
        Path file;
        std::string option;
    };

    [[nodiscard]] bool saves_color() const { return !output_.empty() || !frames_.empty(); }

    [[nodiscard]] Path frame_pattern() const { return frames_ / "####.png"; }

    void note_idle_options() const {
        if (screen_ && !saves_color() && !buffers_.any())
            print_note("note: --screen has no effect, since no picture is saved; add -o FILE.png");
        if (replay_.last_stage && !saves_color() && dumps_.empty())
            print_note("note: --stop-after-stage has no effect, since no colour is saved; add -o FILE.png");
    }

    void replay_into(OutputFiles& outputs, Gpu& gpu, const Trace& trace) {
        ReplayOptions replay = replay_;
        ReplayProgress progress(trace, replay);
        u32 saved_frames = 0;
        replay.on_frame = [&](u32 frame) {
            if (!frames_.empty() &&
                (screen_ ? gpu.screen(*screen_).has_value() : has_picture(gpu, trace.annotations))) {
                if (++saved_frames > kMaxSavedFrames)
                    throw Error({.cause = fmt::format("--frames saves at most {}", kMaxSavedFrames),
                                 .remedy = "add --frame N"});
                outputs.add(numbered(frame_pattern(), frame), encode_png(read_screen(gpu, trace.annotations, screen_)),
                            MissingFolder::Create);
            }
            return true;
        };
        gpu.replay(trace, replay);
        if (!frames_.empty() && saved_frames == 0)
            throw Error({.cause = "no frame ends with a picture", .remedy = "try -o"});
        require_stop_reached(gpu, replay_);

        if (!output_.empty()) outputs.add(output_, encode_png(read_screen(gpu, trace.annotations, screen_)));
        ScreenPlanes planes(gpu, trace, screen_);
        buffers_.add_to(outputs, [&](Plane plane) { return planes.read(plane); });
        for (const Dump& dump : dumps_)
            outputs.add(dump.file, naming_file(dump.option, [&] { return gpu.memory(dump.address, dump.size); }));
    }

    Path file_;
    TraceInput input_;
    ReplayOptions replay_;
    GpuOptions gpu_options_;
    Path output_;
    Path frames_;
    std::optional<Screen> screen_;
    BufferImages buffers_;
    std::vector<Dump> dumps_;
    bool prints_counters_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace pica200::cli
