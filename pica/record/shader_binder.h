#pragma once

#include <bitset>
#include <optional>

#include "pica200/pica/language/program.h"
#include "pica200/pica/record/register_writer.h"

namespace pica200 {

/// One shader and the code that it lives in.
struct ShaderRef {
    const ShaderProgram& program;
    const ShaderEntry& entry;
};

/// What the rasteriser is told about the outputs of the last shader, by libctru's rules.
OutputMap output_map_for(const ShaderEntry& vertex, const ShaderEntry* geometry);

/// The Recorder's part that looks after the shader units. Code is sent when it is bound, and the rest before a draw.
class ShaderBinder {
public:
    void bind(RegisterWriter& writer, ShaderRef vertex, std::optional<ShaderRef> geometry, u32 geometry_inputs);
    void set_inputs(u32 count, const std::array<u8, 16>& registers);

    void set_floats(ShaderStage stage, u32 first, std::span<const float> values);
    void set_integer(ShaderStage stage, u32 number, std::array<u8, 3> value);
    void set_boolean(ShaderStage stage, u32 number, bool value);

    void flush(RegisterWriter& writer);

    [[nodiscard]] bool has_geometry_shader() const { return geometry_.runs_geometry_shader(); }

private:
    struct Unit {
        u32 bank;
        ShaderSettings settings{};
        std::array<std::array<u32, 4>, kFloatUniforms> floats{};  ///< as they are sent: float32, w first
        std::bitset<kFloatUniforms> given{};
        std::bitset<kFloatUniforms> unsent{};
    };

    Unit& unit(ShaderStage stage) { return units_[static_cast<std::size_t>(stage)]; }
    void load(RegisterWriter& writer, ShaderRef shader);
    void set_constant(ShaderStage stage, const ShaderConstant& constant);
    void send_geometry_settings(RegisterWriter& writer);
    static void send_floats(RegisterWriter& writer, Unit& unit);

    std::array<Unit, 2> units_{{{reg::kVertexShader}, {reg::kGeometryShader}}};
    GeometryState geometry_;
    bool is_bound_ = false;
    bool settings_changed_ = true;
};

}  // namespace pica200
