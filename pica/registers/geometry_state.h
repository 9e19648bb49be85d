// Settings of the front end: where vertices come from, how they pass the shaders and what the outputs mean.
#pragma once

#include <array>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200 {

enum class ElementType : u8 { I8, U8, I16, F32 };
enum class Topology : u8 { Triangles, Strip, Fan, Geometry };
enum class GeometryInput : u8 { Point, Variable, Fixed };

constexpr std::array<std::string_view, 4> names_of(ElementType /*tag*/) { return {"i8", "u8", "i16", "f32"}; }
constexpr std::array<std::string_view, 4> names_of(Topology /*tag*/) {
    return {"triangles", "strip", "fan", "geometry"};
}
constexpr std::array<std::string_view, 3> names_of(GeometryInput /*tag*/) { return {"point", "variable", "fixed"}; }

constexpr u32 element_bytes(ElementType type) {
    return type == ElementType::F32 ? 4 : type == ElementType::I16 ? 2 : 1;
}

inline constexpr u32 kArrayAttributes = 12;

struct AttributeFormat {
    ElementType type = ElementType::I8;
    u8 elements = 1;
    bool fixed = false;
};

struct AttributeArray {
    u32 offset = 0;
    std::array<u8, 12> components{};  ///< an attribute number, or 12 to 15 for 4 to 16 bytes of padding
    u8 component_count = 0;
    u8 stride = 0;
};

struct VertexArrayState {
    u32 base_address = 0;
    u8 attribute_count = 1;
    std::array<AttributeFormat, kArrayAttributes> attributes;
    std::array<AttributeArray, 12> arrays;
};

struct DrawRange {
    u32 index_offset = 0;
    bool wide_indices = false;
    u32 vertex_count = 0;
    u32 first_vertex = 0;
};

/// What each component of each output slot means to the rasteriser.
struct OutputMap {
    u8 slot_count = 0;
    std::array<std::array<u8, 4>, 7> semantics{};
    bool has_texture_coordinates = false;
    u32 interpolators = 0;
};

struct GeometryState {
    u8 stage = 0;  ///< 2 when the geometry shader runs
    bool variable_primitives = false;
    bool separate_unit = false;
    GeometryInput input = GeometryInput::Point;
    u8 fixed_vertices = 1;
    u8 fixed_slots = 1;
    u8 fixed_first_uniform = 0;
    u8 full_vertices = 1;
    u8 vertex_inputs = 1;
    u8 vertex_slots = 1;
    u8 vertex_slots_again = 1;
    u8 raster_slots = 1;
    Topology topology = Topology::Triangles;

    [[nodiscard]] constexpr bool runs_geometry_shader() const { return stage == 2; }
};

struct ShaderSettings {
    u16 booleans = 0;
    std::array<std::array<u8, 3>, 4> integers{};
    u8 input_count = 1;
    std::array<u8, 16> input_registers{};
    u16 entry_point = 0;
    u16 output_mask = 0;
};

struct VertexShaderSettings : ShaderSettings {};
struct GeometryShaderSettings : ShaderSettings {};

}  // namespace pica200
