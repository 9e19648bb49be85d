#include "pica200/scene/check/check.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <set>

#include "pica200/assets/describe.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/pica/trace/picture.h"
#include "pica200/scene/check/model_checks.h"
#include "pica200/scene/compile.h"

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
            report_.kind == AssetKind::Trace ? replay(read_citrace(report_.name)) : check_scene(open(cache));
        } catch (const Error& error) {
            add_error(error.problem());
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

    void add_error(Problem problem) {
        const auto is_reported = [&](const Finding& finding) { return finding.message.ends_with(problem.cause); };
        if (std::ranges::any_of(report_.findings, is_reported)) return;
        if (problem.file == report_.name) problem.file.clear();
        const std::string remedy = std::exchange(problem.remedy, {});
        report_.findings.push_back({Grade::Fail, FindingCategory::File, "unreadable", Error(problem).what(), remedy});
    }

    void check_models(const Shot& shot) {
        std::set<std::string> said;
        for (const Instance& instance : shot.instances) {
            const Model& model = *instance.model;
            report_.triangles = report_.triangles.value_or(0) + shown_triangles(model, instance.appearance);
            report_.bones = report_.bones.value_or(0) + bone_count(model);
            for (Finding& finding : check_model(model, instance.appearance, options_.budget)) {
                if (report_.kind == AssetKind::Scene)
                    finding.message = Path(model.name).filename().string() + ": " + finding.message;
                if (said.insert(finding.message).second) report_.findings.push_back(std::move(finding));
            }
        }
    }

    void check_scene(const Scene& scene) {
        if (report_.kind != AssetKind::Preset) check_models(*scene.at(scene.time()));
        const CompiledFrame frame = compile_frame(scene, scene.time());
        const std::size_t kibibytes = (frame.memory.targets + frame.memory.textures + 1023) / 1024;
        report_.vram_kib = kibibytes;
        options_.budget.vram_kib.judge(kibibytes, fmt::format("targets and textures take {} KiB", kibibytes),
                                       {.category = FindingCategory::Console,
                                        .rule = "vram",
                                        .remedy = "use smaller or compressed maps, or a smaller picture"},
                                       report_.findings);
        if (frame.memory.targets_outside_vram) {
            report_.findings.push_back({Grade::Fail, FindingCategory::Console, "targets",
                                        "a console has no room for its targets",
                                        "use a smaller picture, or no anti-aliasing"});
        }
        replay(frame.trace);
    }

    void replay(const Trace& trace) {
        Gpu gpu;
        gpu.replay(trace);
        report_.counters = gpu.counters();
        for (const Diagnostic& diagnostic : gpu.diagnostics()) {
            report_.findings.push_back({diagnostic.severity == Severity::Hang ? Grade::Fail : Grade::Warn,
                                        FindingCategory::Console, std::string(diagnostic.rule),
                                        diagnostic.place + ": " + diagnostic.cause, diagnostic.remedy});
        }
        if (options_.thumbnails && has_picture(gpu, trace.annotations))
            report_.thumbnail = thumbnail_of(read_picture(gpu, trace.annotations));
    }

    const CheckOptions& options_;
    AssetReport report_;
};

}  // namespace

std::vector<AssetReport> check_assets(std::span<const AssetName> assets, const CheckOptions& options,
                                      const std::function<void()>& on_done) {
    const auto cache = std::make_shared<AssetCache>();
    // A bad --preset is the user's slip, not a fault of every model.
    if (!options.preset.empty()) (void)Scene::open("cube", Json::object({{"preset", options.preset}}), cache);
    std::vector<AssetReport> reports(assets.size());
    tbb::parallel_for(std::size_t{0}, assets.size(), [&](std::size_t i) {
        // Isolated, so that a thread holds one asset in memory at a time.
        tbb::this_task_arena::isolate([&] { reports[i] = AssetChecker(assets[i], options).check(cache); });
        if (on_done) on_done();
    });
    return reports;
}

}  // namespace pica200
