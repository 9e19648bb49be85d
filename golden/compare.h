// How two pictures differ, and whether that is within what a test allows.
#pragma once

#include <optional>
#include <string>

#include "pica200/base/image.h"
#include "pica200/base/json.h"
#include "pica200/pica/trace/picture.h"

namespace pica200 {

/// The default allows nothing.
struct Tolerance {
    u32 channel = 0;   ///< a pixel differs when a channel, a depth or a stencil value is off by more than this
    double share = 0;  ///< the part of the compared pixels, from 0 to 1, that may differ
    bool ignore_alpha = false;
};

struct WorstPixel {
    int x = 0;
    int y = 0;
    u32 channel = 0;
    u32 amount = 0;
    Rgba8 expected;
    Rgba8 actual;
};

/// Both corners belong to it.
struct PixelBox {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
};

struct Comparison {
    PictureSize expected_size;
    PictureSize actual_size;
    bool passes = false;
    u64 compared = 0;  ///< none if the sizes differ
    u64 differing = 0;
    WorstPixel worst;  ///< the first of them in reading order; meaningful if a pixel differs
    PixelBox box;
    /// In decibels: over colour, and over alpha if either picture is transparent somewhere; or over the depth or
    /// stencil values. Absent if they are equal.
    std::optional<double> psnr;

    [[nodiscard]] bool same_size() const {
        return expected_size.width == actual_size.width && expected_size.height == actual_size.height;
    }
};

/// Pixels where `mask` is dark or transparent are left out. A mask of another size, or one that leaves out
/// everything, is an Error. A pixel of Plane::Depth or Plane::Stencil is compared as the one number that it stands for.
Comparison compare_images(const Image& expected, const Image& actual, const Tolerance& tolerance = {},
                          const Image* mask = nullptr, Plane plane = Plane::Color);

/// Differing pixels from orange (slightly) to red (much), tolerated ones in blue and masked ones dark, over a faded
/// copy of `expected`. For depth and stencil, the scale runs from yellow to red at the largest change. The sizes must
/// be equal.
Image difference_image(const Image& expected, const Image& actual, const Tolerance& tolerance = {},
                       const Image* mask = nullptr, Plane plane = Plane::Color);

/// One line. `plane` is the one that was compared.
std::string describe_comparison(const Comparison& comparison, Plane plane = Plane::Color);
Json comparison_as_json(const Comparison& comparison, Plane plane = Plane::Color);

/// "(255, 128, 0, 255)" and [255, 128, 0, 255].
std::string describe_color(Rgba8 color);
Json color_as_json(Rgba8 color);

}  // namespace pica200
