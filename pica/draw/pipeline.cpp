#include "pica200/pica/draw/pipeline.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/pica/diagnostics/shader_checks.h"
#include "pica200/pica/engines/external_registers.h"

namespace pica200 {
namespace {

constexpr u64 kStepsPerDraw = 4096;
constexpr u64 kStepsPerVertex = 8;
constexpr u32 kGeometryOutputMask = 0x7F;

constexpr FloatLanes kOnes = [] {
    FloatLanes ones{};
    ones.fill(1);
    return ones;
}();

/// Marks the time during which problems belong to a draw.
class DrawScope {
public:
    explicit DrawScope(Machine& machine) : machine_(machine) { machine.report.position.drawing = true; }
    DrawScope(const DrawScope&) = delete;
    DrawScope& operator=(const DrawScope&) = delete;
    ~DrawScope() {
        if (std::uncaught_exceptions() > exceptions_) return;
        machine_.report.position.drawing = false;
        machine_.report.position.draw = static_cast<u32>(++machine_.counters.draws);
    }

private:
    Machine& machine_;
    int exceptions_ = std::uncaught_exceptions();
};

}  // namespace

Pipeline::Pipeline(Machine& machine, PortMemories& ports)
    : machine_(machine),
      ports_(ports),
      kernels_(kernels_for<ShaderKernels>(machine.isa)),
      vertex_stage_(kernels_, machine),
      geometry_stage_(kernels_, machine),
      fragment_stage_(machine) {}

void Pipeline::reset() {
    assembler_.restart();
    geometry_stage_.reset();
    last_framebuffer_.reset();
}

bool Pipeline::begin_draw(u32 vertex_count) {
    if (vertex_count == 0 || machine_.is_past_last_draw()) return false;
    if (vertex_count > kMostDrawVertices) {
        throw Error({.cause = fmt::format("the draw has {} vertices, and at most {} are supported", vertex_count,
                                          kMostDrawVertices),
                     .remedy = "check NUMVERTICES, or split the draw"});
    }
    machine_.budget.spend(kStepsPerDraw + kStepsPerVertex * vertex_count);
    machine_.counters.vertices += vertex_count;
    geometry_ = decode_registers<GeometryState>(machine_.registers);
    vertex_settings_ = decode_registers<VertexShaderSettings>(machine_.registers);
    if (geometry_.runs_geometry_shader())
        geometry_settings_ = decode_registers<GeometryShaderSettings>(machine_.registers);
    feed_.group_sizes.clear();
    return true;
}

std::span<u32> Pipeline::corners_for(u32 count) {
    length_ = count;
    if (geometry_.runs_geometry_shader()) {
        feed_.corners.resize(count);
        return feed_.corners;
    }
    grow_for_vectors(mesh_.corners, count);
    return std::span(mesh_.corners).first(count);
}

void Pipeline::select_range(u32 first, u32 count) {
    selection_.select_range(first, corners_for(count));
    if (geometry_.runs_geometry_shader() && geometry_.input == GeometryInput::Variable) {
        machine_.report.raise_at_register(rules::kGroupsWithoutIndices, reg::kGeometryMode,
                                          "variable mode takes its groups from an index list, so nothing is drawn");
    }
}

void Pipeline::draw_arrays() {
    const DrawScope scope(machine_);
    const auto range = decode_registers<DrawRange>(machine_.registers);
    if (!begin_draw(range.vertex_count)) return;
    select_range(range.first_vertex, range.vertex_count);
    draw_from_arrays();
}

void Pipeline::draw_elements() {
    const DrawScope scope(machine_);
    const auto range = decode_registers<DrawRange>(machine_.registers);
    if (!begin_draw(range.vertex_count)) return;
    const u64 address = u64{address_in(machine_.registers[reg::kAttributeBase])} + range.index_offset;
    const MemoryView list =
        machine_.memory.read({address, u64{range.vertex_count} * (range.wide_indices ? 2 : 1)}, "an index list");
    IndexList indices{list.bytes, range.wide_indices};
    std::vector<u16> without_counts;
    if (geometry_.runs_geometry_shader() && geometry_.input == GeometryInput::Variable) {
        without_counts = split_groups(indices, feed_.group_sizes);
        indices = {raw_bytes(without_counts), true};
    }
    selection_.select_indexed(kernels_, indices, corners_for(indices.size()));
    draw_from_arrays();
}

std::size_t Pipeline::draw_immediate(std::span<const Row> attributes) {
    const auto geometry = decode_registers<GeometryState>(machine_.registers);
    const u32 group =
        geometry.runs_geometry_shader()
            ? vertices_per_primitive(geometry, decode_registers<GeometryShaderSettings>(machine_.registers))
            : 1;
    const auto count = static_cast<u32>(attributes.size() / geometry.vertex_inputs / group * group);
    if (count == 0) return 0;
    const DrawScope scope(machine_);
    if (begin_draw(count)) {
        select_range(0, count);
        VertexInputs inputs{.count = geometry.vertex_inputs};
        for (u32 number = 0; number < inputs.count; ++number) {
            inputs.attributes[number] = {reinterpret_cast<const u8*>(&attributes[number]),
                                         static_cast<u32>(inputs.count * sizeof(Row))};
        }
        draw(inputs);
    }
    return std::size_t{count} * geometry.vertex_inputs;
}

void Pipeline::draw_from_arrays() {
    draw(locate_attributes(decode_registers<VertexArrayState>(machine_.registers), ports_.fixed_attributes, selection_,
                           machine_));
}

void Pipeline::draw(const VertexInputs& inputs) {
    const bool has_geometry = geometry_.runs_geometry_shader();
    const auto map = decode_registers<OutputMap>(machine_.registers);
    const OutputRouting routing(map, OutputSlots(has_geometry ? geometry_settings_.output_mask & kGeometryOutputMask
                                                              : vertex_settings_.output_mask));
    const DrawPlan& plan = fragment_stage_.prepare(ports_.tables);
    last_framebuffer_ = plan.state.target;
    check_counts(geometry_, vertex_settings_, map, inputs.count, machine_.report);
    check_position_output(routing, machine_.report);
    machine_.targets.note_draw(plan.state.target, machine_.counters);
    has_negative_color_ = false;

    // Rows that only this draw ignores are stored too, because a vertex can be carried into the next.
    mesh_.attribute_rows = routing.mapped_rows |
                           (machine_.replay != nullptr && !machine_.replay->watch.empty() ? (1U << kAttributeRows) - 1
                                                                                          : plan.attribute_rows);
    mesh_.resize_vertices(has_geometry ? 0 : selection_.count());
    if (has_geometry) {
        draw_through_geometry(inputs, routing, plan);
    } else {
        draw_mesh(length_, selection_.count(), shade_into_mesh(inputs, routing, plan.state.raster), plan.state.raster);
    }
    // State that no fragment has read does no harm.
    if (!fragment_stage_.finish()) return;
    check_fragment_state(plan, ports_.uploaded, machine_);
    check_outputs_read(plan, map, routing, has_negative_color_, machine_.report);
}

void Pipeline::draw_mesh(u32 length, u32 projected, VertexSummary summary, const RasterState& raster) {
    assembler_.assemble(geometry_.topology, length, mesh_);
    summary.add(fragment_stage_.kernels().project_vertices(raster, projected, mesh_));
    has_negative_color_ |= summary.negative_color;
    machine_.counters.triangles += mesh_.triangle_count;
    check_depth_range(mesh_, summary, machine_.report);
    fragment_stage_.draw(mesh_, summary, !geometry_.runs_geometry_shader());
}

void Pipeline::shade_vertices(ShaderRun run, const VertexInputs& inputs, const VertexStage::Sink& sink) {
    const bool may_be_stale = ports_.vertex_code_is_stale && !geometry_.runs_geometry_shader();
    run.notes_executed |= may_be_stale || inputs.unfed != 0;
    const ShaderFindings findings = vertex_stage_.shade(run, inputs, selection_, sink);
    report_shader_findings(findings, run, ports_.vertex, machine_.report);
    check_unfed_attributes(findings, run, inputs.unfed, machine_.report);
    if (may_be_stale) check_vertex_code(findings, ports_.vertex, ports_.geometry, machine_.report);
}

ShaderRun Pipeline::plan_run(ShaderStore& store, const ShaderSettings& settings, u64 mapped_outputs) const {
    return {.operations = store.operations(),
            .code_words = store.code_words(),
            .settings = settings,
            .uniforms = store.uniforms().data(),
            .may_meet_subnormals = ports_.may_hold_subnormals(),
            .enabled_outputs = OutputSlots(settings.output_mask).planes,
            .mapped_outputs = mapped_outputs,
            .emits = &store == &ports_.geometry,
            .notes_executed = store.has_overflowed_uniform()};
}

VertexSummary Pipeline::shade_into_mesh(const VertexInputs& inputs, const OutputRouting& routing,
                                        const RasterState& raster) {
    summaries_.assign(machine_.workers.count(), {});
    ShaderRun run = plan_run(ports_.vertex, vertex_settings_, routing.mapped_planes);
    run.enabled_outputs = routing.mapped_planes;
    const auto store = [&](const FloatLanes* outputs, u32 first, u32 count, u32 worker) {
        VertexPlanes planes;  // NOLINT(cppcoreguidelines-pro-type-member-init): the other rows are not looked at
        for (u32 row = 0; row < kShadedRows; ++row) {
            if (!mesh_.stores(row)) continue;
            for (u32 axis = 0; axis < 4; ++axis) {
                const u8 plane = routing.planes[row][axis];
                planes[row][axis] = (plane == OutputRouting::kUnmapped ? kOnes : outputs[plane]).data();
            }
        }
        const VertexSummary found = fragment_stage_.kernels().store_vertices(raster, planes, first, count, mesh_);
        summaries_[worker].add(found);
    };
    shade_vertices(run, inputs, std::cref(store));
    VertexSummary summary;
    for (const VertexSummary& part : summaries_) summary.add(part);
    return summary;
}

void Pipeline::draw_through_geometry(const VertexInputs& inputs, const OutputRouting& routing, const DrawPlan& plan) {
    const OutputSlots slots(vertex_settings_.output_mask);
    for (u32 slot = 0; slot < geometry_.vertex_slots; ++slot) {
        grow_for_vectors(feed_.slots[slot], selection_.count());
        if (slot >= slots.count) std::fill_n(feed_.slots[slot].begin(), selection_.count(), Row{});
    }
    const auto save = [&](const FloatLanes* outputs, u32 first, u32 count, u32 /*worker*/) {
        for (u32 slot = 0; slot < std::min<u32>(slots.count, geometry_.vertex_slots); ++slot) {
            kernels_.save(outputs + std::size_t{4} * slots.registers[slot], count, &feed_.slots[slot][first]);
        }
    };
    shade_vertices(plan_run(ports_.vertex, vertex_settings_, 0), inputs, std::cref(save));
    ports_.vertex_code_is_stale = true;

    const u64 planes_read = routing.planes_of_rows(plan.attribute_rows | 1U << kPositionRow);
    const auto draw_batch = [&](u32 length) {
        draw_mesh(length, 0, {}, plan.state.raster);
        mesh_.resize_vertices(0);
    };
    const ShaderRun run = plan_run(ports_.geometry, geometry_settings_, routing.mapped_planes);
    ShaderFindings findings =
        geometry_stage_.run(run, geometry_, feed_, routing, ports_.geometry.uniforms(), mesh_, std::cref(draw_batch));
    findings.unwritten_outputs &= planes_read;
    report_shader_findings(findings, run, ports_.geometry, machine_.report);
}

}  // namespace pica200
