// Why a pixel has its colour: every fragment that fell on it, as the chip's own kernels saw it.
#pragma once

#include "pica200/base/json.h"
#include "pica200/pica/trace/picture.h"

namespace pica200 {

/// In the upright picture, from its top left corner.
struct PixelPosition {
    int x = 0;
    int y = 0;
};

struct ExplainedFragment {
    FragmentRecord record;
    std::string pass;  ///< both empty in a trace without labels
    std::string material;
};

/// One pixel of the colour buffer. Anti-aliasing averages two or four of them into a pixel of the picture.
struct ExplainedSample {
    WatchedPixel pixel;
    std::vector<ExplainedFragment> fragments;  ///< in the order of drawing
};

struct PixelExplanation {
    PixelPosition position;
    std::vector<ExplainedSample> samples;  ///< none if the picture does not come from a colour buffer
    bool premultiplied = false;
    Rgba8 color;  ///< in the picture
};

/// Replays the trace on `gpu`, which then holds the picture. Of a trace with several frames, the fragments are those
/// that drew the picture, or else of the last frame that draws. A position outside the picture is an Error.
std::vector<PixelExplanation> explain_pixels(const Trace& trace, Gpu& gpu, std::span<const PixelPosition> positions,
                                             std::optional<Screen> screen = std::nullopt, ReplayOptions options = {});

std::string describe_explanation(const PixelExplanation& explanation);
Json explanation_as_json(const PixelExplanation& explanation);

}  // namespace pica200
