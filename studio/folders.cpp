#include "pica200/studio/folders.h"

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/scene/preset/preset.h"

namespace pica200::studio {
namespace {

namespace fs = std::filesystem;

// A home folder can hold millions of files, and nobody chooses among thousands.
constexpr int kListedDepth = 2;
constexpr std::size_t kMaxVisitedEntries = 20'000;
constexpr std::size_t kMaxListedFiles = 500;
constexpr std::size_t kMaxListedPresetBytes = 256 << 10;

constexpr std::array<std::string_view, 8> kImageExtensions{".png", ".jpg", ".jpeg", ".bmp",
                                                           ".tga", ".gif", ".psd",  ".t3x"};

[[noreturn]] void refuse_outsider(const std::string& file) {
    throw Error({.file = file,
                 .cause = "this lies outside the folders that the studio was opened on",
                 .remedy = "use a file in or below the folder of the model, scene or preset"});
}

bool is_preset_file(const Path& file) {
    try {
        return is_preset_document(Json::parse(read_text_file(file, kMaxListedPresetBytes), file.string()));
    } catch (const Error&) {
        return false;
    }
}

bool names_a_file(const Json& value) {
    std::error_code ignored;
    return value.is_text() && Path(value.text()).has_extension() && fs::is_regular_file(value.path(), ignored);
}

Json list_of(const std::set<std::string>& names) { return Json::array({names.begin(), names.end()}); }

}  // namespace

bool Folders::holds(const Path& real_file) const {
    return std::ranges::any_of(folders_, [&](const Path& folder) { return is_inside(real_file, folder); });
}

void Folders::require_readable(const Json& value) const {
    if (value.is_array()) {
        for (const Json& item : value.items()) require_readable(item);
    } else if (value.is_object()) {
        for (const Json::Member& member : value.members()) require_readable(member.value);
    } else if (value.is_text() && !value.text().empty()) {
        const Path file = real_path(value.path());
        if (!holds(file) && !admitted_.contains(file)) refuse_outsider(value.text());
    }
}

void Folders::require_writable(const Path& file) const {
    if (!holds(real_path(file))) refuse_outsider(file.string());
}

Json Folders::list(const Path& home) const {
    std::set<std::string> images;
    std::set<std::string> presets;
    for (const Path& folder : folders_) {
        std::error_code error;
        fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
        for (std::size_t visited = 0; entry != end(entry) && visited < kMaxVisitedEntries; ++visited) {
            const Path file = entry->path();
            const bool is_hidden = file.filename().string().starts_with('.');
            if (is_hidden || entry.depth() == kListedDepth) entry.disable_recursion_pending();
            const std::string extension = lower_extension(file);
            const bool is_image = find_name(kImageExtensions, extension).has_value();
            std::set<std::string>& names = is_image ? images : presets;
            if ((is_image || extension == ".json") && !is_hidden && names.size() < kMaxListedFiles &&
                entry->is_regular_file(error) && holds(real_path(file)) && (is_image || is_preset_file(file)))
                names.insert(path_from(home, file));
            entry.increment(error);
        }
    }
    return Json::object({{"images", list_of(images)}, {"presets", list_of(presets)}});
}

std::string path_from(const Path& folder, const Path& file) {
    return in_real_folder(file).lexically_relative(folder).string();
}

Json relocated(const Json& value, const Path& folder) {
    Json result = value;
    if (value.is_array()) {
        for (Json& item : result.edit_items()) item = relocated(item, folder);
    } else if (value.is_object()) {
        for (const Json::Member& member : value.members()) result[member.key] = relocated(member.value, folder);
    } else if (names_a_file(value) && folder_of(Json("sibling").placed_at(value).path()) != folder) {
        result = path_from(folder, value.path());
    }
    return result;
}

}  // namespace pica200::studio
