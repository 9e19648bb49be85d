// From the chip's memory to the upright picture that a person sees.
#pragma once

#include "pica200/pica/gpu.h"

namespace pica200 {

enum class Plane : u8 {
    Color,
    Depth,      ///< exact: the high, middle and low byte as red, green and blue
    Stencil,    ///< exact in red; green and blue set neighbouring values apart
    GreyDepth,  ///< for the eye: stretched over the depths that were drawn, larger values brighter
};

constexpr std::array<std::string_view, 4> names_of(Plane /*tag*/) {
    return {"color", "depth", "stencil", "grey-depth"};
}

/// The picture that the annotations point at. Without any, colour comes from the LCD, else the last transfer, else
/// the last colour buffer, and the other planes from the last draw's depth buffer; buffers that are shaped like a
/// screen are turned upright. With anti-aliasing, depth and stencil are those of each pixel's first sample.
Image read_picture(const Gpu& gpu, const Annotations& annotations, Plane plane = Plane::Color);

constexpr std::array<std::string_view, 3> names_of(Screen /*tag*/) { return {"top", "right-eye", "bottom"}; }

/// What that screen shows, or without one the same as `read_picture`.
Image read_screen(const Gpu& gpu, const Annotations& annotations, std::optional<Screen> screen);

/// Follows what `read_screen` shows, without annotations, back to a colour buffer. Gives nothing for a screen that the
/// processor filled.
std::optional<PictureOrigin> find_origin(const Gpu& gpu, std::optional<Screen> screen);

/// Reads each plane of the picture that `read_screen` gives. A program may have used a screen's depth buffer again
/// since, for the other screen or the next frame; the trace is then run once more, up to that picture's last draw.
class ScreenPlanes {
public:
    /// `gpu` has run `trace`. Both must outlive this.
    ScreenPlanes(const Gpu& gpu, const Trace& trace, std::optional<Screen> screen)
        : gpu_(gpu), trace_(trace), screen_(screen) {}

    Image read(Plane plane);

private:
    const Gpu& chip_after(const PictureOrigin& origin);

    const Gpu& gpu_;
    const Trace& trace_;
    std::optional<Screen> screen_;
    std::optional<Gpu> earlier_;
};

bool has_picture(const Gpu& gpu, const Annotations& annotations);

constexpr Surface color_surface(const Framebuffer& target) {
    return {target.color_address, target.width, target.height, target.color_format, target.blocks_of_32 ? 32U : 8U};
}

/// All of a surface, turned upright if it is shaped like a screen.
PictureLocation whole_surface(const Surface& surface);

/// The same for a target, with its depth buffer.
PictureLocation whole_picture(const Framebuffer& target);

struct PictureSize {
    int width = 0;
    int height = 0;
};
PictureSize upright_size(const PictureLocation& location);

struct OutputPixel {
    u32 column = 0;
    u32 row = 0;
};
/// Where a pixel of the upright picture lies in the output surface.
OutputPixel output_pixel(const PictureLocation& location, int x, int y);

/// The depth that a pixel of Plane::Depth stands for.
constexpr u32 depth_in(Rgba8 color) { return u32{color.r} << 16 | u32{color.g} << 8 | color.b; }

/// The largest value of the buffers that these pictures of Plane::Depth come from: of 16 bits if all fit, else of 24.
u32 deepest_value(std::initializer_list<const Image*> depths);

/// Turns pictures of Plane::Depth into Plane::GreyDepth, all on one scale.
void stretch_to_grey(std::initializer_list<Image*> depths, u32 deepest);

/// The straight colour of a pixel that was blended over transparent black.
Rgba8 unpremultiply(Rgba8 color);

}  // namespace pica200
