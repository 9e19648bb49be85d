#include "pica200/pica/record/shader_binder.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "pica200/base/error.h"
#include "pica200/base/floats.h"

namespace pica200 {
namespace {

using SlotSemantics = std::array<u8, 4>;
constexpr SlotSemantics kUnusedSlot{0x1F, 0x1F, 0x1F, 0x1F};

struct OutputMeaning {
    u8 first_semantic;
    u8 components;
    u32 interpolator;
    bool is_texture_coordinate;
};

/// Indexed by OutputKind.
constexpr std::array<OutputMeaning, 10> kOutputMeanings{{{0x00, 4, 1 << 0, false},
                                                         {0x04, 4, 1 << 24, false},
                                                         {0x08, 4, 1 << 1, false},
                                                         {0x0C, 2, 1 << 8, true},
                                                         {0x10, 1, 1 << 16, true},
                                                         {0x0E, 2, 1 << 9, true},
                                                         {0x16, 2, 1 << 10, true},
                                                         {},
                                                         {0x12, 3, 1 << 24, false},
                                                         {}}};

u8 slot_count_of(const ShaderEntry& entry) { return static_cast<u8>(std::popcount(entry.output_mask())); }

OutputMap own_output_map(const ShaderEntry& entry) {
    OutputMap map;
    map.slot_count = std::min(slot_count_of(entry), static_cast<u8>(map.semantics.size()));
    map.semantics.fill(kUnusedSlot);
    for (const ShaderOutput& output : entry.outputs) {
        const int slot = std::popcount(entry.output_mask() & ((1U << output.number) - 1));
        if (slot >= map.slot_count) continue;
        const OutputMeaning& meaning = kOutputMeanings[static_cast<std::size_t>(output.kind)];
        u8 mapped = 0;
        for (u32 lane = 0; lane < 4 && mapped < meaning.components; ++lane)
            if (bit_field(output.mask, lane, 1) != 0) map.semantics[slot][lane] = meaning.first_semantic + mapped++;
        // The interpolator of the position is that of its z.
        if (output.kind != OutputKind::Position || mapped >= 3) map.interpolators |= meaning.interpolator;
        map.has_texture_coordinates |= meaning.is_texture_coordinate;
    }
    return map;
}

/// The slots that both have, then the geometry shader's others, then the vertex shader's.
OutputMap merged_output_map(const OutputMap& vertex, const OutputMap& geometry) {
    const auto used_slots = [](const OutputMap& map) {
        return std::vector(map.semantics.begin(), std::find(map.semantics.begin(), map.semantics.end(), kUnusedSlot));
    };
    const auto contains = [](const auto& slots, SlotSemantics slot) {
        return std::find(slots.begin(), slots.end(), slot) != slots.end();
    };
    const auto from_vertex = used_slots(vertex);
    auto slots = used_slots(geometry);
    std::stable_partition(slots.begin(), slots.end(), [&](SlotSemantics slot) { return contains(from_vertex, slot); });
    for (const SlotSemantics slot : from_vertex)
        if (!contains(slots, slot)) slots.push_back(slot);

    OutputMap map{.has_texture_coordinates = vertex.has_texture_coordinates || geometry.has_texture_coordinates,
                  .interpolators = vertex.interpolators | geometry.interpolators};
    map.slot_count = static_cast<u8>(std::min(slots.size(), map.semantics.size()));
    map.semantics.fill(kUnusedSlot);
    std::copy_n(slots.begin(), map.slot_count, map.semantics.begin());
    return map;
}

GeometryState geometry_state_for(const ShaderEntry& vertex, const ShaderEntry* geometry, u8 raster_slots) {
    const u8 slots = slot_count_of(vertex);
    GeometryState state{.vertex_slots = slots, .vertex_slots_again = slots, .raster_slots = raster_slots};
    if (geometry == nullptr) return state;
    const GeometryLayout& layout = geometry->geometry;
    state.stage = 2;
    state.separate_unit = true;
    state.input = layout.mode;
    if (layout.mode == GeometryInput::Variable) {
        state.variable_primitives = true;
        state.full_vertices = layout.full_vertices;
    } else if (layout.mode == GeometryInput::Fixed) {
        state.fixed_vertices = layout.fixed_vertices;
        state.fixed_slots = slots;
        state.fixed_first_uniform = layout.first_uniform;
    }
    return state;
}

void require_uniforms(std::size_t end, u32 available) {
    if (end > available) throw Error({.cause = "a uniform lies beyond the last register of its kind"});
}

}  // namespace

OutputMap output_map_for(const ShaderEntry& vertex, const ShaderEntry* geometry) {
    if (geometry == nullptr) return own_output_map(vertex);
    if (!geometry->merges_outputs) return own_output_map(*geometry);
    return merged_output_map(own_output_map(vertex), own_output_map(*geometry));
}

void ShaderBinder::bind(RegisterWriter& writer, ShaderRef vertex, std::optional<ShaderRef> geometry,
                        u32 geometry_inputs) {
    const ShaderEntry* geometry_entry = geometry ? &geometry->entry : nullptr;
    const OutputMap map = output_map_for(vertex.entry, geometry_entry);
    if (vertex.entry.outputs.empty() || map.slot_count == 0)
        throw Error({.cause = "the shader has no outputs", .remedy = "declare them with .out"});

    if (!is_bound_ || geometry.has_value() != has_geometry_shader()) {
        // The fourth shader unit changes its job, and holds the code and uniforms of the other one.
        writer.forget(reg::kGeometryShader, 2 * reg::kShaderBankSize);
        for (Unit& each : units_) each.unsent = each.given;
        writer.list().write(reg::kGeometryStage2, 0, 0b0011);
    }
    is_bound_ = true;
    settings_changed_ = true;
    geometry_ = geometry_state_for(vertex.entry, geometry_entry, map.slot_count);
    geometry_.vertex_inputs = unit(ShaderStage::Vertex).settings.input_count;
    writer.update(encode_registers(geometry_));
    writer.update(encode_registers(map));
    load(writer, vertex);
    if (!geometry) return;

    // Running a geometry shader sets its b15, and may overwrite its float uniforms with vertices.
    Unit& second = unit(ShaderStage::Geometry);
    writer.forget(second.bank + reg::kBoolUniforms);
    second.unsent = second.given;
    second.settings.input_count = static_cast<u8>(geometry_inputs != 0 ? geometry_inputs : geometry_.vertex_slots);
    std::iota(second.settings.input_registers.begin(), second.settings.input_registers.end(), u8{0});
    load(writer, *geometry);
}

void ShaderBinder::set_inputs(u32 count, const std::array<u8, 16>& registers) {
    ShaderSettings& settings = unit(ShaderStage::Vertex).settings;
    settings_changed_ |= settings.input_count != count || settings.input_registers != registers;
    geometry_.vertex_inputs = settings.input_count = static_cast<u8>(count);
    settings.input_registers = registers;
}

void ShaderBinder::set_floats(ShaderStage stage, u32 first, std::span<const float> values) {
    require_uniforms(first + values.size() / 4, kFloatUniforms);
    Unit& target = unit(stage);
    for (u32 number = first; values.size() >= 4; ++number, values = values.subspan(4)) {
        const auto words = std::bit_cast<std::array<u32, 4>>(std::array{values[3], values[2], values[1], values[0]});
        if (target.given[number] && target.floats[number] == words) continue;
        target.floats[number] = words;
        target.given[number] = target.unsent[number] = true;
    }
}

void ShaderBinder::set_integer(ShaderStage stage, u32 number, std::array<u8, 3> value) {
    require_uniforms(number + 1, kIntegerUniforms);
    unit(stage).settings.integers[number] = value;
    settings_changed_ = true;
}

void ShaderBinder::set_boolean(ShaderStage stage, u32 number, bool value) {
    require_uniforms(number + 1, kBooleanUniforms);
    u16& booleans = unit(stage).settings.booleans;
    booleans = static_cast<u16>((booleans & ~(1U << number)) | (value ? 1U << number : 0));
    settings_changed_ = true;
}

void ShaderBinder::flush(RegisterWriter& writer) {
    if (!is_bound_) throw Error({.cause = "a draw needs a shader program", .remedy = "call use_program first"});
    if (std::exchange(settings_changed_, false)) {
        writer.update(encode_registers(geometry_));
        writer.update(encode_registers(VertexShaderSettings{unit(ShaderStage::Vertex).settings}));
        send_geometry_settings(writer);
    }
    send_floats(writer, unit(ShaderStage::Vertex));
    if (has_geometry_shader()) send_floats(writer, unit(ShaderStage::Geometry));
}

void ShaderBinder::load(RegisterWriter& writer, ShaderRef shader) {
    const ShaderStage stage = shader.entry.stage;
    Unit& target = unit(stage);
    const std::size_t room = stage == ShaderStage::Vertex ? kVertexCodeWords : kGeometryCodeWords;
    const auto code = std::span(shader.program.code).first(std::min(shader.program.code.size(), room));
    if (writer.upload(target.bank + reg::kCodeIndex, 0, target.bank + reg::kCodeData, code))
        writer.list().write(target.bank + reg::kCodeEnd, 1);
    writer.upload(target.bank + reg::kDescriptorIndex, 0, target.bank + reg::kDescriptorData,
                  shader.program.descriptors);

    target.settings.entry_point = static_cast<u16>(shader.entry.start);
    target.settings.output_mask = static_cast<u16>(shader.entry.output_mask());
    target.settings.booleans = 0;
    target.settings.integers = {};
    for (const ShaderConstant& constant : shader.entry.constants) set_constant(stage, constant);
}

void ShaderBinder::set_constant(ShaderStage stage, const ShaderConstant& constant) {
    const u32 number = constant.where.number;
    const auto [x, y, z, w] = constant.value;
    if (constant.where.kind == RegisterKind::Boolean) {
        set_boolean(stage, number, x != 0);
    } else if (constant.where.kind == RegisterKind::Integer) {
        set_integer(stage, number, {static_cast<u8>(x), static_cast<u8>(y), static_cast<u8>(z)});
    } else {
        set_floats(stage, number,
                   std::array{Float24::decode(x), Float24::decode(y), Float24::decode(z), Float24::decode(w)});
    }
}

void ShaderBinder::send_geometry_settings(RegisterWriter& writer) {
    constexpr u32 kInputConfig = reg::kGeometryShader + reg::kInputConfig;
    constexpr u32 kRunsVertices = 0xA0000000;
    constexpr u32 kInputGoesToUniforms = 0x100;
    if (!has_geometry_shader()) return writer.update(std::array{RegisterValue{kInputConfig, kRunsVertices}});
    auto values = encode_registers(GeometryShaderSettings{unit(ShaderStage::Geometry).settings});
    for (auto& [id, value] : values)
        if (id == kInputConfig && geometry_.input != GeometryInput::Point) value |= kInputGoesToUniforms;
    writer.update(values);
}

void ShaderBinder::send_floats(RegisterWriter& writer, Unit& unit) {
    constexpr u32 kFloat32Mode = 1U << 31;
    std::vector<u32> words;
    for (u32 number = 0; unit.unsent.any(); ++number) {
        if (!unit.unsent[number]) continue;
        writer.list().write(unit.bank + reg::kFloatUniformIndex, kFloat32Mode | number);
        for (words.clear(); number < kFloatUniforms && unit.unsent[number]; ++number) {
            words.insert(words.end(), unit.floats[number].begin(), unit.floats[number].end());
            unit.unsent[number] = false;
        }
        writer.list().write_port(unit.bank + reg::kFloatUniformData, words);
    }
}

}  // namespace pica200
