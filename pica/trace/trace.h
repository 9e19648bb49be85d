// A trace is all that a console would be given: memory loads, register writes and frame markers.
// Everything above it is a compiler, and everything below it is the chip.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pica200/base/bytes.h"
#include "pica200/base/pixel_format.h"

namespace pica200 {

struct MemoryLoad {
    u32 address = 0;
    SharedBytes data;
};

/// A write by the CPU to a physical address, with the value that a console takes (a list size is in units of 8 bytes).
struct RegisterWrite {
    u32 address = 0;
    u32 value = 0;
};

struct FrameMarker {};

using TraceEvent = std::variant<MemoryLoad, RegisterWrite, FrameMarker>;

/// State that a recording starts from. It is loaded without side effects, and any block may be empty or short.
struct InitialState {
    struct Shader {
        std::vector<u32> code;
        std::vector<u32> descriptors;
        std::vector<u32> float_uniforms;  ///< x, y, z, w of each, as raw float24
    };
    std::vector<u32> external_registers;  ///< from 0x10400000
    std::vector<u32> lcd_registers;       ///< from 0x10202000
    std::vector<u32> internal_registers;
    std::vector<u32> fixed_attributes;  ///< x, y, z, w of each, as raw float24
    Shader vertex;
    Shader geometry;
};

/// An image in GPU memory.
struct Surface {
    u32 address = 0;
    u32 width = 0;
    u32 height = 0;
    ColorFormat format = ColorFormat::Rgba8;
    u32 tile_side = 8;  ///< 8 or 32; 0 is linear
};

/// Where one picture lies when the trace has run.
struct PictureLocation {
    Surface output;         ///< what is shown: the result of a display transfer, or the target itself
    Surface target;         ///< the colour buffer that was drawn
    u32 samples_x = 1;      ///< target pixels for each output pixel, along a memory row
    u32 samples_y = 1;      ///< and across rows
    u32 depth_address = 0;  ///< 0 without a depth buffer, which is otherwise laid out like the target
    DepthFormat depth_format = DepthFormat::D24S8;
    u32 crop_x = 0;  ///< the part of the output to keep, in its columns and memory rows
    u32 crop_y = 0;
    u32 crop_width = 0;
    u32 crop_height = 0;
    bool sideways = false;       ///< as the console's screens: upright after a quarter turn counter-clockwise
    bool premultiplied = false;  ///< drawn over transparent black, so colours are already scaled by alpha
};

/// What the draws from `first_draw` (counted from 0 through the trace) up to the next label are for.
struct DrawLabel {
    u32 first_draw = 0;
    std::string pass;
    std::string material;
};

/// Notes that the chip never reads.
struct Annotations {
    std::vector<PictureLocation> pictures;  ///< side by side from the left: one, or two for a stereo pair
    std::vector<DrawLabel> labels;
};

struct Trace {
    InitialState initial;
    std::vector<TraceEvent> events;
    Annotations annotations;
};

/// Drops what follows that frame, counted from 0. It is an Error if there is no such frame.
void end_after_frame(Trace& trace, u32 frame);

}  // namespace pica200
