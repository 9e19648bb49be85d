// One job as hardware state and draws.
#include <cstring>

#include "pica200/scene/compile/units.h"

namespace pica200 {
namespace {

/// Around the models' bounds, for lines that are drawn outside them.
constexpr float kQuadPaddingPixels = 6;

/// The inputs of shaders/layout.pica.
VertexBuffer vertex_buffer_of(const SharedBytes& vertices) {
    using enum ElementType;
    return {vertices,
            sizeof(GpuVertex),
            {{0, F32, 3, offsetof(GpuVertex, position)},
             {1, I16, 4, offsetof(GpuVertex, normal)},
             {2, I16, 4, offsetof(GpuVertex, tangent)},
             {3, I16, 4, offsetof(GpuVertex, hull_normal)},
             {4, F32, 4, offsetof(GpuVertex, uv)},
             {5, F32, 4, offsetof(GpuVertex, weights)},
             {6, U8, 4, offsetof(GpuVertex, bone_rows)},
             {7, U8, 4, offsetof(GpuVertex, color)}}};
}

/// From (0, 0) to (1, 1), as a strip.
const SharedBytes& unit_square() {
    static const SharedBytes kVertices = [] {
        constexpr i16 kOne = 32767;
        Bytes bytes(4 * sizeof(GpuVertex));
        for (u32 corner = 0; corner < 4; ++corner) {
            const auto x = static_cast<float>(corner & 1);
            const auto y = static_cast<float>(corner >> 1);
            const GpuVertex vertex{{x, y, 0},    {0, 0, kOne, 0}, {kOne, 0, 0, 1}, {0, 0, kOne, 0},
                                   {x, y, x, y}, {1, 0, 0, 0},    {0, 0, 0, 0},    {255, 255, 255, 255}};
            std::memcpy(&bytes[corner * sizeof vertex], &vertex, sizeof vertex);
        }
        return SharedBytes(std::move(bytes));
    }();
    return kVertices;
}

SampleRect quad_of(const PictureContext& picture, const Job& job) {
    const SampleRect whole = picture.layout.picture();
    if (job.pass->geometry != Geometry::Bounds) return whole;
    const glm::mat4 to_clip = picture.camera.projection * picture.camera.from_world;
    Bounds seen;
    for (const glm::vec3 corner : corners_of(job.bounds)) {
        const glm::vec4 clip = to_clip * glm::vec4(corner, 1);
        if (!(clip.w > 0)) return whole;
        seen.add((glm::vec3(clip) / clip.w + 1.0F) / 2.0F);
    }
    const glm::vec2 size(whole.high);
    const glm::vec2 padding = kQuadPaddingPixels * glm::vec2(picture.layout.samples);
    return {glm::clamp(glm::floor(glm::vec2(seen.low) * size - padding), glm::vec2(0), size),
            glm::clamp(glm::ceil(glm::vec2(seen.high) * size + padding), glm::vec2(0), size)};
}

/// Neighbouring parts get very different shades.
float shade_of_part(u32 part) { return static_cast<float>((part * 7 + 3) % 17) / 16; }

class JobDrawer {
public:
    JobDrawer(const PictureContext& picture, const Job& job)
        : picture_(picture),
          job_(job),
          copy_(*job.copy),
          numbers_(job.subject->numbers),
          recorder_(picture.recorder),
          casts_shadow_(job.pass->phase == Phase::Shadow),
          view_(casts_shadow_ ? picture.shadow_view : picture.camera) {}

    void draw() {
        const SampleRect quad = quad_of(picture_, job_);
        if (quad.empty()) return;
        recorder_.label(job_.pass->name, job_.shared ? "" : job_.subject->label);
        send_output_state();
        send_fragment_state();
        const Uniforms uniforms(recorder_, *copy_.program);
        send_coordinates(picture_, job_, uniforms, quad);
        send_view_uniforms(uniforms);
        for (const UniformRule& uniform : copy_.uniforms) uniforms.set(uniform.name, uniform.value(numbers_));
        if (is_quad(job_.pass->geometry)) return draw_quad(uniforms, quad);
        for (const PosedBatch& posed : job_.subject->batches) draw_batch(uniforms, posed);
    }

private:
    [[nodiscard]] CullMode dropped_winding(bool mirrored) const {
        if (copy_.cull == Faces::None) return CullMode::None;
        return (copy_.cull == Faces::Back) != mirrored ? CullMode::Clockwise : CullMode::CounterClockwise;
    }

    void send_output_state() {
        const Framebuffer& target = picture_.buffer(job_.pass->target);
        raster_ = {.cull = dropped_winding(false), .viewport = whole_viewport(target)};
        MergerState merger = copy_.merger(numbers_);
        if (casts_shadow_) {
            raster_.depth_map = {.scale = 1, .offset = 1};
            merger.mode = MergerMode::ShadowMap;
            merger.depth = {.enabled = false, .write = false};
        } else {
            raster_.scissor = picture_.layout.scissor();
            const float heights =
                copy_.merger.depth_push.number(numbers_) / static_cast<float>(picture_.layout.pixels.y);
            raster_.depth_map.offset = 0 - heights * view_.depth_per_height();
        }
        recorder_.set(target);
        recorder_.set(raster_);
        recorder_.set(merger);
    }

    void send_fragment_state() {
        CombinerState combiners{.buffer_color = to_color(copy_.buffer_color(numbers_))};
        for (std::size_t i = 0; i < copy_.stages.size(); ++i) combiners.stages[i] = copy_.stages[i](numbers_);
        if (picture_.shot.fog && copy_.fog && job_.pass->target == kColorBuffer) {
            combiners.fog_mode = FogMode::Fog;
            combiners.fog_color = picture_.shot.fog->color;
        }
        recorder_.set(combiners);
        send_textures(picture_, job_, false);
        if (copy_.lighting) {
            picture_.lights.send(recorder_, *job_.pass, *copy_.lighting, *job_.subject->look, numbers_);
        } else {
            recorder_.set(LightingState{});
        }
    }

    void send_view_uniforms(const Uniforms& uniforms) const {
        const TargetLayout& layout = picture_.layout;
        uniforms.set_rows("projection",
                          casts_shadow_ ? view_.projection : layout.clip_from_picture() * view_.projection);
        const glm::vec2 pixel = 2.0F * glm::vec2(layout.samples) / glm::vec2(layout.buffer);
        uniforms.set("pixel", {pixel.y, pixel.x, 1 / pixel.y, 1 / pixel.x});
        uniforms.set("up", glm::vec4(glm::vec3(view_.from_world[1]), 1) * job_.subject->size);
        const float radius = picture_.models.radius();
        const float middle = (view_.from_world * glm::vec4(picture_.models.box.center(), 1)).z;
        uniforms.set("depth_span", {0.5F / radius, 0.5F - 0.5F * middle / radius, 0, 0});
        if (copy_.lighting && copy_.lighting->bump) {
            uniforms.set_flag(copy_.lighting->bump->space == NormalSpace::Tangent ? "tangent_frame" : "object_frame",
                              true);
        }
    }

    void draw_quad(const Uniforms& uniforms, const SampleRect& quad) {
        const glm::vec2 size(quad.high - quad.low);
        const std::array<glm::vec4, 3> placement{
            {{size.x, 0, 0, quad.low.x}, {0, size.y, 0, quad.low.y}, {0, 0, 0, -0.5F}}};
        uniforms.set("bones", placement);
        uniforms.set_rows("projection", picture_.layout.clip_from_samples());
        recorder_.set_vertices(vertex_buffer_of(unit_square()));
        recorder_.draw_arrays(0, 4, Topology::Strip);
    }

    void draw_batch(const Uniforms& uniforms, const PosedBatch& posed) {
        const Batch& batch = *posed.batch;
        if (const CullMode cull = dropped_winding(posed.mirrored);
            cull != raster_.cull && job_.pass->geometry != Geometry::Billboards) {
            raster_.cull = cull;
            recorder_.set(raster_);
        }
        if (job_.mirrored_normals) send_textures(picture_, job_, posed.mirrors_normal_map());
        std::array<glm::vec4, std::size_t{3} * kLargestPalette> rows{};
        for (std::size_t bone = 0; bone < posed.bones.size(); ++bone) {
            const glm::mat4 matrix = glm::transpose(view_.from_world * posed.bones[bone]);
            for (int row = 0; row < 3; ++row) rows[3 * bone + static_cast<std::size_t>(row)] = matrix[row];
        }
        uniforms.set("bones", std::span(rows).first(3 * posed.bones.size()));
        uniforms.set_flag("two_bones", batch.influences > 1);
        uniforms.set_flag("four_bones", batch.influences > 2);
        uniforms.set("part", posed.has_part_ids ? glm::vec4(1.0F / 255, 0, 1, 0)
                                                : glm::vec4(0, shade_of_part(posed.part), 0, 0));
        recorder_.set_vertices(vertex_buffer_of(posed.vertices));
        const bool sparse = job_.pass->geometry == Geometry::Billboards;
        recorder_.draw_elements(sparse ? sparse_vertices(posed, job_.pass->spacing.number(numbers_), picture_.cache)
                                       : batch.indices);
    }

    const PictureContext& picture_;
    const Job& job_;
    const PassCopy& copy_;
    Numbers numbers_;
    Recorder& recorder_;
    bool casts_shadow_;
    const View& view_;
    RasterState raster_;
};

}  // namespace

void draw_job(const PictureContext& picture, const Job& job) { JobDrawer(picture, job).draw(); }

}  // namespace pica200
