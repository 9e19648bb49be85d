#include "pica200/raster/observe.h"

#include <cstring>

namespace pica200 {
namespace {

u32 raw_pixel(const PixelBuffer& buffer, i32 index) {
    u32 value = 0;
    if (buffer.bytes_per_pixel != 0)
        std::memcpy(&value, buffer.pixels + std::size_t{buffer.bytes_per_pixel} * index, buffer.bytes_per_pixel);
    return value;
}

void record_stages(const DrawPlan& plan, const CombinerPlanes& planes, FragmentRecord& record) {
    for (u32 number = 0; number < kStageCount; ++number) {
        const CombinerProgram::Stage& compiled = plan.combiners.stages[number];
        StageRecord& stage = record.stages[number];
        stage.stage = plan.state.combiners.stages[number];
        for (u32 input = 0; input < 3; ++input) stage.inputs[input] = color_at(compiled.inputs[input], planes, 0);
        stage.result = color_at(compiled.result, planes, 0);
    }
}

}  // namespace

StoredPixel stored_pixel(const DrawPlan& plan, i32 index) {
    const u32 depth = raw_pixel(plan.depth.buffer, index);
    const bool has_color = plan.color.buffer.bytes_per_pixel != 0;
    return {has_color ? unpack_pixel(plan.color.format, raw_pixel(plan.color.buffer, index)) : Rgba8{},
            depth & plan.depth.depth_bits, static_cast<u8>(depth >> 24)};
}

void record_fragment(const DrawJob& job, i32 fragment, const Workspace& work, FragmentRecord& record) {
    const DrawPlan& plan = job.plan;
    const Framebuffer& target = plan.state.target;
    const auto word = static_cast<u32>(fragment);
    const u32 y = bit_field(word, kFragmentRowShift, kFragmentSlotShift - kFragmentRowShift);
    const u32 triangle = work.batch.triangles[slot_of(fragment)];
    const auto color_of = [&](CombinerSource source) { return color_at(work.colors[static_cast<u32>(source)], 0); };
    record.pixel = {target.color_address, bit_field(word, 0, kFragmentRowShift),
                    target.top_row_first ? target.height - 1 - y : y};
    record.triangle = job.mesh.origins.empty() ? triangle : job.mesh.origins[triangle];
    record.depth = work.depth[0];
    record.integer_depth = static_cast<u32>(
        double{record.depth} * (plan.state.merger.mode == MergerMode::ShadowMap ? 0xFFFFFF : plan.depth.depth_bits));
    record.vertex_color = color_of(CombinerSource::VertexColor);
    if (record.lighting) {
        record.lighting->primary = color_of(CombinerSource::Primary);
        record.lighting->secondary = color_of(CombinerSource::Secondary);
        if (!plan.state.lighting.fresnel_primary_alpha) record.lighting->primary.a = 255;
        if (!plan.state.lighting.fresnel_secondary_alpha) record.lighting->secondary.a = 255;
    }
    record_stages(plan, work.colors, record);
    record.fog_mode = plan.fog_mode;
    record.color = unpack_pixel(ColorFormat::Rgba8, static_cast<u32>(work.color[0]));
    record.merger = plan.state.merger;
    record.before = stored_pixel(plan, work.places.indices[0]);
}

}  // namespace pica200
