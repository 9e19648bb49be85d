#include <fmt/core.h>

#include <bit>

#include "pica200/pica/diagnostics/draw_checks.h"
#include "pica200/pica/registers/fragment_fields.h"

namespace pica200 {
namespace {

bool is_legal_side(u32 side) { return std::has_single_bit(side) && side >= 8 && side <= 1024; }

void check_texture(const TextureState& state, u32 number, Report& report) {
    const TextureUnit& unit = state.units[number];
    if (!unit.enabled || unit.address == 0 || unit.format > TextureFormat::Etc1a4 ||
        (number == 0 && unit.kind >= TextureKind::Disabled))
        return;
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
    if (spans_vram_banks({unit.address, layout.source_bytes()}))
        report.raise_at_register(rules::kSpansVramBanks, id + 4, "the texture lies in both banks of VRAM");
    if (number == 1 && unit.address - kVramStart < kVramSize) {
        if (unit.format == TextureFormat::L4)
            report.raise_at_register(rules::kL4InVram, id + 5,
                                     "an L4 texture in VRAM on unit 1 is corrupted, and hangs a console after a while");
        if (unit.format == TextureFormat::A4)
            report.raise_at_register(rules::kFourBitsInVram, id + 5,
                                     "an A4 texture in VRAM on unit 1 probably hangs a console, as an L4 one does");
    }
    if (const FaceAddresses faces = face_addresses(unit.address, state);
        layout.faces > 1 && !std::is_sorted(faces.begin(), faces.end())) {
        report.raise_at_register(
            rules::kCubeFaceOrder, id + 5,
            "the faces are not in rising order within the 32 MiB that they share the upper address bits of");
    }
}

void check_light_tables(const DrawPlan& plan, const UploadedTables& uploaded, Report& report) {
    const LightingState& state = plan.state.lighting;
    if (!plan.lighting.demand.any()) return;
    const auto name = [](u32 kind) { return names_of(LightTable{})[kind]; };
    if (const u32 missing = plan.lighting.tables_read & ~uploaded.light; missing != 0) {
        const auto number = static_cast<u32>(std::countr_zero(missing));
        const std::string table = number < 8 ? std::string(name(number))
                                             : fmt::format("{} of light {}", number < 16 ? "sp" : "da", number % 8);
        report.raise_at_register(rules::kTableNotUploaded, reg::kLightTableIndex,
                                 fmt::format("lighting table {} is zeros here, and leftovers on a console", table));
    }
    const auto slots = std::span(state.slots).first(state.light_count);
    for (u32 kind = 0; kind < kLightTableKinds; ++kind) {
        const auto table = static_cast<LightTable>(kind);
        const bool enabled = table == LightTable::Spot ? std::any_of(slots.begin(), slots.end(),
                                                                     [&](u8 light) { return state.lights[light].spot; })
                                                       : state.table(table).enabled;
        // Libraries turn the three reflection tables on together, and red then stands in for the other two.
        const bool follows_red = (table == LightTable::ReflectGreen || table == LightTable::ReflectBlue) &&
                                 (uploaded.light >> kind & 1) == 0;
        if (!enabled || follows_red || configuration_has(state.configuration, table)) continue;
        report.raise_at_register(
            rules::kTableNotInConfiguration, 0x1C3,
            fmt::format("table {} is on, but this layer configuration lacks it and does not look it up", name(kind)));
    }
}

void check_other_tables(const DrawPlan& plan, const UploadedTables& uploaded, Report& report) {
    const auto expect = [&](bool is_missing, u32 id, std::string_view name) {
        if (is_missing)
            report.raise_at_register(rules::kTableNotUploaded, id,
                                     fmt::format("the {} table is zeros here, and leftovers on a console", name));
    };
    expect(plan.fog_mode != FogMode::Off && !uploaded.fog, reg::kFogIndex, "fog");
    expect(plan.fog_mode == FogMode::Gas && !uploaded.gas, reg::kGasIndex, "gas colour");
    if (plan.fog_mode == FogMode::Gas || plan.color.operation == ColorOperation::GasDensity) {
        report.raise(rules::kGasModel, "gas unit",
                     "nobody has published the arithmetic of gas, so this picture comes from a model");
    }
    if (!plan.samples[kProceduralUnit]) return;
    const auto lacks = [&](ProceduralTable table) {
        return bit_field(uploaded.procedural, static_cast<u32>(table), 1) == 0;
    };
    expect(lacks(ProceduralTable::RgbMap), reg::kProceduralIndex, "procedural RGB map");
    expect(lacks(ProceduralTable::Color), reg::kProceduralIndex, "procedural colour");
    expect(plan.state.procedural.noise && lacks(ProceduralTable::Noise), reg::kProceduralIndex, "procedural noise");
    expect(plan.state.procedural.separate_alpha && lacks(ProceduralTable::AlphaMap), reg::kProceduralIndex,
           "procedural alpha map");
}

template <class Half>
void check_stage_half(const CombinerState& state, Half CombinerStage::*half, Report& report) {
    const auto reads = [&](u32 stage, CombinerSource source) {
        const Half& settings = state.stages[stage].*half;
        return std::count(settings.sources.begin(), settings.sources.begin() + input_count(settings.op), source) != 0;
    };
    if (reads(0, CombinerSource::Buffer))
        report.raise_at_register(rules::kFirstStageSource, fields::kStageIds[0], "in stage 0 the buffer reads as zero");
    if (reads(0, CombinerSource::Previous) && (state.stages[0].*half).sources[2] != CombinerSource::VertexColor) {
        report.raise_at_register(rules::kFirstStageSource, fields::kStageIds[0],
                                 "in stage 0, PREVIOUS is that stage's third source");
    }
    // Reading the initial colour is fine if a later stage reads what was written.
    u32 first_update = 0;
    while (first_update < kStageCount && !(state.stages[first_update].*half).update_buffer) ++first_update;
    bool is_read_in_time = false;
    for (u32 stage = first_update + 2; stage < kStageCount; ++stage)
        is_read_in_time |= reads(stage, CombinerSource::Buffer);
    if (first_update + 1 < kStageCount && reads(first_update + 1, CombinerSource::Buffer) && !is_read_in_time) {
        report.raise_at_register(
            rules::kCombinerBufferLag, fields::kStageIds[first_update + 1],
            fmt::format("what stage {} writes to the buffer arrives only in stage {}", first_update, first_update + 2));
    }
}

void check_mapped_outputs(const DrawPlan& plan, const OutputRouting& routing, Report& report) {
    const auto expect = [&](bool is_used, VertexRow row, u32 axis, std::string_view what) {
        if (!is_used || routing.planes[row][axis] != OutputRouting::kUnmapped) return;
        report.raise_at_register(rules::kUnmappedOutput, reg::kOutputMap,
                                 fmt::format("no output is mapped to {}, so all its components are 1", what));
    };
    expect(true, kPositionRow, 0, "the position");
    expect(plan.interpolates(kColorRow), kColorRow, 0, "the vertex colour");
    expect(plan.interpolates(kQuaternionRow), kQuaternionRow, 0, "the normal quaternion");
    expect(plan.interpolates(kViewRow), kViewRow, 0, "the view vector");
    for (u32 unit = 0; unit <= kProceduralUnit; ++unit)
        expect(plan.samples[unit], plan.coordinates[unit].row, plan.coordinates[unit].first_axis,
               "a texture's coordinates");
}

}  // namespace

void check_fragment_state(const DrawPlan& plan, const OutputRouting& routing, const UploadedTables& uploaded,
                          Machine& machine) {
    Report& report = machine.report;
    for (u32 number = 0; number < kImageUnits; ++number) check_texture(plan.state.textures, number, report);
    check_light_tables(plan, uploaded, report);
    check_other_tables(plan, uploaded, report);
    check_stage_half(plan.state.combiners, &CombinerStage::rgb, report);
    check_stage_half(plan.state.combiners, &CombinerStage::alpha, report);
    check_mapped_outputs(plan, routing, report);
}

}  // namespace pica200
