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

/// The folders that hold this one, and those that stand next to it.
std::set<Path> folders_around(const Path& centre) {
    std::set<Path> folders;
    for (Path folder = centre; folder.has_relative_path();) folders.insert(folder = folder.parent_path());
    std::error_code unreadable;
    for (const Path& entry : entries_of(centre.parent_path()))
        if (fs::is_directory(entry, unreadable)) folders.insert(entry);
    return folders;
}

void add_json_files(const std::vector<Path>& entries, std::vector<Path>& files) {
    std::ranges::copy_if(entries, std::back_inserter(files),
                         [](const Path& entry) { return is_scene_file(entry.string()); });
}

/// Text that cannot be parsed may be a suite that somebody is editing.
bool seems_a_suite(const Path& file) {
    std::error_code unreadable;
    if (!fs::is_regular_file(file, unreadable)) return false;
    bool mentions_cases = false;
    try {
        const std::string text = read_text_file(file, kMaxJsonBytes);
        mentions_cases = lower_case(text).find("\"cases\"") != std::string::npos;
        if (!mentions_cases) return false;
        const Json document = Json::parse(text, file.string());
        // A suite's results have "cases" too.
        return document.is_object() && document.find("cases") != nullptr && document.find("totals") == nullptr;
    } catch (const Error&) {
        return mentions_cases;
    }
}

/// The files that may be other suites.
struct Candidates {
    std::vector<Path> near;  ///< beside the suite or its goldens folder, or in a list: these probably share the folder
    std::vector<Path> far;
};

Candidates candidates_around(const Suite& suite) {
    const Path home = folder_of(suite.file);
    const Path goldens = real_golden_folder(suite);
    Candidates found;
    add_json_files(entries_of(goldens.parent_path()), found.near);
    add_json_files(entries_of(home), found.near);

    std::vector<Path> lists = files_among_goldens(suite);
    add_json_files(lists, found.far);
    std::erase_if(lists, [](const Path& file) { return file.filename() != kSuiteList; });
    std::set<Path> folders = folders_around(goldens);
    if (!is_inside(goldens, home)) folders.merge(folders_around(home));
    for (const Path& folder : folders) {
        add_json_files(entries_of(folder), found.far);
        if (is_inside(goldens, folder)) lists.push_back(folder / kSuiteList);
    }
    for (const Path& list : lists)
        for (const std::string& name : listed_suites(list)) found.near.push_back(list.parent_path() / name);
    return found;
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
    const Candidates candidates = candidates_around(suite);
    Neighbours neighbours;
    std::set<Path> seen{in_real_folder(suite.file)};
    for (const std::vector<Path>* group : {&candidates.near, &candidates.far}) {
        for (const Path& file : *group) {
            if (!seems_a_suite(file) || !seen.insert(in_real_folder(file)).second) continue;
            const Path name = in_real_folder(file).lexically_proximate(fs::current_path());
            try {
                neighbours.suites.push_back(read_suite(name));
            } catch (const Error&) {
                DamagedFile damaged(name);
                if (group == &candidates.near || damaged.mentions('/' + real_golden_folder(suite).filename().string()))
                    neighbours.unreadable.push_back(std::move(damaged));
            }
        }
    }
    return neighbours;
}

void introduce_to_neighbours(const Suite& suite, OutputFiles& outputs) {
    std::error_code unreadable;
    if (!fs::is_regular_file(suite.file, unreadable)) return;
    const Path own = in_real_folder(suite.file);
    const Path goldens = real_golden_folder(suite);
    if (is_scene_file(own.string()) && folders_around(goldens).contains(own.parent_path())) return;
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
