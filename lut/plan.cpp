#include "pica200/lut/plan.h"

#include <cmath>

namespace pica200 {
namespace {

constexpr u8 kRichestConfiguration = 8;

Rgb to_rgb(LightColor color) {
    return {static_cast<float>(color[0]), static_cast<float>(color[1]), static_cast<float>(color[2])};
}

bool is_needed(LightTable table, const SlotPlan& slot, LightingDemand demand, bool last_slot) {
    switch (table) {
        case LightTable::D0: return slot.has_specular0;
        case LightTable::Spot: return demand.primary || demand.secondary;
        case LightTable::Fresnel: return demand.alpha && last_slot;
        default: return slot.has_specular1;
    }
}

TableLookup plan_lookup(const LightingState& state, LightTable table, const Light& light) {
    const TableSettings& settings = state.table(table);
    const int exponent = sign_extend(static_cast<u32>(settings.scale), 3);
    // Outside the richest configuration the last input reads as zero, like the undefined ones after it.
    const bool lacks_input = settings.input == TableInput::CosPhi && state.configuration != kRichestConfiguration;
    return {.table = table,
            .input = lacks_input ? static_cast<TableInput>(static_cast<u8>(TableInput::CosPhi) + 1) : settings.input,
            .range = settings.signed_input ? TableRange::Signed
                     : light.two_sided     ? TableRange::Magnitude
                                           : TableRange::Unsigned,
            .scale = static_cast<float>(1 << (exponent + 4)) / 16};
}

void plan_slot(const LightingState& state, const LightTables& tables, u32 position, bool skip_nothing,
               LightingPlan& plan) {
    SlotPlan& slot = plan.slots[position];
    const Light& light = state.lights[state.slots[position]];
    slot = {.number = state.slots[position],
            .light = light,
            .ambient = to_rgb(light.ambient),
            .diffuse = to_rgb(light.diffuse),
            .specular0 = to_rgb(light.specular0),
            .specular1 = to_rgb(light.specular1)};
    const auto [x, y, z] = light.position;
    slot.distance = std::sqrt(x * x + y * y + z * z);
    if (slot.distance > 0) slot.direction = {x / slot.distance, y / slot.distance, z / slot.distance};
    slot.has_specular0 = plan.demand.secondary && (skip_nothing || light.specular0 != LightColor{});
    slot.has_specular1 = plan.demand.secondary && (skip_nothing || light.specular1 != LightColor{});
    slot.needs_half_vector =
        (slot.has_specular0 && light.geometric_factor0) || (slot.has_specular1 && light.geometric_factor1);

    const auto use = [&](u32 number, TableLookup& lookup) {
        plan.tables_read |= 1U << number;
        lookup.entries = &tables[number];
        lookup.number = number;
    };
    if (light.attenuated) use(distance_table_number(slot.number), slot.distance_table);
    for (u32 kind = 0; kind < kLightTableKinds; ++kind) {
        const auto table = static_cast<LightTable>(kind);
        const bool enabled = table == LightTable::Spot ? light.spot : state.table(table).enabled;
        if (!enabled || !configuration_has(state.configuration, table)) continue;
        if (!is_needed(table, slot, plan.demand, position + 1 == plan.slot_count)) continue;
        TableLookup& lookup = slot.lookups[kind] = plan_lookup(state, table, light);
        use(table_number(table, slot.number), lookup);
        slot.inputs_used |= 1U << static_cast<u32>(lookup.input);
        slot.needs_half_vector |=
            lookup.input == TableInput::NH || lookup.input == TableInput::VH || lookup.input == TableInput::CosPhi;
        plan.needs_view |= lookup.input == TableInput::NV;
        plan.needs_tangent |= lookup.input == TableInput::CosPhi;
    }
    plan.needs_view |= skip_nothing || slot.needs_half_vector || !light.directional;
}

}  // namespace

void plan_lighting(const LightingState& state, const LightTables& tables, LightingDemand demand, bool skip_nothing,
                   LightingPlan& plan) {
    plan.demand = demand;
    plan.ambient = to_rgb(state.ambient);
    plan.slot_count = state.light_count;
    plan.bump_mode = state.bump_mode > BumpMode::TangentMap ? BumpMode::None : state.bump_mode;
    plan.bump_unit = state.bump_unit;
    plan.recalculate_bump_z = state.recalculate_bump_z;
    plan.clamp_highlights = state.clamp_highlights;
    plan.shadow = state.shadow.enabled ? state.shadow : LightingShadow{};
    plan.needs_view = false;
    plan.needs_tangent = false;
    plan.tables_read = 0;
    for (u32 position = 0; position < plan.slot_count; ++position)
        plan_slot(state, tables, position, skip_nothing, plan);
}

}  // namespace pica200
