#include "pica200/cli/options/sequence_options.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"

namespace pica200::cli {
namespace {

constexpr u32 kLastFrameNumber = 1'000'000;
constexpr u32 kUsualSheetFrames = 12;

Path numbered(const Path& pattern, u32 frame) {
    std::string name = pattern.filename().string();
    const std::size_t start = name.find('#');
    const std::size_t digits = std::min(name.find_first_not_of('#', start), name.size()) - start;
    return pattern.parent_path() / name.replace(start, digits, fmt::format("{:0{}}", frame, digits));
}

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

FrameRange SequenceOptions::range_of(const Scene& scene, bool only_sheet) const {
    if (first_ && count_) return {scene.time(), scene.frames_per_second(), *first_, *count_};
    return whole_range(scene, !count_ && only_sheet && !animates_ ? kUsualSheetFrames : count_);
}

std::vector<Diagnostic> SequenceOptions::render_into(OutputFiles& outputs, const Path& output, const Scene& still,
                                                     const GpuOptions& gpu, const ReplayOptions& replay) const {
    require_png_name(sheet_);
    const Scene scene = turns_ ? Scene(with_turntable(still), still.shared_cache()) : still;
    const FrameRange range = range_of(scene, output.empty());
    const bool is_numbered = output.filename().string().find('#') != std::string::npos;
    std::optional<ContactSheet> sheet;
    if (has_sheet()) sheet.emplace(scene.at(scene.time())->canvas, range.count, columns_);
    std::vector<PngFrame> animation(output.empty() || is_numbered ? 0 : range.count);

    ProgressBar progress("Rendering", range.count);
    std::mutex outputs_mutex;
    std::vector<Diagnostic> diagnostics =
        render_frames(scene, range, gpu, replay, [&](u32 frame, const Image& picture) {
            if (sheet) sheet->place(frame - range.first, picture);
            if (!animation.empty()) animation[frame - range.first] = compress_png_frame(picture);
            if (is_numbered) {
                const Bytes file = encode_png(picture);
                const std::scoped_lock lock(outputs_mutex);
                outputs.add(numbered(output, frame), file, MissingFolder::Create);
            }
            progress.advance();
        });
    if (sheet) outputs.add(sheet_, encode_png(sheet->image()));
    if (!animation.empty()) outputs.add(output, encode_animated_png(animation, range.frames_per_second));
    return diagnostics;
}

}  // namespace pica200::cli
