#include "pica200/cli/options/chip_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/base/names.h"
#include "pica200/golden/plane_file.h"

namespace pica200::cli {
namespace {

bool is_frame_marker(const TraceEvent& event) { return std::holds_alternative<FrameMarker>(event); }

}  // namespace

void declare_speed_options(Options& options, GpuOptions& gpu) {
    options.group("Speed (no pixel depends on these)");
    options.threads();
    options
        .add("--isa", "NAME", "Instruction set: best (the default), avx512, avx2, sse4, ...",
             [&gpu](const std::string& name) {
                 gpu.isa = lower_case(name);
                 const Gpu refuses_an_unknown_one(gpu);
             })
        .suggest(supported_isas());
}

void declare_stop_options(Options& options, ReplayOptions& replay) {
    options.whole("--stop-after-draw", "N", "Show the picture as it is after this draw, counted from 0",
                  replay.last_draw, 0, std::numeric_limits<u32>::max());
    options.whole("--stop-after-stage", "0-5", "Show this combiner stage's colour: in that draw, or else in all",
                  replay.last_stage, 0, kStageCount - 1);
}

void require_stop_reached(const Gpu& gpu, const ReplayOptions& replay) {
    const u64 draws = gpu.counters().draws;
    if (!replay.last_draw || *replay.last_draw < draws) return;
    throw Error({.file = fmt::format("--stop-after-draw {}", *replay.last_draw),
                 .cause = fmt::format("there is no such draw among {}, counted from 0", counted(draws, "draw"))});
}

ReplayProgress::ReplayProgress(const Trace& trace, ReplayOptions& replay, std::size_t passes)
    : bar_("Replaying", passes * static_cast<std::size_t>(std::ranges::count_if(trace.events, is_frame_marker))) {
    replay.on_event = [this](const TraceEvent& event) {
        if (is_frame_marker(event)) bar_.advance();
    };
}

void BufferImages::declare(Options& options) {
    options.text("--depth", "FILE.png", "Save depth as grey, stretched over the depths that were drawn", depth_);
    options.text("--raw-depth", "FILE.png", "Save depth exactly: its high, middle and low byte as red, green, blue",
                 raw_depth_);
    options.text("--stencil", "FILE.png", "Save the stencil in false colour, with its value as red", stencil_);
}

void BufferImages::add_to(OutputFiles& outputs, const Gpu& gpu, const Annotations& annotations) const {
    add_to(outputs, [&](Plane plane) { return read_picture(gpu, annotations, plane); });
}

void BufferImages::add_to(OutputFiles& outputs, const std::function<Image(Plane)>& read) const {
    const auto add = [&](const Path& path, Plane plane) {
        if (path.empty()) return;
        require_png_name(path);
        outputs.add(path, encode_plane_png(read(plane), plane));
    };
    add(depth_, Plane::GreyDepth);
    add(raw_depth_, Plane::Depth);
    add(stencil_, Plane::Stencil);
}

void require_png_name(const Path& path) {
    const std::string extension = lower_extension(path);
    if (extension.empty() || extension == ".png") return;
    throw Error({.file = path.string(), .cause = "pictures are written as PNG", .remedy = "end the name with .png"});
}

Exit report_diagnostics(std::span<const Diagnostic> diagnostics, const std::string& source) {
    Exit exit = Exit::Done;
    for (const Diagnostic& diagnostic : diagnostics) {
        print_note(fmt::format("{}: {}", source, to_string(diagnostic)));
        if (diagnostic.severity == Severity::Hang) exit = Exit::WouldHang;
    }
    return exit;
}

}  // namespace pica200::cli
