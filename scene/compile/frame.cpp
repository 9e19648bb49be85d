// A whole frame: plan the jobs, lay out the buffers, then draw and transfer each picture.
#include <set>

#include "pica200/lut/table.h"
#include "pica200/scene/compile.h"
#include "pica200/scene/compile/picture.h"

namespace pica200 {
namespace {

constexpr u32 kShadowMapSide = 512;
/// Unless the scene says, the ground reaches this many times as far as the models.
constexpr float kGroundReach = 1.5F;

float ground_radius(const Shot& shot, const FramedPoints& models) {
    return shot.ground ? shot.ground->radius.value_or(kGroundReach * models.radius()) : 0;
}

std::vector<Subject> subjects_of(const Shot& shot, const FramedPoints& models, double seconds, AssetCache& cache) {
    std::vector<Subject> subjects;
    if (shot.ground) {
        glm::mat4 transform(ground_radius(shot, models));
        transform[3] = {models.box.center().x, 0, models.box.center().z, 1};
        add_subjects(subjects, shot.ground->instance, transform, seconds, cache);
        subjects.back().is_ground = true;
    }
    for (const Instance& instance : shot.instances)
        add_subjects(subjects, instance, instance.transform, seconds, cache);
    for (Subject& subject : subjects) subject.numbers[kLightColorSlot] = glm::vec4(shot.lights.front().color, 1);
    return subjects;
}

View camera_of(const Shot& shot, const std::shared_ptr<const FramedPoints>& models, AssetCache& cache) {
    const Canvas& canvas = shot.canvas;
    const float aspect = canvas.pixel_aspect * static_cast<float>(canvas.width) / static_cast<float>(canvas.height);
    constexpr float kSquareDiagonal = 1.42F;
    const float reach =
        shot.ground ? kSquareDiagonal * ground_radius(shot, *models) + std::abs(models->box.center().y) : 0;
    return fit_camera(shot.camera, aspect, models, reach, cache);
}

class FrameCompiler {
public:
    FrameCompiler(const Scene& scene, double seconds)
        : cache_(scene.cache()),
          shot_(scene.at(seconds)),
          models_(framed_points(scene.extents(), cache_)),
          camera_(camera_of(*shot_, models_, cache_)),
          subjects_(subjects_of(*shot_, *models_, seconds, cache_)),
          jobs_(plan_jobs(subjects_, camera_.from_world)),
          sampled_(sampled_buffers(jobs_)),
          layout_(shot_->canvas,
                  std::ranges::any_of(sampled_, [](std::string_view name) { return name != kShadowBuffer; })) {}

    CompiledFrame compile() {
        attach_textures(jobs_, storage_for(*shot_), cache_);
        if (shot_->fog) send_fog(*shot_->fog);
        const float stereo = shot_->canvas.stereo;
        if (stereo > 0) {
            draw_picture(camera_.from_eye(-stereo / 2));
            // The shadow map serves both eyes.
            std::erase_if(jobs_, [](const Job& job) { return job.pass->phase == Phase::Shadow; });
            draw_picture(camera_.from_eye(stereo / 2));
        } else {
            draw_picture(camera_);
        }
        const MemoryUse memory = memory_use();
        return {recorder_.finish(), memory, camera_.target, camera_.distance};
    }

private:
    void send_fog(const Fog& fog) {
        recorder_.set_fog_table(pack_fog_table([&](double depth) {
            const double behind_target = camera_.distance_at(depth) - camera_.distance;
            return std::clamp((fog.end - behind_target) / (fog.end - fog.start), 0.0, 1.0);
        }));
    }

    /// Averaging and blending over a see-through background give colours that are already scaled by alpha.
    [[nodiscard]] bool is_premultiplied() const {
        const auto blends = [](const Job& job) { return job.pass->target == kColorBuffer && job.copy->merger.mixes(); };
        return shot_->canvas.background.a < 255 &&
               (shot_->canvas.antialias != Antialias::None || std::ranges::any_of(jobs_, blends));
    }

    void add_buffer(std::string_view name) {
        if (name == kShadowBuffer) {
            buffers_.push_back(
                {name, recorder_.allocate_target(kShadowMapSide, kShadowMapSide, ColorFormat::Rgba8, std::nullopt)});
            recorder_.clear_color(buffers_.back().framebuffer, {255, 255, 255, 255});
            shadow_view_ = light_view(shot_->lights.front(), camera_, *models_, true);
        } else if (name != kColorBuffer && name != kDepthBuffer) {
            Framebuffer buffer = buffers_.front().framebuffer;
            buffer.color_address = recorder_.allocate(sizeof(Rgba8) * buffer.width * buffer.height, MemoryKind::Vram);
            buffers_.push_back({name, buffer});
        }
    }

    /// Each picture has its own colour and depth, and borrows the other buffers.
    Framebuffer start_picture() {
        const Framebuffer target = layout_.allocate(recorder_);
        if (buffers_.empty()) {
            buffers_.push_back({kColorBuffer, target});
            for (const std::string_view name : sampled_) add_buffer(name);
        }
        const glm::vec4 background = to_unit_range(shot_->canvas.background);
        recorder_.clear_color(target,
                              to_color(background * glm::vec4(glm::vec3(is_premultiplied() ? background.a : 1), 1)));
        recorder_.clear_depth(target);
        buffers_.front().framebuffer = target;
        for (NamedBuffer& buffer : std::span(buffers_).subspan(1)) {
            if (buffer.name == kShadowBuffer) continue;
            buffer.framebuffer.depth_address = target.depth_address;
            recorder_.clear_color(buffer.framebuffer, {});
        }
        return target;
    }

    void draw_picture(const View& camera) {
        const Framebuffer target = start_picture();
        const ViewLights lights(shot_->lights, camera, cache_);
        const PictureContext picture{recorder_, cache_,       *shot_, layout_, *models_,
                                     camera,    shadow_view_, lights, buffers_};
        for (const Job& job : jobs_) draw_job(picture, job);
        layout_.present(recorder_, target, is_premultiplied());
    }

    [[nodiscard]] MemoryUse memory_use() const {
        const GpuAllocator& allocator = recorder_.memory();
        MemoryUse use{.targets = std::size_t{allocator.vram_bytes()} + allocator.spilled_bytes(),
                      .targets_outside_vram = allocator.spilled_bytes() > 0};
        std::set<const u8*> counted;
        const auto once = [&](const SharedBytes& bytes) {
            return counted.insert(bytes.data()).second ? bytes.size() : 0;
        };
        for (const Job& job : jobs_) {
            for (const auto& texture : {job.textures[0], job.textures[1], job.textures[2], job.mirrored_normals}) {
                if (texture) use.textures += once(texture->data);
            }
        }
        for (const Subject& subject : subjects_) {
            for (const PosedBatch& posed : subject.batches)
                use.geometry += once(posed.vertices) + once(posed.batch->indices);
        }
        return use;
    }

    AssetCache& cache_;
    std::shared_ptr<const Shot> shot_;
    std::shared_ptr<const FramedPoints> models_;
    View camera_;
    View shadow_view_;
    std::vector<Subject> subjects_;
    std::vector<Job> jobs_;
    std::vector<std::string_view> sampled_;
    TargetLayout layout_;
    std::vector<NamedBuffer> buffers_;  ///< the picture's own comes first
    Recorder recorder_;
};

}  // namespace

CompiledFrame compile_frame(const Scene& scene, double seconds) { return FrameCompiler(scene, seconds).compile(); }

}  // namespace pica200
