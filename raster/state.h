// Settings of the rasteriser, the output merger and the framebuffer. Enumerations are numbered as in the registers.
// In a `names_of` table an empty name is a code without a meaning of its own.
#pragma once

#include <array>
#include <string_view>

#include "pica200/base/pixel_format.h"

namespace pica200 {

/// Which winding is dropped, seen with window y pointing up.
enum class CullMode : u8 { None, CounterClockwise, Clockwise };
enum class ScissorMode : u8 { Off = 0, KeepOutside = 1, KeepInside = 3 };
enum class Compare : u8 { Never, Always, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };
enum class StencilOp : u8 { Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap };
enum class MergerMode : u8 { Normal = 0, GasDensity = 1, ShadowMap = 3 };
enum class BlendEquation : u8 { Add, Subtract, ReverseSubtract, Min, Max };

enum class BlendFactor : u8 {
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    DestinationColor,
    OneMinusDestinationColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SourceAlphaSaturate,
};

enum class LogicOp : u8 {
    Clear,
    And,
    AndReverse,
    Copy,
    Set,
    CopyInverted,
    Keep,
    Invert,
    Nand,
    Or,
    Nor,
    Xor,
    Equivalent,
    AndInverted,
    OrReverse,
    OrInverted,
};

/// How the distance to the stored depth weighs a gas particle.
enum class GasDepthWeight : u8 { Zero, One, Greater, Less };

constexpr std::array<std::string_view, 3> names_of(CullMode /*tag*/) {
    return {"none", "counter-clockwise", "clockwise"};
}
constexpr std::array<std::string_view, 4> names_of(ScissorMode /*tag*/) { return {"off", "outside", "", "inside"}; }
constexpr std::array<std::string_view, 8> names_of(Compare /*tag*/) {
    return {"never", "always", "equal", "not-equal", "less", "less-equal", "greater", "greater-equal"};
}
constexpr std::array<std::string_view, 8> names_of(StencilOp /*tag*/) {
    return {"keep", "zero", "replace", "increment", "decrement", "invert", "increment-wrap", "decrement-wrap"};
}
constexpr std::array<std::string_view, 4> names_of(MergerMode /*tag*/) {
    return {"normal", "gas-density", "", "shadow-map"};
}
constexpr std::array<std::string_view, 5> names_of(BlendEquation /*tag*/) {
    return {"add", "subtract", "reverse-subtract", "min", "max"};
}
constexpr std::array<std::string_view, 15> names_of(BlendFactor /*tag*/) {
    return {"zero",
            "one",
            "src-color",
            "one-minus-src-color",
            "dst-color",
            "one-minus-dst-color",
            "src-alpha",
            "one-minus-src-alpha",
            "dst-alpha",
            "one-minus-dst-alpha",
            "constant-color",
            "one-minus-constant-color",
            "constant-alpha",
            "one-minus-constant-alpha",
            "src-alpha-saturate"};
}
constexpr std::array<std::string_view, 16> names_of(LogicOp /*tag*/) {
    return {"clear", "and", "and-reverse", "copy", "set",        "copy-inverted", "keep",       "invert",
            "nand",  "or",  "nor",         "xor",  "equivalent", "and-inverted",  "or-reverse", "or-inverted"};
}
constexpr std::array<std::string_view, 4> names_of(GasDepthWeight /*tag*/) {
    return {"zero", "one", "greater", "less"};
}

struct Viewport {
    i32 x = 0;
    i32 y = 0;
    float half_width = 0;
    float half_height = 0;
};

/// The box includes its last column and row, in window coordinates.
struct Scissor {
    ScissorMode mode = ScissorMode::Off;
    u16 x1 = 0;
    u16 y1 = 0;
    u16 x2 = 0;
    u16 y2 = 0;
};

/// depth = z/w * scale + offset, times w when w-buffering. The default makes near 1 and far 0.
struct DepthMap {
    float scale = -1;
    float offset = 0;
    bool w_buffer = false;
};

struct RasterState {
    CullMode cull = CullMode::Clockwise;
    Viewport viewport;
    Scissor scissor;
    DepthMap depth_map;
    bool clip_plane_enabled = false;
    std::array<float, 4> clip_plane{};  ///< keeps the points whose clip position has a dot product >= 0 with it
};

struct AlphaTest {
    bool enabled = false;
    Compare function = Compare::Always;
    u8 reference = 0;
};

struct StencilTest {
    bool enabled = false;
    Compare function = Compare::Always;  ///< reference <function> stored
    u8 reference = 0;
    u8 compare_mask = 255;
    u8 write_mask = 255;
    StencilOp on_fail = StencilOp::Keep;
    StencilOp on_depth_fail = StencilOp::Keep;
    StencilOp on_pass = StencilOp::Keep;
};

struct DepthTest {
    bool enabled = true;
    Compare function = Compare::Greater;  ///< fragment <function> stored
    bool write = true;                    ///< also acts with the test off
};

struct BlendFunction {
    BlendEquation equation = BlendEquation::Add;
    BlendFactor source = BlendFactor::One;
    BlendFactor destination = BlendFactor::Zero;

    friend constexpr bool operator==(BlendFunction, BlendFunction) = default;
};

struct MergerState {
    MergerMode mode = MergerMode::Normal;
    AlphaTest alpha_test;
    StencilTest stencil;
    DepthTest depth;
    bool blend = true;  ///< otherwise the logic operation runs
    BlendFunction rgb;
    BlendFunction alpha;
    Rgba8 blend_color;
    LogicOp logic_op = LogicOp::Copy;
    std::array<bool, 4> write_channel{true, true, true, true};
    float shadow_constant = 1;  ///< a soft shadow's intensity is divided by constant + linear * z / stored z
    float shadow_linear = 0;
    GasDepthWeight gas_weight = GasDepthWeight::One;
    float gas_depth_scale = 0;
};

struct Framebuffer {
    u32 width = 8;
    u32 height = 8;
    bool top_row_first = true;  ///< the highest window row comes first in memory
    bool blocks_of_32 = false;
    u32 color_address = 0;
    ColorFormat color_format = ColorFormat::Rgba8;
    bool color_read = true;
    bool color_write = true;
    u32 depth_address = 0;
    DepthFormat depth_format = DepthFormat::D24S8;
    bool depth_read = true;  ///< clear both switches when there is no depth buffer
    bool depth_write = true;
};

}  // namespace pica200
