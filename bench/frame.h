// Records a frame of the benchmark for the chip.
#pragma once

#include "pica200/assets/texture/prepare.h"
#include "pica200/pica/record/recorder.h"
#include "workloads.h"

namespace pica200::bench {

/// The state members are sent with each draw.
class BenchFrame {
public:
    /// Starts by clearing colour, depth and stencil.
    BenchFrame(u32 width, u32 height);

    Recorder recorder;
    Framebuffer target;
    RasterState raster;
    MergerState merger;
    TextureState textures;
    LightingState lighting;
    CombinerState combiners;

    /// A shader that transforms v0 by the identity, runs `body`, and declares `declarations` beside the position.
    void use_flat_shader(std::string_view declarations, std::string_view body, std::string_view geometry_shader = {});
    void use_shader(std::string_view text, std::string_view geometry_shader = {});
    void set_matrix(u32 first, const glm::mat4& matrix);
    void set_projection(const glm::mat4& opengl_projection);
    TextureUnit& bind_texture(u32 unit, u32 number, const TextureOptions& options = {});
    void set_stage(u32 number, CombinerOp op, std::array<CombinerSource, 3> sources, Rgba8 constant = {});
    /// The shader and the stage that give texture 0 times the vertex colour.
    void modulate_texture();
    void blend_without_depth();
    /// Makes the unit read a copy that each frame makes anew, and so has to decode anew.
    void copy_to_vram(TextureUnit& unit);
    void set_mesh(const BenchMesh& mesh);
    void send_state();
    void draw();
    Trace finish();

private:
    std::vector<std::unique_ptr<ShaderProgram>> programs_;
    SharedBytes indices_;
};

/// Each sets up its workload and draws it. `before_draws` may change the set-up.
using Variation = std::function<void(BenchFrame&)>;
void draw_fill(BenchFrame& frame, const Variation& before_draws = {});
void draw_lit(BenchFrame& frame);
void draw_characters(BenchFrame& frame);
void draw_tiny(BenchFrame& frame, const Variation& before_draws = {});
void draw_sprites(BenchFrame& frame, bool streamed);
void draw_world(BenchFrame& frame);

/// The rarer features, each on work that is otherwise a neighbour's. Returns false for an unknown name.
bool draw_corner(std::string_view name, BenchFrame& frame);

}  // namespace pica200::bench
