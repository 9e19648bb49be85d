// The fields of the registers behind the rasteriser and the fragment units.
#pragma once

#include "pica200/pica/registers/codec.h"
#include "pica200/pica/registers/fields.h"

namespace pica200::fields {

inline constexpr std::array<const char*, 4> kAxisNames{"x", "y", "z", "w"};
inline constexpr std::array<const char*, 4> kChannelNames{"red", "green", "blue", "alpha"};
inline constexpr std::array<u32, 3> kTextureUnitIds{0x081, 0x091, 0x099};
inline constexpr std::array<u32, kStageCount> kStageIds{0x0C0, 0x0C8, 0x0D0, 0x0D8, 0x0F0, 0x0F8};
inline constexpr u32 kFirstLightId = 0x140;
inline constexpr u32 kLightIdStep = 0x10;

template <class Visitor>
void describe(Visitor& visit, RasterState& state) {
    const auto reciprocal = [](float half) { return half == 0 ? 0 : Float31::encode(1 / half); };
    visit({0x040, 0, 2}, "cull", state.cull);
    visit({0x041, 0, 24}, "half_width", state.viewport.half_width, Real<Float24>{});
    visit.derived({0x042, 1, 31}, reciprocal(state.viewport.half_width));
    visit({0x043, 0, 24}, "half_height", state.viewport.half_height, Real<Float24>{});
    visit.derived({0x044, 1, 31}, reciprocal(state.viewport.half_height));
    visit({0x047, 0, 1}, "enabled", state.clip_plane_enabled);
    for (u32 axis = 0; axis < 4; ++axis)
        visit({0x048 + axis, 0, 24}, kAxisNames[axis], state.clip_plane[axis], Real<Float24>{});
    visit({0x04D, 0, 24}, "scale", state.depth_map.scale, Real<Float24>{});
    visit({0x04E, 0, 24}, "offset", state.depth_map.offset, Real<Float24>{});
    visit({0x065, 0, 2}, "keep", state.scissor.mode);
    visit({0x066, 0, 10}, "x1", state.scissor.x1);
    visit({0x066, 16, 10}, "y1", state.scissor.y1);
    visit({0x067, 0, 10}, "x2", state.scissor.x2);
    visit({0x067, 16, 10}, "y2", state.scissor.y2);
    visit({0x068, 0, 10}, "x", state.viewport.x, Signed{});
    visit({0x068, 16, 10}, "y", state.viewport.y, Signed{});
    visit({0x06D, 0, 1}, "w_buffer", state.depth_map.w_buffer, Inverted{});
}

template <class Visitor>
void describe(Visitor& visit, MergerState& state) {
    visit({0x100, 0, 2}, "mode", state.mode);
    visit({0x100, 8, 1}, "blend", state.blend);
    visit.derived({0x100, 16, 8}, 0xE4);
    visit({0x101, 0, 3}, "rgb", state.rgb.equation);
    visit({0x101, 8, 3}, "alpha", state.alpha.equation);
    visit({0x101, 16, 4}, "rgb_source", state.rgb.source);
    visit({0x101, 20, 4}, "rgb_destination", state.rgb.destination);
    visit({0x101, 24, 4}, "alpha_source", state.alpha.source);
    visit({0x101, 28, 4}, "alpha_destination", state.alpha.destination);
    visit({0x102, 0, 4}, "operation", state.logic_op);
    visit({0x103, 0, 32}, "color", state.blend_color);
    visit({0x104, 0, 1}, "enabled", state.alpha_test.enabled);
    visit({0x104, 4, 3}, "function", state.alpha_test.function);
    visit({0x104, 8, 8}, "reference", state.alpha_test.reference);
    visit({0x105, 0, 1}, "enabled", state.stencil.enabled);
    visit({0x105, 4, 3}, "function", state.stencil.function);
    visit({0x105, 8, 8}, "write_mask", state.stencil.write_mask);
    visit({0x105, 16, 8}, "reference", state.stencil.reference);
    visit({0x105, 24, 8}, "compare_mask", state.stencil.compare_mask);
    visit({0x106, 0, 3}, "on_fail", state.stencil.on_fail);
    visit({0x106, 4, 3}, "on_depth_fail", state.stencil.on_depth_fail);
    visit({0x106, 8, 3}, "on_pass", state.stencil.on_pass);
    visit({0x107, 0, 1}, "depth_test", state.depth.enabled);
    visit({0x107, 4, 3}, "function", state.depth.function);
    for (u32 channel = 0; channel < 4; ++channel)
        visit({0x107, 8 + channel, 1}, kChannelNames[channel], state.write_channel[channel]);
    visit({0x107, 12, 1}, "depth_write", state.depth.write);
    visit({0x126, 0, 24}, "depth_scale", state.gas_depth_scale, Fixed<8, false>{});
    visit({0x126, 24, 2}, "weight", state.gas_weight);
    visit({0x130, 0, 16}, "constant", state.shadow_constant, Real<Float16>{});
    visit({0x130, 16, 16}, "linear", state.shadow_linear, Real<Float16>{});
}

template <class Visitor>
void describe(Visitor& visit, Framebuffer& state) {
    visit({0x112, 0, 4}, "allowed", state.color_read, AnyBit{});
    visit({0x113, 0, 4}, "allowed", state.color_write, AnyBit{});
    visit({0x114, 0, 2}, "allowed", state.depth_read, AnyBit{});
    visit({0x115, 0, 2}, "allowed", state.depth_write, AnyBit{});
    visit({0x116, 0, 2}, "format", state.depth_format);
    visit({0x117, 16, 3}, "format", state.color_format);
    visit.derived({0x117, 0, 2}, bytes_per_pixel(state.color_format) - 2);
    visit({0x11B, 0, 1}, "enabled", state.blocks_of_32);
    visit({0x11C, 3, 25}, "address", state.depth_address, Shifted<6>{});
    visit({0x11D, 3, 25}, "address", state.color_address, Shifted<6>{});
    visit({0x11E, 0, 11}, "width", state.width);
    visit({0x11E, 12, 10}, "height", state.height, MinusOne{});
    visit({0x11E, 24, 1}, "top_row_first", state.top_row_first);
    visit.derived({0x06E, 0, 25}, state.width | (state.height - 1) << 12 | (state.top_row_first ? 1U << 24 : 0));
}

template <class Visitor>
void describe(Visitor& visit, TextureUnit& unit, u32 number) {
    constexpr std::array<const char*, 3> kNames{"unit0", "unit1", "unit2"};
    const u32 id = kTextureUnitIds[number];
    visit({reg::kTextureConfig, number, 1}, kNames[number], unit.enabled);
    visit({id, 0, 32}, "color", unit.border);
    visit({id + 1, 16, 11}, "width", unit.width);
    visit({id + 1, 0, 11}, "height", unit.height);
    visit({id + 2, 1, 1}, "magnify", unit.magnify);
    visit({id + 2, 2, 1}, "minify", unit.minify);
    visit({id + 2, 12, 3}, "wrap_u", unit.wrap_u);
    visit({id + 2, 8, 3}, "wrap_v", unit.wrap_v);
    visit({id + 2, 24, 1}, "mip_filter", unit.mip_filter);
    visit({id + 2, 28, 3}, "kind", unit.kind);
    visit.derived({id + 2, 4, 2}, unit.format == TextureFormat::Etc1 ? 2 : 0);
    visit.derived({id + 2, 20, 1}, unit.kind == TextureKind::Shadow || unit.kind == TextureKind::ShadowCube ? 1 : 0);
    visit({id + 3, 0, 13}, "bias", unit.lod_bias, Fixed<8>{});
    visit({id + 3, 16, 4}, "max_level", unit.max_level);
    visit({id + 3, 24, 4}, "min_level", unit.min_level);
    visit({id + 4, 0, 28}, "address", unit.address, Shifted<3>{});
    visit({number == 0 ? 0x08E : id + 5, 0, 4}, "format", unit.format);
}

template <class Visitor>
void describe(Visitor& visit, TextureState& state) {
    for (u32 number = 0; number < 3; ++number) describe(visit, state.units[number], number);
    visit({reg::kTextureConfig, 8, 2}, "unit3_set", state.procedural_set);
    visit({reg::kTextureConfig, 10, 1}, "unit3", state.procedural_enabled);
    visit.derived({reg::kTextureConfig, 12, 1}, 1);
    visit({reg::kTextureConfig, 13, 1}, "unit2_uses_set1", state.unit2_uses_set1);
    for (u32 face = 0; face < 5; ++face) visit({0x086 + face, 0, 22}, "address", state.cube_faces[face], Shifted<3>{});
    visit({0x08B, 0, 1}, "perspective", state.shadow_perspective, Inverted{});
    visit({0x08B, 1, 23}, "bias", state.shadow_bias, Shifted<1>{});
}

template <class Visitor>
void describe(Visitor& visit, ProceduralState& state) {
    visit({0x0A8, 0, 3}, "fold_u", state.u.fold);
    visit({0x0A8, 3, 3}, "fold_v", state.v.fold);
    visit({0x0A8, 6, 4}, "rgb_shape", state.rgb_shape);
    visit({0x0A8, 10, 4}, "alpha_shape", state.alpha_shape);
    visit({0x0A8, 14, 1}, "separate_alpha", state.separate_alpha);
    visit({0x0A8, 15, 1}, "noise", state.noise);
    visit({0x0A8, 16, 2}, "shift_u", state.u.shift);
    visit({0x0A8, 18, 2}, "shift_v", state.v.shift);
    visit({0x0A8, 20, 8}, "lod_factor_low", state.lod_factor, HalfOfFloat16<0>{});
    for (u32 number = 0; number < 2; ++number) {
        ProceduralAxis& axis = number == 0 ? state.u : state.v;
        visit({0x0A9 + number, 0, 16}, "amplitude", axis.noise_amplitude, Fixed<12>{});
        visit({0x0A9 + number, 16, 16}, "phase", axis.noise_phase, Real<Float16>{});
        visit({0x0AB, 16 * number, 16}, "frequency", axis.noise_frequency, Real<Float16>{});
    }
    visit({0x0AC, 0, 3}, "filter", state.filter);
    visit({0x0AC, 3, 4}, "min_level", state.min_level);
    visit({0x0AC, 7, 4}, "max_level", state.max_level);
    visit({0x0AC, 11, 8}, "width", state.width);
    visit({0x0AC, 19, 8}, "lod_factor_high", state.lod_factor, HalfOfFloat16<1>{});
    for (u32 level = 0; level < 8; ++level)
        visit({0x0AD + level / 4, 8 * (level % 4), 8}, "offset", state.level_offsets[level]);
}

template <class Visitor>
void describe(Visitor& visit, LightColor& color, u32 id) {
    for (u32 channel = 0; channel < 3; ++channel)
        visit({id, 20 - 10 * channel, 10}, kChannelNames[channel], color[channel]);
}

template <class Visitor>
void describe(Visitor& visit, Light& light, u32 number) {
    const u32 id = kFirstLightId + kLightIdStep * number;
    describe(visit, light.specular0, id);
    describe(visit, light.specular1, id + 1);
    describe(visit, light.diffuse, id + 2);
    describe(visit, light.ambient, id + 3);
    for (u32 axis = 0; axis < 3; ++axis) {
        visit({id + 4 + axis / 2, 16 * (axis % 2), 16}, kAxisNames[axis], light.position[axis], Real<Float16>{});
        visit({id + 6 + axis / 2, 16 * (axis % 2), 13}, kAxisNames[axis], light.spot_direction[axis], Fixed<11>{});
    }
    visit({id + 9, 0, 1}, "directional", light.directional);
    visit({id + 9, 1, 1}, "two_sided", light.two_sided);
    visit({id + 9, 2, 1}, "geometric_factor0", light.geometric_factor0);
    visit({id + 9, 3, 1}, "geometric_factor1", light.geometric_factor1);
    visit({id + 10, 0, 20}, "bias", light.distance_bias, Real<Float20>{});
    visit({id + 11, 0, 20}, "scale", light.distance_scale, Real<Float20>{});
    visit({0x1C4, number, 1}, "shadowed", light.shadowed, Inverted{});
    visit({0x1C4, 8 + number, 1}, "spot", light.spot, Inverted{});
    visit({0x1C4, 24 + number, 1}, "attenuated", light.attenuated, Inverted{});
}

template <class Visitor>
void describe(Visitor& visit, LightingState& state) {
    visit({reg::kLightingEnable, 0, 1}, "enabled", state.enabled);
    visit({0x1C6, 0, 1}, "enabled", state.enabled, AndInverted{});
    describe(visit, state.ambient, 0x1C0);
    visit({0x1C2, 0, 3}, "count", state.light_count, MinusOne{});
    visit({0x1C3, 0, 1}, "shadow", state.shadow.enabled);
    visit({0x1C3, 2, 1}, "fresnel_primary", state.fresnel_primary_alpha);
    visit({0x1C3, 3, 1}, "fresnel_secondary", state.fresnel_secondary_alpha);
    visit({0x1C3, 4, 4}, "configuration", state.configuration);
    visit.derived({0x1C3, 8, 4}, 4);
    visit({0x1C3, 16, 1}, "shadow_primary", state.shadow.on_primary);
    visit({0x1C3, 17, 1}, "shadow_secondary", state.shadow.on_secondary);
    visit({0x1C3, 18, 1}, "shadow_inverted", state.shadow.invert);
    visit({0x1C3, 19, 1}, "shadow_alpha", state.shadow.on_alpha);
    visit({0x1C3, 22, 2}, "bump_unit", state.bump_unit);
    visit({0x1C3, 24, 2}, "shadow_unit", state.shadow.texture_unit);
    visit({0x1C3, 27, 1}, "clamp_highlights", state.clamp_highlights);
    visit({0x1C3, 28, 2}, "bump", state.bump_mode);
    visit({0x1C3, 30, 1}, "recalculate_z", state.recalculate_bump_z, Inverted{});
    visit.derived({0x1C3, 31, 1}, 1);
    visit.derived({0x1C4, 18, 1}, 1);
    visit.derived({0x1C4, 23, 1}, 1);
    for (u32 kind = 0; kind < kLightTableKinds; ++kind) {
        const char* name = names_of(LightTable{})[kind].data();
        TableSettings& table = state.tables[kind];
        if (static_cast<LightTable>(kind) != LightTable::Spot)
            visit({0x1C4, 16 + kind, 1}, name, table.enabled, Inverted{});
        visit({0x1D0, 4 * kind + 1, 1}, name, table.signed_input);
        visit({0x1D1, 4 * kind, 3}, name, table.input);
        visit({0x1D2, 4 * kind, 3}, name, table.scale);
    }
    for (u32 number = 0; number < kLightCount; ++number) {
        visit({0x1D9, 4 * number, 3}, "light", state.slots[number]);
        describe(visit, state.lights[number], number);
    }
}

template <class Visitor>
void describe(Visitor& visit, CombinerStage& stage, u32 number) {
    const u32 id = kStageIds[number];
    for (u32 input = 0; input < 3; ++input) {
        visit({id, 4 * input, 4}, "rgb", stage.rgb.sources[input]);
        visit({id, 16 + 4 * input, 4}, "alpha", stage.alpha.sources[input]);
        visit({id + 1, 4 * input, 4}, "rgb", stage.rgb.operands[input]);
        visit({id + 1, 12 + 4 * input, 3}, "alpha", stage.alpha.operands[input]);
    }
    visit({id + 2, 0, 4}, "rgb", stage.rgb.op);
    visit({id + 2, 16, 4}, "alpha", stage.alpha.op);
    visit({id + 3, 0, 32}, "color", stage.constant);
    visit({id + 4, 0, 2}, "rgb", stage.rgb.scale);
    visit({id + 4, 16, 2}, "alpha", stage.alpha.scale);
    if (number < 4) {
        visit({0x0E0, 8 + number, 1}, "update_rgb", stage.rgb.update_buffer);
        visit({0x0E0, 12 + number, 1}, "update_alpha", stage.alpha.update_buffer);
    }
}

template <class Visitor>
void describe(Visitor& visit, CombinerState& state) {
    for (u32 number = 0; number < kStageCount; ++number) describe(visit, state.stages[number], number);
    visit({0x0E0, 0, 3}, "mode", state.fog_mode);
    visit({0x0E0, 3, 1}, "gas_depth_density", state.gas.shade_depth_density);
    visit({0x0E0, 16, 1}, "flip_depth", state.flip_fog_depth);
    visit({0x0E1, 0, 24}, "color", state.fog_color);
    visit({0x0E4, 0, 16}, "attenuation", state.gas.attenuation, Real<Float16>{});
    visit({reg::kGasInverseMax, 0, 16}, "inverse_max", state.gas.inverse_max_density, Real<Float16>{});
    visit({0x0FD, 0, 32}, "color", state.buffer_color);
    for (u32 number = 0; number < 2; ++number) {
        GasLight& light = number == 0 ? state.gas.planar : state.gas.view;
        visit({0x120 + number, 0, 8}, "minimum", light.minimum);
        visit({0x120 + number, 8, 8}, "maximum", light.maximum);
        visit({0x120 + number, 16, 8}, "attenuation", light.attenuation);
    }
    visit({0x122, 0, 8}, "line_of_sight", state.gas.line_of_sight);
    visit({0x122, 8, 1}, "color_by_light", state.gas.color_by_light);
}

}  // namespace pica200::fields
