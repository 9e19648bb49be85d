#include "pica200/cli/options/sequence_options.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/cli/options/numbered_files.h"
#include "pica200/cli/options/scene_options.h"

namespace pica200::cli {
namespace {

constexpr u32 kLastFrameNumber = 1'000'000;
constexpr u32 kUsualSheetFrames = 12;

}  // namespace

void SequenceOptions::declare(Options& options) {
    options.group("Animation (to one animated PNG, or to numbered ones with -o NAME-####.png)");
    options.flag("--animate", "Draw every frame of the clip or timeline", animates_);
    options.flag("--turntable", "Circle the model once", turns_);
    options.add("--frames", "N|FIRST-LAST", "That many in even steps, or those frames, counted from 0",
                [this](const std::string& text) { take_frames(text); });
    options.text("--sheet", "FILE.png", "Save the frames as a contact sheet", sheet_);
    options.whole("--columns", "N", "Of the contact sheet", columns_, 1, kMaxSequenceFrames);
}

void SequenceOptions::take_frames(const std::string& text) {
    if (text.find('-', 1) == std::string::npos) {
        count_ = parse_unsigned(text, 1, kMaxSequenceFrames);
        return;
    }
    const std::vector<std::string> ends = split_value(text, '-', "FIRST-LAST");
    const u32 first = parse_unsigned(ends[0], 0, kLastFrameNumber);
    count_ = parse_unsigned(ends[1], first, first + kMaxSequenceFrames - 1) - first + 1;
    first_ = first;
}

void SequenceOptions::note_idle_options(const Json& scene_options) const {
    const auto is_given = [&](std::string_view key) {
        return scene_options.is_object() && scene_options.find(key) != nullptr;
    };
    if (columns_ != 0 && !has_sheet()) print_note("note: --columns has no effect without --sheet");
    for (const std::string_view key : {"fps", "duration"}) {
        if (is_given(key) && !is_wanted())
            print_note(fmt::format("note: --{} has no effect on a single picture; add --animate", key));
    }
    if (is_given("duration") && first_ && !turns_) print_note("note: --duration has no effect on --frames FIRST-LAST");
}

FrameRange SequenceOptions::range_of(const Scene& scene, bool only_sheet) const {
    if (first_ && count_) return {scene.time(), scene.frames_per_second(), *first_, *count_};
    const FrameRange range = whole_range(scene, !count_ && only_sheet && !animates_ ? kUsualSheetFrames : count_);
    const Json* rate = scene.document().find("fps");
    if (rate != nullptr && rate->file() == "--fps" && range.frames_per_second != scene.frames_per_second())
        print_note(
            fmt::format("note: --fps has no effect on {} in even steps; use --animate", counted(range.count, "frame")));
    return range;
}

std::vector<Diagnostic> SequenceOptions::render_into(OutputFiles& outputs, const Path& output, const Scene& still,
                                                     const GpuOptions& gpu, const ReplayOptions& replay) const {
    require_png_name(sheet_);
    const Scene scene = turns_ ? Scene(with_turntable(still), still.shared_cache()) : still;
    const FrameRange range = range_of(scene, output.empty());
    print_notes_on(scene, true);
    std::optional<ContactSheet> sheet;
    if (has_sheet()) sheet.emplace(scene.at(scene.time())->canvas, range.count, columns_);
    std::vector<PngFrame> animation(output.empty() || is_numbered(output) ? 0 : range.count);

    ProgressBar progress("Rendering", range.count);
    std::vector<Diagnostic> diagnostics =
        render_frames(scene, range, gpu, replay, [&](u32 frame, const Image& picture) {
            if (sheet) sheet->place(frame - range.first, picture);
            if (!animation.empty()) animation[frame - range.first] = compress_png_frame(picture);
            if (is_numbered(output)) outputs.add(numbered(output, frame), encode_png(picture), MissingFolder::Create);
            progress.advance();
        });
    if (sheet) outputs.add(sheet_, encode_png(sheet->image()));
    if (!animation.empty()) outputs.add(output, encode_animated_png(animation, range.frames_per_second));
    return diagnostics;
}

}  // namespace pica200::cli
