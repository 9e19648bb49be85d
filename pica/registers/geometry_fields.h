// The fields of the registers behind vertex fetch, the shader units and primitive assembly.
#pragma once

#include "pica200/pica/registers/codec.h"
#include "pica200/pica/registers/fields.h"

namespace pica200::fields {

inline constexpr u32 kFirstArrayId = 0x203;

/// The place of nibble `index` in a run of registers.
constexpr Bits nibble(u32 first_id, u32 index, unsigned lsb = 0, unsigned width = 4) {
    return {first_id + index / 8, 4 * (index % 8) + lsb, width};
}

template <class Visitor>
void describe(Visitor& visit, VertexArrayState& state) {
    visit({reg::kAttributeBase, 1, 28}, "address", state.base_address, Shifted<4>{});
    visit({0x202, 28, 4}, "count", state.attribute_count, MinusOne{});
    for (u32 number = 0; number < kArrayAttributes; ++number) {
        AttributeFormat& attribute = state.attributes[number];
        visit(nibble(0x201, number, 0, 2), "type", attribute.type);
        visit(nibble(0x201, number, 2, 2), "elements", attribute.elements, MinusOne{});
        visit({0x202, 16 + number, 1}, "fixed", attribute.fixed);
    }
    for (u32 number = 0; number < state.arrays.size(); ++number) {
        AttributeArray& array = state.arrays[number];
        const u32 id = kFirstArrayId + 3 * number;
        visit({id, 0, 28}, "offset", array.offset, Shifted<0>{});
        for (u32 index = 0; index < array.components.size(); ++index)
            visit(nibble(id + 1, index), "components", array.components[index]);
        visit({id + 2, 16, 8}, "stride", array.stride);
        visit({id + 2, 28, 4}, "count", array.component_count);
    }
}

template <class Visitor>
void describe(Visitor& visit, DrawRange& state) {
    visit({reg::kIndexBuffer, 0, 28}, "offset", state.index_offset, Shifted<0>{});
    visit({reg::kIndexBuffer, 31, 1}, "wide", state.wide_indices);
    visit({reg::kVertexCount, 0, 32}, "count", state.vertex_count);
    visit({reg::kFirstVertex, 0, 32}, "first", state.first_vertex);
}

template <class Visitor>
void describe(Visitor& visit, OutputMap& state) {
    visit({reg::kOutputTotal, 0, 3}, "slots", state.slot_count);
    for (u32 slot = 0; slot < state.semantics.size(); ++slot) {
        for (u32 axis = 0; axis < 4; ++axis)
            visit({reg::kOutputMap + slot, 8 * axis, 5}, "semantics", state.semantics[slot][axis]);
    }
    visit({reg::kOutputMode, 0, 1}, "texture_coordinates", state.has_texture_coordinates);
    visit({reg::kOutputClock, 0, 32}, "interpolators", state.interpolators, Shifted<0>{});
}

template <class Visitor>
void describe(Visitor& visit, GeometryState& state) {
    visit({reg::kGeometryStage, 0, 2}, "stage", state.stage);
    visit({reg::kGeometryStage, 31, 1}, "variable", state.variable_primitives);
    visit({reg::kVertexInputCount, 0, 4}, "count", state.vertex_inputs, MinusOne{});
    visit({reg::kSeparateGeometryUnit, 0, 1}, "separate", state.separate_unit);
    visit({reg::kVertexOutputTotal1, 0, 4}, "slots", state.vertex_slots, MinusOne{});
    visit({reg::kVertexOutputTotal2, 0, 4}, "slots", state.vertex_slots_again, MinusOne{});
    visit({reg::kGeometryMode, 0, 2}, "mode", state.input);
    visit({reg::kGeometryMode, 8, 4}, "vertices", state.fixed_vertices, MinusOne{});
    visit({reg::kGeometryMode, 12, 4}, "slots", state.fixed_slots, MinusOne{});
    visit({reg::kGeometryMode, 16, 7}, "first_uniform", state.fixed_first_uniform);
    visit.derived({reg::kGeometryMode, 24, 1}, state.input == GeometryInput::Fixed ? 1 : 0);
    visit({reg::kGeometryFullVertices, 0, 5}, "full_vertices", state.full_vertices, MinusOne{});
    visit({reg::kPrimitiveConfig, 0, 4}, "slots", state.raster_slots, MinusOne{});
    visit({reg::kPrimitiveConfig, 8, 2}, "topology", state.topology);
}

template <class Visitor>
void describe(Visitor& visit, ShaderSettings& state, u32 bank) {
    visit({bank + reg::kBoolUniforms, 0, 16}, "booleans", state.booleans);
    visit.derived({bank + reg::kBoolUniforms, 16, 16}, 0x7FFF);
    for (u32 number = 0; number < state.integers.size(); ++number) {
        for (u32 axis = 0; axis < 3; ++axis)
            visit({bank + reg::kIntUniforms + number, 8 * axis, 8}, "value", state.integers[number][axis]);
    }
    visit({bank + reg::kInputConfig, 0, 4}, "inputs", state.input_count, MinusOne{});
    visit.derived({bank + reg::kInputConfig, 24, 8}, bank == reg::kVertexShader ? 0xA0 : 0x08);
    visit({bank + reg::kEntryPoint, 0, 16}, "address", state.entry_point);
    visit.derived({bank + reg::kEntryPoint, 16, 16}, 0x7FFF);
    for (u32 input = 0; input < state.input_registers.size(); ++input) {
        visit(nibble(bank + reg::kInputPermutation, input), "registers", state.input_registers[input]);
    }
    visit({bank + reg::kOutputMask, 0, 16}, "mask", state.output_mask);
}

template <class Visitor>
void describe(Visitor& visit, VertexShaderSettings& state) {
    describe(visit, state, reg::kVertexShader);
}

template <class Visitor>
void describe(Visitor& visit, GeometryShaderSettings& state) {
    describe(visit, state, reg::kGeometryShader);
}

}  // namespace pica200::fields
