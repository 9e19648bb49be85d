// One draw, from vertex data to pixels:
// attributes -> vertex shader -> [geometry shader] -> primitive assembly -> rasteriser.
#pragma once

#include "pica200/pica/commands/port_memories.h"
#include "pica200/pica/draw/fragment_stage.h"
#include "pica200/pica/draw/geometry_stage.h"
#include "pica200/pica/draw/primitive_assembler.h"
#include "pica200/pica/draw/vertex_stage.h"

namespace pica200 {

class Pipeline {
public:
    Pipeline(Machine& machine, PortMemories& ports);

    void reset();
    void restart_primitive() { assembler_.restart(); }

    void draw_arrays();
    void draw_elements();
    /// Draws the whole vertices among these attributes, and returns how many attributes it used up.
    std::size_t draw_immediate(std::span<const Row> attributes);

    [[nodiscard]] const std::optional<Framebuffer>& last_framebuffer() const { return last_framebuffer_; }

private:
    /// Returns false if the draw is left out.
    bool begin_draw(u32 vertex_count);
    std::span<u32> corners_for(u32 count);
    void select_range(u32 first, u32 count);
    void draw_from_arrays();
    void draw(const VertexInputs& inputs);
    VertexSummary shade_into_mesh(const VertexInputs& inputs, const OutputRouting& routing, const RasterState& raster);
    void draw_through_geometry(const VertexInputs& inputs, const OutputRouting& routing, const DrawPlan& plan);
    void shade_vertices(ShaderRun run, const VertexInputs& inputs, const VertexStage::Sink& sink);
    /// Assembles and rasterises the first `length` corners of the mesh. `summary` is of its first `projected` vertices.
    void draw_mesh(u32 length, u32 projected, VertexSummary summary, const RasterState& raster);
    [[nodiscard]] ShaderRun plan_run(ShaderStore& store, const ShaderSettings& settings, u64 mapped_outputs) const;

    Machine& machine_;
    PortMemories& ports_;
    ShaderKernels kernels_;
    VertexStage vertex_stage_;
    GeometryStage geometry_stage_;
    PrimitiveAssembler assembler_;
    FragmentStage fragment_stage_;

    GeometryState geometry_;
    ShaderSettings vertex_settings_;
    ShaderSettings geometry_settings_;
    VertexSelection selection_;
    u32 length_ = 0;  ///< of the sequence of corners
    bool has_negative_color_ = false;
    GeometryFeed feed_;
    ShadedMesh mesh_;
    std::vector<VertexSummary> summaries_;  ///< by worker
    std::optional<Framebuffer> last_framebuffer_;
};

}  // namespace pica200
