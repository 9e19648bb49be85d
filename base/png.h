// Writing PNG on libdeflate. A general image library takes longer to write a frame than the chip takes to draw it.
#pragma once

#include "pica200/base/bytes.h"
#include "pica200/base/image.h"

namespace pica200 {

/// An RGBA file. `Smallest` is for pictures that are kept or sent, such as goldens.
enum class PngEffort : u8 { Fastest, Smallest };
Bytes encode_png(const Image& image, PngEffort effort = PngEffort::Fastest);

/// One frame of an animation. Frames are independent, so they can be compressed in parallel.
struct PngFrame {
    int width = 0;
    int height = 0;
    Bytes compressed;
};
PngFrame compress_png_frame(const Image& image, PngEffort effort = PngEffort::Fastest);

/// An animated PNG that loops for ever. There must be at least one frame, and all must have one size.
Bytes encode_animated_png(std::span<const PngFrame> frames, double frames_per_second);

}  // namespace pica200
