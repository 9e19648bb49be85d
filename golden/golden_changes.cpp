#include "pica200/golden/golden_changes.h"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/base/image_file.h"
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
    const bool side_by_side = folder_of(other.file) == folder_of(suite.file);
    for (const auto& [file, test] : cases_by_golden(other)) {
        const auto shared = own.find(file);
        if (shared != own.end() && side_by_side && draw_the_same(*shared->second, *test)) continue;
        if (!fs::exists(file)) continue;
        outputs.protect(file, fmt::format("the golden of \"{}\" in {}", test->name, other.file.string()),
                        R"(rename one of the cases, or give each suite a folder of its own with "goldens")");
    }
}

Bytes encode_golden(const Image& picture) { return encode_png(picture, PngEffort::Smallest); }

/// Whether `--update` would have written these very bytes, unlike a screenshot or a painted map.
bool is_written_as_golden(const Path& file) {
    try {
        const Bytes content = read_file(file);
        return encode_golden(decode_image(content, file.string())) == content;
    } catch (const Error&) {
        return false;
    }
}

void protect_input(const Path& file, const Path& reader, OutputFiles& outputs) {
    outputs.protect(file, "a file that a case of " + reader.string() + " reads",
                    "rename the case, or move that file out of the goldens folder");
}

}  // namespace

GoldenChanges::GoldenChanges(const Suite& suite, OutputFiles& outputs, std::set<Path> fatal_models)
    : suite_(suite), outputs_(outputs), fatal_models_(std::move(fatal_models)) {}

void GoldenChanges::protect_named_files() {
    const std::scoped_lock lock(mutex_);
    if (unreadable_suites_) return;
    const CasesByGolden own = cases_by_golden(suite_);
    const auto protect_inputs = [&](const Suite& reader) {
        const bool is_close = share_a_folder(reader, suite_);
        for (const Path& file : files_named_in(reader.document, is_close ? &damaged_inputs_ : nullptr)) {
            // Another suite may well compare its pictures with this one's goldens.
            if (&reader == &suite_ || !own.contains(real_path(file)) || !is_written_as_golden(file))
                protect_input(file, reader.file, outputs_);
            if (is_close && is_model_file(file.string())) unloaded_models_.emplace(file, reader.file);
        }
    };
    protect_inputs(suite_);
    Neighbours neighbours = neighbours_of(suite_);
    for (const Suite& other : neighbours.suites) {
        protect_goldens_of(other, suite_, own, outputs_);
        protect_inputs(other);
    }
    unreadable_suites_ = std::move(neighbours.unreadable);
}

void GoldenChanges::protect_files_of_models() {
    const std::scoped_lock lock(mutex_);
    std::mutex damaged_mutex;
    const auto look_into = [&](const Path& model, const Path& reader) {
        const auto files = fatal_models_.contains(model) ? std::nullopt : files_of_model(model);
        for (const Path& file : files.value_or(std::vector<Path>())) protect_input(file, reader, outputs_);
        const std::scoped_lock damaged_lock(damaged_mutex);
        if (!files) damaged_inputs_.emplace_back(model);
    };
    if (unloaded_models_.empty()) return;
    run_independently([&] {
        tbb::parallel_for_each(unloaded_models_, [&](const auto& entry) {
            run_independently([&] { look_into(entry.first, entry.second); });
        });
    });
    std::ranges::sort(damaged_inputs_, {}, &DamagedFile::path);
    unloaded_models_.clear();
}

std::vector<Path> GoldenChanges::models() {
    protect_named_files();
    std::vector<Path> files;
    for (const auto& [model, reader] : unloaded_models_) files.push_back(model);
    return files;
}

std::optional<Path> GoldenChanges::damaged_file_naming(const Path& picture) const {
    const auto found = std::ranges::find_if(
        damaged_inputs_, [&](const DamagedFile& file) { return file.mentions(picture.filename().string()); });
    return found == damaged_inputs_.end() ? std::nullopt : std::optional(found->path());
}

/// A file that cannot be read stops only the updates that its text gives reason to doubt.
void GoldenChanges::require_undisputed(const Path& golden) const {
    std::optional<Path> rival = damaged_file_naming(golden);
    const std::string name = golden.lexically_relative(suite_.golden_folder).generic_string();
    for (const DamagedFile& suite : *unreadable_suites_) {
        // Either a case's whole name, or the name of a matrix.
        for (const std::string& start :
             {Path(name).replace_extension().string(), name.substr(0, name.find_first_of("/."))})
            if (suite.mentions('"' + start + '"') || suite.mentions(name)) rival = suite.path();
    }
    if (!rival) return;
    throw Error({.file = golden.string(),
                 .cause = fmt::format("{} cannot be read, and seems to use this file too", rival->string()),
                 .remedy = "mend it or move it away, and update again"});
}

void GoldenChanges::write(const Golden& golden, const Image& picture) {
    if (fs::exists(golden.file)) {
        protect_named_files();
        protect_files_of_models();
        require_undisputed(golden.file);
    }
    // A damaged golden is replaced too, whatever it looks like.
    outputs_.add(golden.file, encode_golden(picture), MissingFolder::Create, Replacing::AnyKind);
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
    const auto is_claimed = [&](const Path& file) { return outputs_.is_protected(file); };
    if (!files.empty()) protect_named_files();
    std::erase_if(files, is_claimed);
    if (!files.empty()) protect_files_of_models();
    std::erase_if(files, is_claimed);
    return files;
}

GoldenChanges::Pruning GoldenChanges::prune() {
    Pruning pruning;
    for (const Path& orphan : orphans()) {
        if (!unreadable_suites_->empty()) {
            throw Error({.file = unreadable_suites_->front().path().string(),
                         .cause = fmt::format("this suite cannot be read, and {} may be its golden", orphan.string()),
                         .remedy = "mend it or move it away, and prune again"});
        }
        // A truncated file may have lost the names of its maps.
        std::optional<Path> user = damaged_file_naming(orphan);
        if (!user && !damaged_inputs_.empty() && !is_written_as_golden(orphan)) user = damaged_inputs_.front().path();
        if (user) {
            pruning.spared.push_back(
                {.file = orphan.string(),
                 .cause = fmt::format("kept, since {} cannot be read and may use it", user->string())});
        } else {
            outputs_.remove(pruning.deleted.emplace_back(orphan));
        }
    }
    return pruning;
}

}  // namespace pica200
