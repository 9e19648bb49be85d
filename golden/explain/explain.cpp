#include "pica200/golden/explain/explain.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/pica/trace/annotations.h"

namespace pica200 {
namespace {

/// The parts of the picture, from the left.
std::vector<PictureOrigin> picture_origins(const Trace& trace, Gpu& gpu, std::optional<Screen> screen,
                                           const ReplayOptions& options) {
    std::vector<PictureOrigin> origins;
    if (!screen && !trace.annotations.pictures.empty()) {
        for (const PictureLocation& location : trace.annotations.pictures) origins.push_back({location});
        return origins;
    }
    gpu.replay(trace, options);
    if (const auto origin = find_origin(gpu, screen)) origins.push_back(*origin);
    return origins;
}

PixelExplanation locate_samples(std::span<const PictureOrigin> origins, PixelPosition position) {
    PixelExplanation explanation{position};
    for (const PictureOrigin& origin : origins) {
        const PictureLocation& location = origin.location;
        const PictureSize size = upright_size(location);
        if (position.x >= size.width || position.y >= size.height) {
            position.x -= size.width;
            continue;
        }
        if (position.x < 0 || position.y < 0) break;
        auto [column, row] = output_pixel(location, position.x, position.y);
        if (origin.flipped) row = location.output.height - 1 - row;
        for (u32 down = 0; down < location.samples_y; ++down) {
            for (u32 along = 0; along < location.samples_x; ++along)
                explanation.samples.push_back(
                    {{location.target.address, column * location.samples_x + along, row * location.samples_y + down}});
        }
        explanation.premultiplied = location.premultiplied;
        break;
    }
    return explanation;
}

struct DrawSpan {
    u64 first = 0;
    u64 end = ~u64{0};
};

/// Gives the first draw of the last frame that has any.
u64 replay_to_last_drawing_frame(const Trace& trace, Gpu& gpu, ReplayOptions& options) {
    u64 first_draw = 0;
    u64 earlier_draws = 0;
    options.on_frame = [&](u32 /*frame*/) {
        const bool is_left_out = options.last_draw && earlier_draws > *options.last_draw;
        if (gpu.counters().draws > earlier_draws && !is_left_out) first_draw = earlier_draws;
        earlier_draws = gpu.counters().draws;
        return true;
    };
    gpu.replay(trace, options);
    options.on_frame(0);  // a trace need not end with a marker
    return first_draw;
}

void collect_fragments(ExplainedSample& sample, const Gpu& gpu, const Annotations& annotations, DrawSpan draws) {
    for (const FragmentRecord& record : gpu.history()) {
        const auto [address, x, row] = record.pixel;
        if (address != sample.pixel.color_address || x != sample.pixel.x || row != sample.pixel.row ||
            record.draw < draws.first || record.draw >= draws.end)
            continue;
        const DrawLabel* label = label_of_draw(annotations, record.draw);
        sample.fragments.push_back(
            {record, label != nullptr ? label->pass : "", label != nullptr ? label->material : ""});
    }
}

}  // namespace

std::vector<PixelExplanation> explain_pixels(const Trace& trace, Gpu& gpu, std::span<const PixelPosition> positions,
                                             std::optional<Screen> screen, ReplayOptions options) {
    const std::vector<PictureOrigin> origins = picture_origins(trace, gpu, screen, options);
    std::vector<PixelExplanation> explanations;
    for (const PixelPosition position : positions) {
        explanations.push_back(locate_samples(origins, position));
        for (const ExplainedSample& sample : explanations.back().samples) options.watch.push_back(sample.pixel);
    }
    DrawSpan draws{replay_to_last_drawing_frame(trace, gpu, options)};
    // Since its transfer, the same buffer may have been drawn again, for another screen or frame.
    if (!origins.empty() && origins[0].end_draw != 0) draws = {origins[0].first_draw, origins[0].end_draw};
    const Image picture = read_screen(gpu, trace.annotations, screen);
    for (PixelExplanation& explanation : explanations) {
        const auto [x, y] = explanation.position;
        if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) {
            throw Error({.cause = fmt::format("there is no pixel {},{} in a picture of {}x{}", x, y, picture.width,
                                              picture.height),
                         .remedy = "count from 0,0 at the top left"});
        }
        explanation.color = picture.at(x, y);
        for (ExplainedSample& sample : explanation.samples) collect_fragments(sample, gpu, trace.annotations, draws);
    }
    return explanations;
}

}  // namespace pica200
