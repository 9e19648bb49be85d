// Settings of the three image units and the procedural unit. Enumerations are numbered as in the registers.
#pragma once

#include <array>
#include <string_view>

#include "pica200/texture/format.h"

namespace pica200 {

enum class Filter : u8 { Nearest, Linear };

/// The last two repeat below zero and clamp above one; no library can select them.
enum class Wrap : u8 { ClampToEdge, ClampToBorder, Repeat, Mirror, RepeatThenEdge, RepeatThenBorder };

enum class TextureKind : u8 { Flat, Cube, Shadow, Projection, ShadowCube, Disabled };

constexpr std::array<std::string_view, 2> names_of(Filter /*tag*/) { return {"nearest", "linear"}; }
constexpr std::array<std::string_view, 6> names_of(Wrap /*tag*/) {
    return {"clamp", "border", "repeat", "mirror", "repeat-then-clamp", "repeat-then-border"};
}
constexpr std::array<std::string_view, 6> names_of(TextureKind /*tag*/) {
    return {"2d", "cube", "shadow", "projection", "shadow-cube", "disabled"};
}

struct TextureUnit {
    bool enabled = false;
    TextureKind kind = TextureKind::Flat;  ///< unit 0 only
    u32 address = 0;                       ///< also the +X face of a cube
    u32 width = 0;
    u32 height = 0;
    TextureFormat format = TextureFormat::Rgba8;
    Filter magnify = Filter::Nearest;
    Filter minify = Filter::Nearest;
    Filter mip_filter = Filter::Nearest;
    Wrap wrap_u = Wrap::ClampToEdge;
    Wrap wrap_v = Wrap::ClampToEdge;
    Rgba8 border;
    float lod_bias = 0;
    u8 min_level = 0;
    u8 max_level = 0;
};

struct TextureState {
    std::array<TextureUnit, 3> units;
    /// Addresses of -X, +Y, -Y, +Z and -Z. Only the low 25 bits are stored; the rest come from unit 0's address.
    std::array<u32, 5> cube_faces{};
    bool unit2_uses_set1 = false;
    bool shadow_perspective = false;  ///< divide a shadow map's coordinates by w
    u32 shadow_bias = 0;              ///< in steps of 24-bit depth; the lowest bit is not stored
    bool procedural_enabled = false;
    u8 procedural_set = 0;  ///< the coordinate set of unit 3
};

enum class ProceduralFold : u8 { Zero, Clamp, Repeat, Mirror, Pulse };
enum class ProceduralShift : u8 { None, Odd, Even };
enum class ProceduralShape : u8 { U, USquared, V, VSquared, Mean, MeanOfSquares, Length, Min, Max, MeanAndLength };
enum class ProceduralFilter : u8 {
    Nearest,
    Linear,
    NearestMipNearest,
    LinearMipNearest,
    NearestMipLinear,
    LinearMipLinear
};

constexpr std::array<std::string_view, 5> names_of(ProceduralFold /*tag*/) {
    return {"zero", "clamp", "repeat", "mirror", "pulse"};
}
constexpr std::array<std::string_view, 3> names_of(ProceduralShift /*tag*/) { return {"none", "odd", "even"}; }
constexpr std::array<std::string_view, 10> names_of(ProceduralShape /*tag*/) {
    return {"u", "u2", "v", "v2", "mean", "mean2", "length", "min", "max", "mean-length"};
}
constexpr std::array<std::string_view, 6> names_of(ProceduralFilter /*tag*/) {
    return {"nearest",          "linear", "nearest-mip-nearest", "linear-mip-nearest", "nearest-mip-linear",
            "linear-mip-linear"};
}

struct ProceduralAxis {
    ProceduralFold fold = ProceduralFold::Clamp;
    ProceduralShift shift = ProceduralShift::None;
    float noise_amplitude = 0;
    float noise_phase = 0;
    float noise_frequency = 0;
};

struct ProceduralState {
    ProceduralAxis u;
    ProceduralAxis v;
    bool noise = false;
    ProceduralShape rgb_shape = ProceduralShape::U;
    ProceduralShape alpha_shape = ProceduralShape::U;
    bool separate_alpha = false;
    ProceduralFilter filter = ProceduralFilter::Linear;
    u8 width = 128;  ///< colours in level 0
    u8 min_level = 0;
    u8 max_level = 6;
    float lod_factor = 0;
    std::array<u8, 8> level_offsets{0, 0x80, 0xC0, 0xE0, 0xF0, 0xF8, 0xFC, 0xFE};
};

enum class ProceduralTable : u8 { Noise = 0, RgbMap = 2, AlphaMap = 3, Color = 4, ColorStep = 5 };

/// Entries as they were uploaded.
struct ProceduralTables {
    std::array<u32, 128> noise{};
    std::array<u32, 128> rgb_map{};
    std::array<u32, 128> alpha_map{};
    std::array<u32, 256> color{};
    std::array<u32, 256> color_step{};
};

}  // namespace pica200
