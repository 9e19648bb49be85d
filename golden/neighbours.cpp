#include "pica200/golden/neighbours.h"

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

namespace fs = std::filesystem;

/// In a goldens folder: a line for each distant suite, with its path from there.
constexpr std::string_view kSuiteList = ".suites";

/// Without the slash that a user may have ended it with.
Path real_golden_folder(const Suite& suite) { return real_path(suite.golden_folder / kSuiteList).parent_path(); }

std::vector<std::string> listed_suites(const Path& list) {
    std::vector<std::string> names;
    const std::string text = fs::exists(list) ? read_text_file(list) : "";
    for (std::string_view line : split_at(text, '\n')) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (!line.empty()) names.emplace_back(line);
    }
    return names;
}

/// The folders that hold the goldens folder, and those that stand next to it.
std::set<Path> folders_around(const Path& goldens) {
    std::set<Path> folders;
    for (Path folder = goldens; folder.has_relative_path();) folders.insert(folder = folder.parent_path());
    std::error_code unreadable;
    for (const Path& entry : entries_of(goldens.parent_path()))
        if (fs::is_directory(entry, unreadable)) folders.insert(entry);
    return folders;
}

bool seems_a_suite(const Path& file) {
    std::error_code unreadable;
    if (!is_scene_file(file.string()) || !fs::is_regular_file(file, unreadable)) return false;
    try {
        const std::string text = lower_case(read_text_file(file, kMaxJsonBytes));
        // Results have "cases" too.
        return text.find("\"cases\"") != std::string::npos && text.find("\"totals\"") == std::string::npos;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

std::vector<Path> files_among_goldens(const Suite& suite) {
    std::vector<Path> files;
    std::error_code unreadable;
    for (const auto& entry : fs::recursive_directory_iterator(
             suite.golden_folder, fs::directory_options::skip_permission_denied, unreadable)) {
        if (entry.is_regular_file(unreadable)) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

Neighbours neighbours_of(const Suite& suite) {
    const Path own = real_path(suite.file);
    const Path goldens = real_golden_folder(suite);
    // A suite that cannot be read matters only where it probably shares the folder.
    std::vector<Path> likely = entries_of(goldens.parent_path());
    std::vector<Path> files = entries_of(own.parent_path());
    std::vector<Path> lists = files_among_goldens(suite);
    files.insert(files.end(), lists.begin(), lists.end());
    for (const Path& folder : folders_around(goldens)) {
        std::ranges::copy(entries_of(folder), std::back_inserter(files));
        if (is_inside(goldens, folder)) lists.push_back(folder / kSuiteList);
    }
    for (const Path& list : lists) {
        if (list.filename() != kSuiteList) continue;
        for (const std::string& name : listed_suites(list)) likely.push_back(list.parent_path() / name);
    }

    Neighbours neighbours;
    std::set<Path> seen{own};
    for (const std::vector<Path>* group : {&likely, &files}) {
        for (const Path& file : *group) {
            if (!seems_a_suite(file) || !seen.insert(real_path(file)).second) continue;
            try {
                neighbours.suites.push_back(read_suite(fs::proximate(file)));
            } catch (const Error&) {
                if (group == &likely) neighbours.unreadable.push_back(fs::proximate(file));
            }
        }
    }
    return neighbours;
}

void introduce_to_neighbours(const Suite& suite, OutputFiles& outputs) {
    std::error_code unreadable;
    if (!fs::is_regular_file(suite.file, unreadable)) return;
    const Path own = real_path(suite.file);
    const Path goldens = real_golden_folder(suite);
    if (folders_around(goldens).contains(own.parent_path())) return;
    std::vector<std::string> names = listed_suites(goldens / kSuiteList);
    const std::string name = own.lexically_relative(goldens).generic_string();
    if (std::ranges::find(names, name) != names.end()) return;
    std::string text;
    for (const std::string& known : names) text += known + '\n';
    outputs.add(goldens / kSuiteList, text + name + '\n', MissingFolder::Create, Replacing::AnyKind);
}

bool share_a_folder(const Suite& a, const Suite& b) {
    const Path first = real_golden_folder(a);
    const Path second = real_golden_folder(b);
    return first == second || is_inside(first, second) || is_inside(second, first);
}

}  // namespace pica200
