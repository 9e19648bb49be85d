#include "pica200/golden/golden_changes.h"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/base/workers.h"
#include "pica200/golden/named_files.h"

namespace pica200 {
namespace {

namespace fs = std::filesystem;

using CasesByGolden = std::map<Path, const TestCase*>;

CasesByGolden cases_by_golden(const Suite& suite) {
    CasesByGolden cases;
    for (const TestCase& test : suite.cases)
        for (const Golden& golden : test.goldens)
            if (!golden.is_reference) cases.emplace(real_path(golden.file), &test);
    return cases;
}

/// Of two suites in one folder, whose paths therefore mean the same.
bool draw_the_same(const TestCase& a, const TestCase& b) {
    const auto real = [](const Path& file) { return file.empty() ? file : real_path(file); };
    return a.options == b.options && real(a.scene) == real(b.scene) && real(a.trace) == real(b.trace) &&
           a.last_frame == b.last_frame && a.screen == b.screen;
}

/// A copy of a suite, or a part of it for quick runs, loses nothing when a shared case is updated.
void protect_goldens_of(const Suite& other, const Suite& suite, const CasesByGolden& own, OutputFiles& outputs) {
    const bool side_by_side = real_path(other.file).parent_path() == real_path(suite.file).parent_path();
    for (const auto& [file, test] : cases_by_golden(other)) {
        const auto shared = own.find(file);
        if (shared != own.end() && side_by_side && draw_the_same(*shared->second, *test)) continue;
        if (!fs::exists(file)) continue;
        outputs.protect(file, fmt::format("the golden of \"{}\" in {}", test->name, other.file.string()),
                        R"(rename one of the cases, or give each suite a folder of its own with "goldens")");
    }
}

}  // namespace

GoldenChanges::GoldenChanges(const Suite& suite, OutputFiles& outputs, std::set<Path> fatal_models)
    : suite_(suite), outputs_(outputs), fatal_models_(std::move(fatal_models)) {}

void GoldenChanges::protect_claimed_files() {
    const std::scoped_lock lock(mutex_);
    if (unreadable_suites_) return;
    const CasesByGolden own = cases_by_golden(suite_);
    const Neighbours neighbours = neighbours_of(suite_);

    const auto protect_inputs = [&](const Suite& reader) {
        const auto protect = [&](const Path& file) {
            // Another suite may well compare its pictures with this one's goldens.
            if (&reader != &suite_ && own.contains(real_path(file))) return;
            outputs_.protect(file, "a file that a case of " + reader.file.string() + " reads",
                             "rename the case, or move that file out of the goldens folder");
        };
        const bool loads_models = share_a_folder(reader, suite_);
        tbb::parallel_for_each(files_named_in(reader.file), [&](const Path& file) {
            protect(file);
            if (loads_models && is_model_file(file.string()) && !fatal_models_.contains(file))
                run_independently([&] { std::ranges::for_each(files_of_model(file), protect); });
        });
    };
    run_independently([&] {
        protect_inputs(suite_);
        for (const Suite& other : neighbours.suites) {
            protect_goldens_of(other, suite_, own, outputs_);
            protect_inputs(other);
        }
    });
    unreadable_suites_ = neighbours.unreadable;
}

std::set<Path> GoldenChanges::models() const {
    std::set<Path> files = files_named_in(suite_.file);
    for (const Suite& other : neighbours_of(suite_).suites)
        if (share_a_folder(other, suite_)) files.merge(files_named_in(other.file));
    std::erase_if(files, [](const Path& file) { return !is_model_file(file.string()); });
    return files;
}

void GoldenChanges::write(const Golden& golden, const Image& picture) {
    if (fs::exists(golden.file)) protect_claimed_files();
    // A damaged golden is replaced too, whatever it looks like.
    outputs_.add(golden.file, encode_png(picture, PngEffort::Smallest), MissingFolder::Create, Replacing::AnyKind);
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(is_introduced_, true)) introduce_to_neighbours(suite_, outputs_);
}

std::vector<Path> GoldenChanges::orphans() {
    std::set<Path> used;
    for (const TestCase& test : suite_.cases) {
        for (const Golden& golden : test.goldens) used.insert(real_path(golden.file));
        if (!test.mask.empty()) used.insert(real_path(test.mask));
    }
    std::vector<Path> files = files_among_goldens(suite_);
    std::erase_if(files,
                  [&](const Path& file) { return lower_extension(file) != ".png" || used.contains(real_path(file)); });
    if (!files.empty()) protect_claimed_files();
    std::erase_if(files, [&](const Path& file) { return outputs_.is_protected(file); });
    return files;
}

std::vector<Path> GoldenChanges::prune() {
    std::vector<Path> files = orphans();
    for (const Path& orphan : files) {
        if (!unreadable_suites_->empty()) {
            throw Error({.file = unreadable_suites_->front().string(),
                         .cause = fmt::format("this suite cannot be read, and {} may be its golden", orphan.string()),
                         .remedy = "mend it or move it away, and prune again"});
        }
        outputs_.remove(orphan);
    }
    return files;
}

}  // namespace pica200
