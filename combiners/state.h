// Settings of the six combiner stages and of the fog and gas unit. Enumerations are numbered as in the registers.
#pragma once

#include <array>
#include <string_view>

#include "pica200/base/color.h"

namespace pica200 {

enum class CombinerSource : u8 {
    VertexColor,
    Primary,
    Secondary,
    Texture0,
    Texture1,
    Texture2,
    Texture3,
    Buffer = 13,
    Constant,
    Previous,
};

/// In both kinds of operand, an odd code is 255 minus the even code before it.
enum class RgbOperand : u8 {
    Rgb,
    OneMinusRgb,
    Alpha,
    OneMinusAlpha,
    Red,
    OneMinusRed,
    Green = 8,
    OneMinusGreen,
    Blue = 12,
    OneMinusBlue,
};
enum class AlphaOperand : u8 { Alpha, OneMinusAlpha, Red, OneMinusRed, Green, OneMinusGreen, Blue, OneMinusBlue };

enum class CombinerOp : u8 {
    Replace,      ///< a
    Modulate,     ///< a * b
    Add,          ///< a + b
    AddSigned,    ///< a + b - 0.5
    Interpolate,  ///< a * c + b * (1 - c)
    Subtract,     ///< a - b
    Dot3Rgb,
    Dot3Rgba,
    MultiplyAdd,  ///< a * b + c
    AddMultiply,  ///< (a + b) * c
};

enum class CombinerScale : u8 { One, Two, Four };
enum class FogMode : u8 { Off = 0, Fog = 5, Gas = 7 };

constexpr std::array<std::string_view, 16> names_of(CombinerSource /*tag*/) {
    return {"vertex", "primary", "secondary", "texture0", "texture1", "texture2", "texture3", "",
            "",       "",        "",          "",         "",         "buffer",   "constant", "previous"};
}
constexpr std::array<std::string_view, 14> names_of(RgbOperand /*tag*/) {
    return {"rgb", "1-rgb", "a", "1-a", "r", "1-r", "", "", "g", "1-g", "", "", "b", "1-b"};
}
constexpr std::array<std::string_view, 8> names_of(AlphaOperand /*tag*/) {
    return {"a", "1-a", "r", "1-r", "g", "1-g", "b", "1-b"};
}
constexpr std::array<std::string_view, 10> names_of(CombinerOp /*tag*/) {
    return {"replace",  "modulate", "add",       "add-signed",   "interpolate",
            "subtract", "dot3-rgb", "dot3-rgba", "multiply-add", "add-multiply"};
}
constexpr std::array<std::string_view, 3> names_of(CombinerScale /*tag*/) { return {"1", "2", "4"}; }
constexpr std::array<std::string_view, 8> names_of(FogMode /*tag*/) {
    return {"off", "", "", "", "", "fog", "", "gas"};
}

/// How many of a, b and c the operation reads.
constexpr u32 input_count(CombinerOp op) {
    if (op == CombinerOp::Replace) return 1;
    if (op > CombinerOp::AddMultiply) return 0;
    return op == CombinerOp::Interpolate || op >= CombinerOp::MultiplyAdd ? 3 : 2;
}

/// The default passes the previous result on; in stage 0 that is the third source, the vertex colour.
template <class Operand>
struct CombinerHalf {
    CombinerOp op = CombinerOp::Replace;
    std::array<CombinerSource, 3> sources{CombinerSource::Previous, CombinerSource::VertexColor,
                                          CombinerSource::VertexColor};
    std::array<Operand, 3> operands{};
    CombinerScale scale = CombinerScale::One;
    bool update_buffer = false;  ///< stages 0 to 3 only; the result is visible two stages later

    friend bool operator==(const CombinerHalf&, const CombinerHalf&) = default;
};

struct CombinerStage {
    CombinerHalf<RgbOperand> rgb;
    CombinerHalf<AlphaOperand> alpha;
    Rgba8 constant{255, 255, 255, 255};

    friend bool operator==(const CombinerStage&, const CombinerStage&) = default;
};

struct GasLight {
    u8 minimum = 0;
    u8 maximum = 0;
    u8 attenuation = 0;
};

struct GasState {
    bool shade_depth_density = false;
    bool color_by_light = false;
    float attenuation = 0;
    float inverse_max_density = 0;
    GasLight planar;
    GasLight view;
    u8 line_of_sight = 0;
};

inline constexpr u32 kStageCount = 6;

struct CombinerState {
    std::array<CombinerStage, kStageCount> stages;
    Rgba8 buffer_color{255, 255, 255, 255};
    FogMode fog_mode = FogMode::Off;
    bool flip_fog_depth = false;
    Rgba8 fog_color;
    GasState gas;
};

/// Entries as they were uploaded.
struct FogTables {
    std::array<u32, 128> fog{};
    std::array<u32, 16> gas{};
};

}  // namespace pica200
