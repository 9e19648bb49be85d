#include "pica200/scene/sequence.h"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "pica200/base/error.h"
#include "pica200/base/image_file.h"
#include "pica200/scene/render.h"

namespace pica200 {
namespace {

constexpr double kShortestTurnSeconds = 4;

int picture_width(const Canvas& canvas) { return canvas.width * (canvas.stereo > 0 ? 2 : 1); }

u32 fitting_columns(const Canvas& canvas, u32 count) {
    constexpr double kScreenShape = 5.0 / 3;
    const double rows = std::sqrt(1.0 * count * picture_width(canvas) / (kScreenShape * canvas.height));
    const auto whole_rows = std::max(1U, static_cast<u32>(rows + 0.5));
    return round_up(count, whole_rows) / whole_rows;
}

}  // namespace

FrameRange whole_range(const Scene& scene, std::optional<u32> count) {
    FrameRange range{.start = scene.time(), .frames_per_second = scene.frames_per_second()};
    const double length = scene.duration() - scene.time();
    if (count) {
        range.count = *count;
        if (length > 0) range.frames_per_second = *count / length;
        return range;
    }
    if (length <= 0) {
        throw Error({.cause = scene.duration() > 0 ? fmt::format("the animation ends at {:g} seconds", scene.duration())
                                                   : "the scene has no clip, timeline or duration to animate",
                     .remedy = "choose a clip, a turntable or a duration, and a time within it"});
    }
    range.count = std::max(1U, static_cast<u32>(length * range.frames_per_second + 0.5));
    if (range.count > kMaxSequenceFrames) {
        throw Error({.cause = fmt::format("that is {} frames, and the limit is {}", range.count, kMaxSequenceFrames),
                     .remedy = "render the frames in several ranges"});
    }
    return range;
}

Json with_turntable(const Scene& scene) {
    Json document = scene.document();
    const double loop = scene.duration();
    const double length = loop <= scene.time()                   ? kShortestTurnSeconds
                          : document.find("duration") != nullptr ? loop - scene.time()
                                                                 : loop * std::ceil(kShortestTurnSeconds / loop);
    const double yaw = scene.at(scene.time())->camera.yaw;
    document["duration"] = scene.time() + length;
    document["timeline"]["camera/yaw"] =
        Json::array({Json::array({scene.time(), yaw}), Json::array({scene.time() + length, yaw + 360})});
    return document;
}

std::vector<Diagnostic> render_frames(const Scene& scene, const FrameRange& range, const GpuOptions& gpu,
                                      const ReplayOptions& replay, const std::function<void(u32, const Image&)>& take) {
    const u32 workers = std::min(range.count, static_cast<u32>(tbb::this_task_arena::max_concurrency()));
    std::vector<std::vector<Diagnostic>> found(workers);
    std::atomic<u32> next = 0;
    tbb::parallel_for(0U, workers, [&](u32 worker) {
        GpuOptions options = gpu;
        options.threads = 1;
        Gpu chip(options);
        for (u32 step = next++; step < range.count && !tbb::is_current_task_group_canceling(); step = next++) {
            const u32 frame = range.first + step;
            take(frame, render(scene, range.time_of(frame), chip, replay));
            for (const Diagnostic& diagnostic : chip.diagnostics())
                found[worker].push_back(in_frame(diagnostic, frame));
            found[worker] = first_of_each_cause(std::move(found[worker]));
        }
    });
    std::vector<Diagnostic> all;
    for (const std::vector<Diagnostic>& some : found) all.insert(all.end(), some.begin(), some.end());
    return first_of_each_cause(std::move(all));
}

ContactSheet::ContactSheet(const Canvas& canvas, u32 count, u32 columns)
    : columns_(columns > 0 ? std::min(columns, count) : fitting_columns(canvas, count)) {
    const std::size_t width = std::size_t{columns_} * picture_width(canvas);
    const std::size_t height = std::size_t{round_up(count, columns_) / columns_} * canvas.height;
    if (std::max(width, height) > kMaxImageSide || width * height > kMaxImagePixels) {
        throw Error({.cause = fmt::format("a contact sheet of {}x{} pixels is too large", width, height),
                     .remedy = "use fewer frames or a smaller size"});
    }
    image_ = Image(static_cast<int>(width), static_cast<int>(height), canvas.background);
}

void ContactSheet::place(u32 position, const Image& picture) {
    const int left = static_cast<int>(position % columns_) * picture.width;
    const int top = static_cast<int>(position / columns_) * picture.height;
    for (int y = 0; y < picture.height; ++y) {
        std::copy_n(&picture.pixels[static_cast<std::size_t>(y) * picture.width], picture.width,
                    &image_.at(left, top + y));
    }
}

}  // namespace pica200
