#include "pica200/scene/check/check.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <set>

#include "pica200/assets/describe.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/base/workers.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/pica/trace/picture.h"
#include "pica200/scene/check/model_checks.h"
#include "pica200/scene/compile.h"
#include "pica200/scene/sequence.h"

namespace pica200 {
namespace {

Bytes thumbnail_of(const Image& picture) {
    constexpr int kWidest = 200;
    const int longest = std::max({picture.width, picture.height, kWidest});
    const auto scaled = [&](int side) { return std::max(1, side * kWidest / longest); };
    return encode_png(resized(picture, scaled(picture.width), scaled(picture.height), true), PngEffort::Smallest);
}

class AssetChecker {
public:
    AssetChecker(const AssetName& asset, const CheckOptions& options)
        : options_(options), report_{asset.name, asset.kind} {}

    AssetReport check(const std::shared_ptr<AssetCache>& cache) {
        try {
            report_.kind == AssetKind::Trace ? replay(read_citrace(report_.name), true) : check_scene(open(cache));
        } catch (const Error& error) {
            add_error(error.problem());
        } catch (const std::exception& error) {
            add_error({.cause = error.what()});
        }
        for (Finding& finding : report_.findings)
            if (options_.strict) finding.grade = Grade::Fail;
        std::ranges::stable_sort(report_.findings, std::greater(), &Finding::grade);
        return std::move(report_);
    }

private:
    /// With stand-ins, a missing map is one finding among the others.
    [[nodiscard]] Scene open(const std::shared_ptr<AssetCache>& cache) const {
        if (report_.kind == AssetKind::Preset) return Scene::open("", Json::object({{"preset", report_.name}}), cache);
        Json keys = Json::object({{"stand_in_textures", true}});
        if (report_.kind == AssetKind::Model && !options_.preset.empty()) keys["preset"] = options_.preset;
        return Scene::open(report_.name, keys, cache);
    }

    [[nodiscard]] Finding finding_of(Problem problem, Grade grade, std::string rule) const {
        if (problem.file == report_.name) problem.file.clear();
        const std::string remedy = std::exchange(problem.remedy, {});
        return {grade, FindingCategory::File, std::move(rule), Error(problem).what(), remedy};
    }

    void add_error(const Problem& problem, const std::string& moment = "") {
        const auto is_reported = [&](const Finding& finding) { return finding.message.ends_with(problem.cause); };
        if (std::ranges::any_of(report_.findings, is_reported)) return;
        report_.findings.push_back(finding_of(problem, Grade::Fail, "unreadable"));
        report_.findings.back().message.insert(0, moment);
    }

    /// A fault that lasts through a scene is one finding.
    void add(Finding finding) {
        if (said_.insert(finding.rule + finding.message).second) report_.findings.push_back(std::move(finding));
    }

    /// A model is checked with all its maps, whatever the preset; a scene or a preset only with what it draws.
    [[nodiscard]] std::vector<DrawnMaterial> materials_of(const Instance& instance) const {
        std::vector<DrawnMaterial> materials;
        for (std::size_t i = 0; i < instance.looks.size(); ++i) {
            DrawnMaterial& material = materials.emplace_back(as_delivered(instance.appearance.materials[i]));
            if (report_.kind != AssetKind::Model) material.maps.clear();
            std::ranges::copy(drawn_maps(instance.looks[i]), std::back_inserter(material.maps));
        }
        return materials;
    }

    void check_instance(const Instance& instance, bool with_geometry) {
        const Model& model = *instance.model;
        const std::vector<DrawnMaterial> materials = materials_of(instance);
        auto key = CacheKey("instance").add(&model);
        std::set<u32> shown;
        for (std::size_t part = 0; part < model.parts.size(); ++part) {
            if (!instance.appearance.visible[part]) continue;
            key.add(part);
            for (const Mesh& mesh : model.parts[part].meshes) shown.insert(mesh.material);
        }
        for (const u32 material : shown) {
            for (const DrawnMap& map : materials[material].maps) {
                key.add(material, map.value->map.uv_set, map.coordinates, map.is_normal_map);
                if (!checked_maps_.emplace(map.value->map.image, map.value->t3x).second) continue;
                for (Finding& finding : check_map(map, options_.budget)) add(std::move(finding));
            }
        }
        if (!with_geometry || !checked_models_.emplace(key.bytes(), instance.model).second) return;
        const std::string prefix = report_.kind == AssetKind::Scene ? Path(model.name).filename().string() + ": " : "";
        for (Finding& finding : check_model(model, instance.appearance, materials, options_.budget)) {
            finding.message.insert(0, prefix);
            add(std::move(finding));
        }
        for (const auto& [rule, cause, remedy] : model.notes.remarks)
            add({Grade::Warn, FindingCategory::File, rule, prefix + cause, remedy});
    }

    void check_instances(const Shot& shot, bool gives_figures) {
        const bool has_models = report_.kind != AssetKind::Preset;
        for (const Instance& instance : shot.instances) {
            check_instance(instance, has_models);
            if (!has_models || !gives_figures) continue;
            report_.triangles = report_.triangles.value_or(0) + shown_triangles(*instance.model, instance.appearance);
            report_.bones = report_.bones.value_or(0) + bone_count(*instance.model);
        }
        if (shot.ground) check_instance(shot.ground->instance, false);
    }

    /// The figures and the thumbnail are those of the scene's own time, but for VRAM, which is the most at any.
    void check_moment(const Scene& scene, double seconds) {
        const bool gives_figures = seconds == scene.time();
        CompiledFrame frame;
        std::exception_ptr refusal;
        try {
            // First, so that the maps' sizes are known without decoding them a second time.
            frame = compile_frame(scene, seconds);
        } catch (const Error&) {
            refusal = std::current_exception();
        }
        check_instances(*scene.at(seconds), gives_figures);
        if (refusal) std::rethrow_exception(refusal);
        const std::size_t kibibytes = (frame.memory.targets + frame.memory.textures + 1023) / 1024;
        report_.vram_kib = std::max(report_.vram_kib.value_or(0), kibibytes);
        targets_spill_ = targets_spill_ || frame.memory.targets_outside_vram;
        replay(frame.trace, gives_figures);
    }

    void check_memory() {
        if (const std::optional<std::size_t> kibibytes = report_.vram_kib) {
            options_.budget.vram_kib.judge(*kibibytes, fmt::format("targets and textures take {} KiB", *kibibytes),
                                           {.category = FindingCategory::Console,
                                            .rule = "vram",
                                            .remedy = "use smaller or compressed maps, or a smaller picture"},
                                           report_.findings);
        }
        if (targets_spill_) {
            add({Grade::Fail, FindingCategory::Console, "targets", "a console has no room for its targets",
                 "use a smaller picture, or no anti-aliasing"});
        }
    }

    void check_scene(const Scene& scene) {
        std::vector<double> times = scene.turning_points();
        std::erase(times, scene.time());
        times.insert(times.begin(), scene.time());
        double seconds = 0;
        try {
            for (const double time : times) check_moment(scene, seconds = time);
            // Reading alone is quick, and finds a light that crosses its target on some frame.
            const double last = times.size() > 1 ? std::ranges::max(times) : -1;
            for (u32 frame = 0; frame < kMaxSequenceFrames && frame <= last * scene.frames_per_second(); ++frame)
                (void)scene.at(seconds = frame / scene.frames_per_second());
        } catch (const Error& error) {
            add_error(error.problem(), seconds == scene.time() ? "" : fmt::format("at {:g} seconds: ", seconds));
        }
        check_memory();
        for (const SceneNote& note : notes_on(scene))
            if (note.rule == kNoEffectRule) add(finding_of(note.problem, Grade::Warn, note.rule));
    }

    void replay(const Trace& trace, bool gives_figures) {
        gpu_.replay(trace);
        for (const Diagnostic& diagnostic : gpu_.diagnostics()) {
            // The "targets" finding is the one cause behind each buffer that a scene has outside VRAM.
            const bool is_spill = targets_spill_ && diagnostic.rule.ends_with("-outside-vram");
            const std::string cause = is_spill ? "" : diagnostic.part + diagnostic.cause;
            if (!said_.insert(std::string(diagnostic.rule) + cause).second) continue;
            add({diagnostic.severity == Severity::Hang ? Grade::Fail : Grade::Warn, FindingCategory::Console,
                 std::string(diagnostic.rule), diagnostic.place + ": " + diagnostic.cause, diagnostic.remedy});
        }
        if (!gives_figures) return;
        report_.counters = gpu_.counters();
        if (options_.thumbnails && has_picture(gpu_, trace.annotations))
            report_.thumbnail = thumbnail_of(read_picture(gpu_, trace.annotations));
    }

    const CheckOptions& options_;
    AssetReport report_;
    Gpu gpu_;
    std::set<std::string> said_;
    std::set<std::pair<SharedImage, std::shared_ptr<const Bytes>>> checked_maps_;
    std::map<std::string, std::shared_ptr<const Model>> checked_models_;  ///< held, since a key has the address
    bool targets_spill_ = false;
};

}  // namespace

std::vector<AssetReport> check_assets(std::span<const AssetName> assets, const CheckOptions& options,
                                      const std::function<void()>& on_done) {
    const auto cache = std::make_shared<AssetCache>();
    // A bad --preset is the user's slip, not a fault of every model.
    if (!options.preset.empty()) (void)Scene::open("cube", Json::object({{"preset", options.preset}}), cache);
    std::vector<AssetReport> reports(assets.size());
    tbb::parallel_for(std::size_t{0}, assets.size(), [&](std::size_t i) {
        run_independently([&] { reports[i] = AssetChecker(assets[i], options).check(cache); });
        if (on_done) on_done();
    });
    return reports;
}

}  // namespace pica200
