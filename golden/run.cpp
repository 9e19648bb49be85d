#include "pica200/golden/run.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>

#include "pica200/base/error.h"
#include "pica200/base/image_file.h"
#include "pica200/base/workers.h"
#include "pica200/golden/explain/explain.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/scene/compile.h"

namespace pica200 {
namespace {

/// A case, ready to replay.
struct CaseInput {
    Trace trace;
    std::vector<SceneNote> notes;
    std::shared_ptr<const Image> mask;
};

std::string source_of(const TestCase& test) {
    const Json* model = test.options.is_object() ? test.options.find("model") : nullptr;
    return test.trace.string() + test.scene.string() + (model != nullptr ? model->dump() : "");
}

Tolerance tolerance_for(const TestCase& test, Plane plane) {
    return plane == Plane::Color ? test.tolerance : Tolerance{};
}

/// Nothing for a golden that has yet to be written, which a damaged one has too when it may be replaced.
std::optional<Image> read_golden(const Golden& golden, bool update) {
    if (golden.is_reference) return read_image(golden.file);
    if (!std::filesystem::exists(golden.file)) return std::nullopt;
    const Bytes file = read_file(golden.file);
    try {
        return decode_image(file, golden.file.string());
    } catch (const Error& error) {
        if (update) return std::nullopt;
        Problem problem = error.problem();
        problem.remedy = "restore it (with Git LFS: git lfs pull), or replace it with --update";
        throw Error(problem);
    }
}

GoldenResult check_golden(const TestCase& test, const Golden& golden, const Image& picture, const CaseInput& input,
                          GoldenChanges* updates) {
    GoldenResult result{&golden, Verdict::Missing};
    if (const std::optional<Image> expected = read_golden(golden, updates != nullptr)) {
        result.comparison = naming_file(test.mask.string(), [&] {
            return compare_images(*expected, picture, tolerance_for(test, golden.plane), input.mask.get(),
                                  golden.plane);
        });
        result.verdict = result.comparison->passes ? Verdict::Passed : Verdict::Failed;
    }
    if (result.verdict == Verdict::Passed || updates == nullptr || golden.is_reference) return result;
    updates->write(golden, picture);
    result.verdict = Verdict::Updated;
    return result;
}

}  // namespace

class CaseRunner::Shared {
public:
    explicit Shared(const std::string& isa) : isa_(isa), chips_([isa] { return Gpu({.isa = isa, .threads = 1}); }) {}

    /// A case with `own_threads` spreads over the cores; otherwise the cases do.
    CaseResult run(const TestCase& test, GoldenChanges* updates, bool own_threads) {
        const auto start = std::chrono::steady_clock::now();
        CaseResult result{.test = &test, .notes = test.idle_values};
        try {
            const CaseInput input = prepare(test);
            result.notes.insert(result.notes.end(), input.notes.begin(), input.notes.end());
            std::optional<Gpu> own;
            check(own_threads ? own.emplace(GpuOptions{.isa = isa_}) : chips_.local(), input, updates, result);
        } catch (const std::exception& error) {
            result.verdict = Verdict::Broken;
            result.error = error.what();
        }
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return result;
    }

    Evidence evidence(const TestCase& test, const GoldenResult& result) {
        const CaseInput input = prepare(test);
        const Plane plane = result.golden->plane;
        Gpu& gpu = chips_.local();
        Evidence evidence;
        if (result.comparison && result.comparison->differing > 0) {
            const PixelPosition worst{result.comparison->worst.x, result.comparison->worst.y};
            evidence.explanation = describe_explanation(explain_pixels(input.trace, gpu, {&worst, 1}, test.screen)[0]);
        } else {
            gpu.replay(input.trace);
        }
        evidence.result = ScreenPlanes(gpu, input.trace, test.screen).read(plane);
        if (!result.comparison) return evidence;
        evidence.golden = read_image(result.golden->file);
        if (evidence.golden.width == evidence.result.width && evidence.golden.height == evidence.result.height)
            evidence.difference =
                difference_image(evidence.golden, evidence.result, tolerance_for(test, plane), input.mask.get(), plane);
        return evidence;
    }

private:
    static void check(Gpu& gpu, const CaseInput& input, GoldenChanges* updates, CaseResult& result) {
        const TestCase& test = *result.test;
        naming_file(test.trace.string(), [&] { gpu.replay(input.trace); });
        result.diagnostics = gpu.diagnostics();
        if (gpu.would_hang()) result.verdict = Verdict::Hangs;
        ScreenPlanes planes(gpu, input.trace, test.screen);
        for (const Golden& golden : test.goldens) {
            const Image picture = naming_file(test.trace.string(), [&] { return planes.read(golden.plane); });
            result.goldens.push_back(check_golden(test, golden, picture, input, updates));
            result.verdict = std::max(result.verdict, result.goldens.back().verdict);
        }
    }

    CaseInput prepare(const TestCase& test) {
        CaseInput input;
        if (test.trace.empty()) {
            const Scene scene = Scene::open(test.scene.string(), test.options, cache_);
            input.trace = compile(scene);
            input.notes = notes_on(scene);
        } else {
            input.trace = *cache_->get<Trace>(CacheKey("trace").add_text(test.trace.string()), [&](CacheNotes& notes) {
                const SharedBytes file(read_file(test.trace));
                notes.bytes = file.size();
                return decode_citrace(file, test.trace.string());
            });
            if (test.last_frame)
                naming_file(test.trace.string(), [&] { end_after_frame(input.trace, *test.last_frame); });
        }
        if (test.mask.empty()) return input;
        input.mask = cache_->get<Image>(CacheKey("mask").add_text(test.mask.string()), [&](CacheNotes& notes) {
            Image mask = read_image(test.mask);
            notes.bytes = raw_bytes(mask.pixels).size();
            return mask;
        });
        return input;
    }

    std::string isa_;
    std::shared_ptr<AssetCache> cache_ = std::make_shared<AssetCache>();
    tbb::enumerable_thread_specific<Gpu> chips_;
};

CaseRunner::CaseRunner(const std::string& isa) : shared_(std::make_unique<Shared>(isa)) {}

CaseRunner::~CaseRunner() = default;

std::vector<CaseResult> CaseRunner::run(std::span<const TestCase* const> cases, GoldenChanges* updates,
                                        const std::function<void()>& on_done) {
    // Cases of one model run together, so that it is loaded once even if the cache cannot hold them all.
    std::vector<std::pair<std::string, std::size_t>> order;
    for (const TestCase* test : cases) order.emplace_back(source_of(*test), order.size());
    std::ranges::sort(order);

    const bool own_threads = cases.size() < static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    std::vector<CaseResult> results(cases.size());
    tbb::parallel_for(std::size_t{0}, order.size(), [&](std::size_t position) {
        const std::size_t index = order[position].second;
        run_independently([&] { results[index] = shared_->run(*cases[index], updates, own_threads); });
        if (on_done) on_done();
    });
    return results;
}

Evidence CaseRunner::evidence(const TestCase& test, const GoldenResult& result) {
    Evidence evidence;
    run_independently([&] { evidence = shared_->evidence(test, result); });
    return evidence;
}

}  // namespace pica200
