#include "pica200/pica/draw/geometry_stage.h"

#include <fmt/core.h>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// The chip sets b15 after each run, so that a shader can tell its first.
constexpr u16 kHasRunBoolean = 1 << 15;
constexpr u32 kCornersPerBatch = 3 * 8192;

/// Writes a primitive's vertices over the shader's own uniforms. Returns how many it has.
u32 write_primitive(const GeometryState& state, const GeometryFeed& feed, u32 primitive, u32 first_corner,
                    UniformTable& uniforms) {
    const bool variable = state.input == GeometryInput::Variable;
    const u32 size = variable ? feed.group_sizes[primitive] : state.fixed_vertices;
    u32 next = variable ? 1 : state.fixed_first_uniform;
    if (variable) uniforms[0].fill(static_cast<float>(size));
    for (u32 vertex = 0; vertex < size; ++vertex) {
        const u32 slots = variable && vertex >= state.full_vertices ? 1 : state.vertex_slots;
        for (u32 slot = 0; slot < slots && next < kFloatUniforms; ++slot)
            uniforms[next++] = feed.slots[slot][vertex_of(feed.corners[first_corner + vertex])];
    }
    return size;
}

bool takes_points(const GeometryState& state) {
    return state.input != GeometryInput::Variable && state.input != GeometryInput::Fixed;
}

}  // namespace

u32 vertices_per_primitive(const GeometryState& state, const ShaderSettings& settings) {
    if (!takes_points(state)) return state.fixed_vertices;
    if (settings.input_count % state.vertex_slots != 0) {
        throw Error({.cause = fmt::format("the geometry shader takes {} inputs, but each vertex has {}",
                                          settings.input_count, state.vertex_slots),
                     .remedy = "make its stride a multiple of the vertex shader's outputs"});
    }
    return settings.input_count / state.vertex_slots;
}

void GeometryStage::reset() {
    carried_ = {};
    emitter_ = {};
}

void GeometryStage::feed_points(const ShaderRun& run, const GeometryState& state, const GeometryFeed& feed, u32 first,
                                u32 count) {
    const u32 size = vertices_per_primitive(state, run.settings);
    Lanes<i32> numbers{};
    for (u32 vertex = 0; vertex < size; ++vertex) {
        for (u32 lane = 0; lane < count; ++lane)
            numbers[lane] = static_cast<i32>(vertex_of(feed.corners[(first + lane) * size + vertex]));
        for (u32 slot = 0; slot < state.vertex_slots; ++slot) {
            const AttributeSource source{reinterpret_cast<const u8*>(feed.slots[slot].data()), sizeof(Row)};
            unit_->feed(run.settings.input_registers[vertex * state.vertex_slots + slot], source, numbers, count);
        }
    }
}

void GeometryStage::spend_on_run(u32 count) {
    constexpr u64 kStepsPerEvent = 16;
    constexpr u32 kLeastLanesCharged = 8;
    machine_.budget.spend(std::exchange(unit_->findings.steps, 0) +
                          kStepsPerEvent * std::max(count, kLeastLanesCharged) * unit_->events().size());
}

ShaderFindings GeometryStage::run(ShaderRun run, const GeometryState& state, const GeometryFeed& feed,
                                  const OutputRouting& routing, UniformTable& uniforms, ShadedMesh& mesh,
                                  const BatchSink& sink) {
    if (!unit_) unit_ = std::make_unique<ShaderUnit>(kernels_);
    if (!takes_points(state)) lane_uniforms_.resize(kShaderLanes);
    emitter_.begin_batch();
    const auto play = [&](u32 count) {
        emitter_.play(unit_->events(), count, routing, state.topology, mesh);
        if (emitter_.length() < kCornersPerBatch) return;
        sink(emitter_.length());
        emitter_.begin_batch();
    };
    ShaderFindings findings;
    const auto primitives = static_cast<u32>(state.input == GeometryInput::Variable
                                                 ? feed.group_sizes.size()
                                                 : feed.corners.size() / vertices_per_primitive(state, run.settings));
    u32 corner = 0;
    u32 width = kShaderLanes;
    for (u32 first = 0; first < primitives;) {
        const u32 count = (run.settings.booleans & kHasRunBoolean) == 0 ? 1 : std::min(width, primitives - first);
        u32 next_corner = corner;
        if (takes_points(state)) {
            feed_points(run, state, feed, first, count);
        } else {
            for (u32 lane = 0; lane < count; ++lane) {
                lane_uniforms_[lane] = lane == 0 ? uniforms : lane_uniforms_[lane - 1];
                next_corner += write_primitive(state, feed, first + lane, next_corner, lane_uniforms_[lane]);
            }
            run.uniforms = lane_uniforms_[0].data();
            run.uniform_stride = count == 1 ? 0 : sizeof(UniformTable);
        }
        run.start = carried_;
        unit_->findings = {};
        bool has_ended = unit_->run(run, count);
        spend_on_run(count);
        // A lane's triangles come after all those of the lane before, so only a single lane can be played in parts.
        if (count > 1 && (!has_ended || unit_->lanes_depend_on_each_other())) {
            width = 1;
            continue;
        }
        play(count);
        while (!has_ended) {
            has_ended = unit_->resume();
            spend_on_run(count);
            play(count);
        }

        findings.add(unit_->findings);
        unit_->carry_over(carried_);
        if (!takes_points(state)) uniforms = lane_uniforms_[count - 1];
        run.settings.booleans |= kHasRunBoolean;
        machine_.registers[reg::kGeometryShader + reg::kBoolUniforms] |= kHasRunBoolean;
        corner = next_corner;
        first += count;
    }
    sink(emitter_.length());
    findings.unwritten_outputs = emitter_.take_stale_planes();
    return findings;
}

}  // namespace pica200
