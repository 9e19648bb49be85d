#include <fmt/core.h>

#include <bit>

#include "pica200/pica/diagnostics/draw_checks.h"
#include "pica200/pica/registers/fragment_fields.h"
#include "pica200/raster/plan.h"

namespace pica200 {
namespace {

bool is_legal_side(u32 side) { return std::has_single_bit(side) && side >= 8 && side <= 1024; }

void check_texture(const TextureState& state, u32 number, Report& report) {
    const TextureUnit& unit = state.units[number];
    const u32 id = fields::kTextureUnitIds[number];
    if (!is_legal_side(unit.width) || !is_legal_side(unit.height)) {
        return report.raise_at_register(
            rules::kTextureSize, id + 1,
            fmt::format("a texture of {}x{} is not one that a console's libraries accept", unit.width, unit.height));
    }
    const TextureLayout layout = TextureLayout::of(unit, number == 0 ? unit.kind : TextureKind::Flat);
    if (std::min(unit.width, unit.height) >> unit.max_level < 8) {
        report.raise_at_register(
            rules::kTextureSize, id + 3,
            fmt::format("level {} of a {}x{} texture is smaller than a tile", unit.max_level, unit.width, unit.height));
    }
    if (number != 0 && unit.kind != TextureKind::Flat)
        report.raise_at_register(rules::kTextureKindUnit, id + 2,
                                 "this unit ignores the kind, and samples a plain 2D texture");
    const FaceAddresses faces = face_addresses(unit.address, state);
    if (std::any_of(faces.begin(), faces.begin() + layout.faces, [&](u32 face) {
            return spans_vram_banks({face, layout.source_bytes()});
        }))
        report.raise_at_register(rules::kSpansVramBanks, id + 4, "the texture lies in both banks of VRAM");
    if (number == 1 && unit.address - kVramStart < kVramSize) {
        if (unit.format == TextureFormat::L4)
            report.raise_at_register(rules::kL4InVram, id + 5,
                                     "an L4 texture in VRAM on unit 1 is corrupted, and hangs a console after a while");
        if (unit.format == TextureFormat::A4)
            report.raise_at_register(rules::kFourBitsInVram, id + 5,
                                     "an A4 texture in VRAM on unit 1 probably hangs a console, as an L4 one does");
    }
}

/// Whether the draw would look this table up, if its layer configuration had it.
bool wants_table(const DrawPlan& plan, LightTable table) {
    const LightingPlan& lighting = plan.lighting;
    if (table != LightTable::Spot && !plan.state.lighting.table(table).enabled) return false;
    return std::any_of(lighting.slots.begin(), lighting.slots.begin() + lighting.slot_count, [&](const SlotPlan& slot) {
        switch (table) {
            case LightTable::D0: return slot.has_specular0;
            case LightTable::Spot: return slot.light.spot && (lighting.demand.primary || lighting.demand.secondary);
            case LightTable::Fresnel: return lighting.demand.alpha;
            default: return slot.has_specular1;
        }
    });
}

void check_light_tables(const DrawPlan& plan, const UploadedTables& uploaded, Report& report) {
    const LightingState& state = plan.state.lighting;
    if (!plan.lighting.demand.any()) return;
    const auto name = [](u32 kind) { return names_of(LightTable{})[kind]; };
    for (u32 missing = plan.lighting.tables_read & ~uploaded.light; missing != 0; missing &= missing - 1) {
        const auto number = static_cast<u32>(std::countr_zero(missing));
        const std::string table = number < 8 ? std::string(name(number))
                                             : fmt::format("{} of light {}", number < 16 ? "sp" : "da", number % 8);
        report.raise_at_register(rules::kTableNotUploaded, reg::kLightTableIndex,
                                 fmt::format("lighting table {} is zeros here, and leftovers on a console", table));
    }
    for (u32 kind = 0; kind < kLightTableKinds; ++kind) {
        const auto table = static_cast<LightTable>(kind);
        // Libraries turn the three reflection tables on together, and red then stands in for the other two.
        const bool follows_red = (table == LightTable::ReflectGreen || table == LightTable::ReflectBlue) &&
                                 (uploaded.light >> kind & 1) == 0;
        if (follows_red || configuration_has(state.configuration, table) || !wants_table(plan, table)) continue;
        report.raise_at_register(
            rules::kTableNotInConfiguration, 0x1C3,
            fmt::format("table {} is on, but this layer configuration lacks it and does not look it up", name(kind)));
    }
}

void raise_missing_table(u32 id, std::string_view name, Report& report) {
    report.raise_at_register(rules::kTableNotUploaded, id,
                             fmt::format("the {} table is zeros here, and leftovers on a console", name));
}

void check_fog_tables(const DrawPlan& plan, const UploadedTables& uploaded, Report& report) {
    const std::array<bool, 4> channels = channels_used(plan);
    if (plan.fog_mode != FogMode::Off && (channels[0] || channels[1] || channels[2]) && !uploaded.fog)
        raise_missing_table(reg::kFogIndex, "fog", report);
    if (plan.fog_mode == FogMode::Gas && !uploaded.gas) raise_missing_table(reg::kGasIndex, "gas colour", report);
    if (plan.fog_mode == FogMode::Gas || plan.color.operation == ColorOperation::GasDensity) {
        report.raise(rules::kGasModel, "gas unit",
                     "nobody has published the arithmetic of gas, so this picture comes from a model");
    }
}

void check_procedural_tables(const DrawPlan& plan, const UploadedTables& uploaded, Report& report) {
    if (!plan.samples[kProceduralUnit]) return;
    const ProceduralState& state = plan.state.procedural;
    const LightingPlan& lighting = plan.lighting;
    const bool bumps =
        lighting.demand.any() && lighting.bump_mode != BumpMode::None && lighting.bump_unit == kProceduralUnit;
    const bool shadows =
        lighting.demand.any() && lighting.shadow.enabled && lighting.shadow.texture_unit == kProceduralUnit;
    const bool reads_alpha = plan.combiners.reads(CombinerSource::Texture3, 3) || (shadows && lighting.demand.alpha);
    const bool reads_colors = plan.combiners.reads_rgb(CombinerSource::Texture3) || bumps || shadows ||
                              (reads_alpha && !state.separate_alpha);
    const auto expect = [&](bool is_read, ProceduralTable table, std::string_view name) {
        if (is_read && bit_field(uploaded.procedural, static_cast<u32>(table), 1) == 0)
            raise_missing_table(reg::kProceduralIndex, name, report);
    };
    // The RGB map only chooses among the colours.
    expect(reads_colors && state.width > 1, ProceduralTable::RgbMap, "procedural RGB map");
    expect(reads_colors, ProceduralTable::Color, "procedural colour");
    expect(state.noise && (state.u.noise_amplitude != 0 || state.v.noise_amplitude != 0), ProceduralTable::Noise,
           "procedural noise");
    expect(reads_alpha && state.separate_alpha, ProceduralTable::AlphaMap, "procedural alpha map");
}

}  // namespace

void check_fragment_state(const DrawPlan& plan, const UploadedTables& uploaded, Machine& machine) {
    Report& report = machine.report;
    for (u32 number = 0; number < kImageUnits; ++number) {
        if (plan.samples[number]) check_texture(plan.state.textures, number, report);
    }
    check_light_tables(plan, uploaded, report);
    check_fog_tables(plan, uploaded, report);
    check_procedural_tables(plan, uploaded, report);
    check_combiner_sources(plan, report);
    check_merger(plan, machine);
}

}  // namespace pica200
