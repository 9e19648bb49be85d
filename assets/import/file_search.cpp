#include "pica200/assets/import/file_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/model.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        u8 byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escape =
            text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += escape ? static_cast<char>(byte) : text[i];
        if (escape) i += 2;
    }
    return decoded;
}

/// The entry of `folder` that `name` stands for.
std::optional<Path> entry_like(const Path& folder, const Path& name) {
    std::error_code ignored;
    if (std::filesystem::exists(folder / name, ignored)) return folder / name;
    const std::string literal = folded_name(name.string());
    const std::string unescaped = folded_name(percent_decoded(name.string()));
    std::vector<Path> matches;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const Path actual = entry.path().filename();
        if (actual == percent_decoded(name.string())) return folder / actual;
        const std::string folded = folded_name(actual.string());
        if (folded == literal || folded == unescaped) matches.push_back(folder / actual);
    }
    if (matches.size() < 2) return matches.empty() ? std::nullopt : std::optional(matches[0]);
    std::sort(matches.begin(), matches.end());
    throw Error({.file = (folder / name).string(),
                 .cause = fmt::format("there is no such file, and it could mean either {} or {}", matches[0].string(),
                                      matches[1].string()),
                 .remedy = "rename the right one to match exactly"});
}

std::optional<Path> file_like(Path folder, const Path& relative) {
    for (const Path& step : relative) {
        const std::optional<Path> entry = entry_like(folder, step);
        if (!entry) return std::nullopt;
        folder = *entry;
    }
    std::error_code ignored;
    return std::filesystem::is_regular_file(folder, ignored) ? std::optional(folder) : std::nullopt;
}

/// Relative to the model's folder, best first.
std::vector<Path> likely_places(const Path& model, const Path& written) {
    const Path name = written.filename();
    std::vector<Path> places{name};
    const std::vector<Path> steps(written.begin(), written.end());
    for (std::size_t i = steps.size(); i > 1; --i)
        if (!steps[i - 2].has_root_path()) places.insert(places.begin(), steps[i - 2] / places.front());
    // The author's project may have had its models and its maps in folders side by side.
    const std::size_t with_folders = written.is_absolute() || written.string().find(':') == 1 ? places.size() - 1 : 0;
    for (std::size_t i = 0; i < with_folders; ++i) places.push_back(".." / places[i]);
    for (const Path& folder : {Path("textures"), Path("../textures"), Path(model.stem().string() + ".fbm")})
        if (std::find(places.begin(), places.end(), folder / name) == places.end()) places.push_back(folder / name);
    return places;
}

}  // namespace

Path portable_path(std::string_view written) {
    constexpr std::string_view kPadding = " \t\r\"";
    written.remove_prefix(std::min(written.find_first_not_of(kPadding), written.size()));
    written = written.substr(0, written.find_last_not_of(kPadding) + 1);
    if (written.starts_with("file://")) written.remove_prefix(std::string_view("file://").size());
    std::string text(written);
    std::replace(text.begin(), text.end(), '\\', '/');
    return Path(text).lexically_normal();
}

FileSearch search_beside(const Path& named_in, std::string_view written, const Path& model) {
    const Path path = portable_path(written);
    const Path folder = named_in.parent_path();
    std::vector<std::pair<Path, Path>> places;  // a folder, and a path from it
    for (const Path& place : likely_places(model.empty() ? named_in : model, path)) {
        places.emplace_back(folder, place);
        if (!model.empty() && model.parent_path() != folder) places.emplace_back(model.parent_path(), place);
    }
    // Last, so that a copied project uses its own files even on its author's machine.
    if (path.is_absolute()) places.emplace_back(folder, path);
    FileSearch search;
    for (const auto& [start, place] : places) {
        search.found = file_like(start, place);
        std::error_code ignored;
        search.is_guess = search.found && (start != folder || place != path) &&
                          !std::filesystem::equivalent(*search.found, folder / path, ignored);
        if (search.found) break;
        search.tried.push_back((start / place).lexically_normal());
    }
    return search;
}

void remark_on_guess(std::string rule, std::string_view written, std::string_view used, Model& model) {
    model.notes.remarks.push_back(
        {std::move(rule), fmt::format("it names \"{}\", and {} is used in its place", as_utf8(written), as_utf8(used)),
         "if that is the right file, correct the path in the model"});
}

}  // namespace pica200
