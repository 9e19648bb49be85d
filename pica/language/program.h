// Compiled shaders, as a SHBIN file holds them: one code image, and entries that point into it.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "pica200/pica/language/instruction.h"
#include "pica200/pica/registers/geometry_state.h"

namespace pica200 {

enum class ShaderStage : u8 { Vertex, Geometry };

constexpr std::array<std::string_view, 2> names_of(ShaderStage /*tag*/) { return {"vertex", "geometry"}; }

/// The first three are numbered as in a SHBIN's constant table.
enum class RegisterKind : u8 { Boolean, Integer, Float, Input, Temporary, Output };

/// Indexed by RegisterKind.
inline constexpr std::string_view kRegisterLetters = "bicvro";

constexpr u32 register_count(RegisterKind kind) {
    return kind == RegisterKind::Float ? kFloatUniforms : kind == RegisterKind::Integer ? kIntegerUniforms : 16;
}

struct ShaderRegister {
    RegisterKind kind = RegisterKind::Float;
    u32 number = 0;

    /// "c12"
    [[nodiscard]] std::string name() const {
        return kRegisterLetters[static_cast<std::size_t>(kind)] + std::to_string(number);
    }
    friend bool operator==(const ShaderRegister&, const ShaderRegister&) = default;
};

/// A named uniform or input, or an array of them.
struct ShaderSymbol {
    std::string name;
    ShaderRegister first;
    u32 count = 1;

    friend bool operator==(const ShaderSymbol&, const ShaderSymbol&) = default;
};

/// A value that is uploaded with the shader.
struct ShaderConstant {
    ShaderRegister where;
    std::array<u32, 4> value{};  ///< x, y, z, w: raw float24 or bytes; a boolean is x alone

    friend bool operator==(const ShaderConstant&, const ShaderConstant&) = default;
};

// clang-format off
enum class OutputKind : u8 { Position, NormalQuaternion, Color, Texcoord0, Texcoord0W, Texcoord1, Texcoord2, View = 8, Dummy };
// clang-format on

constexpr std::array<std::string_view, 10> names_of(OutputKind /*tag*/) {
    return {"position",  "normalquat", "color", "texcoord0", "texcoord0w",
            "texcoord1", "texcoord2",  "",      "view",      "dummy"};
}

struct ShaderOutput {
    OutputKind kind = OutputKind::Dummy;
    u32 number = 0;  ///< of the o register
    u8 mask = 0xF;   ///< bit 0 is x

    friend bool operator==(const ShaderOutput&, const ShaderOutput&) = default;
};

/// How a geometry shader receives its vertices.
struct GeometryLayout {
    GeometryInput mode = GeometryInput::Point;
    u8 first_uniform = 0;   ///< fixed mode: where the vertices are stored
    u8 full_vertices = 0;   ///< variable mode: how many come with all their attributes
    u8 fixed_vertices = 0;  ///< fixed mode

    friend bool operator==(const GeometryLayout&, const GeometryLayout&) = default;
};

/// One shader (a DVLE).
struct ShaderEntry {
    ShaderStage stage = ShaderStage::Vertex;
    u32 start = 0;  ///< the entry procedure, in words
    u32 end = 0;
    u16 input_mask = 0;
    bool merges_outputs = false;  ///< a geometry shader that passes on the vertex shader's outputs
    GeometryLayout geometry;
    std::vector<ShaderConstant> constants;
    std::vector<ShaderOutput> outputs;
    std::vector<ShaderSymbol> symbols;

    /// Null if there is none.
    [[nodiscard]] const ShaderSymbol* find(std::string_view name) const {
        for (const ShaderSymbol& symbol : symbols)
            if (symbol.name == name) return &symbol;
        return nullptr;
    }

    [[nodiscard]] u32 output_mask() const {
        u32 mask = 0;
        for (const ShaderOutput& output : outputs) mask |= 1U << output.number;
        return mask;
    }

    friend bool operator==(const ShaderEntry&, const ShaderEntry&) = default;
};

struct ShaderProgram {
    std::vector<u32> code;
    std::vector<u32> descriptors;
    std::vector<ShaderEntry> entries;

    /// The first entry of that stage, or null.
    [[nodiscard]] const ShaderEntry* find(ShaderStage stage) const {
        for (const ShaderEntry& entry : entries)
            if (entry.stage == stage) return &entry;
        return nullptr;
    }

    friend bool operator==(const ShaderProgram&, const ShaderProgram&) = default;
};

}  // namespace pica200
