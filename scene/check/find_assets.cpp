#include "pica200/scene/check/find_assets.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

/// Version 1 and other keys, which are all a scene's or misspellings of them.
bool seems_a_scene(const Json& document) {
    const Json* version = document.find("version");
    const auto fits = [](const Json::Member& member) { return nearest_name(scene_keys(), member.key).has_value(); };
    return version != nullptr && *version == Json(1) && document.members().size() > 1 &&
           std::ranges::all_of(document.members(), fits);
}

/// A file that cannot be parsed counts as a scene, so that its fault is reported.
std::optional<AssetKind> kind_of_document(const Path& file) {
    try {
        const Json document = Json::load(file);
        if (!document.is_object() || document.find("cases") != nullptr) return std::nullopt;
        if (is_preset_document(document)) return AssetKind::Preset;
        const auto has = [&](std::string_view key) { return document.find(key) != nullptr; };
        constexpr std::array<std::string_view, 5> kSceneSigns{"model", "models", "preset", "camera", "timeline"};
        return std::ranges::any_of(kSceneSigns, has) || seems_a_scene(document) ? std::optional(AssetKind::Scene)
                                                                                : std::nullopt;
    } catch (const Error&) {
        return AssetKind::Scene;
    }
}

std::optional<AssetKind> kind_of_file(const Path& file) {
    if (lower_extension(file) == ".ctf") return AssetKind::Trace;
    if (is_scene_file(file.string())) return kind_of_document(file);
    return is_model_file(file.string()) ? std::optional(AssetKind::Model) : std::nullopt;
}

void require_few_assets(std::size_t count, const std::string& path) {
    if (count <= kMaxCheckedAssets) return;
    throw Error({.file = path,
                 .cause = fmt::format("that makes more than the limit of {} assets", kMaxCheckedAssets),
                 .remedy = "check one folder at a time"});
}

std::vector<AssetName> assets_below(const std::string& folder, std::vector<Path>& passed_over) {
    namespace fs = std::filesystem;
    std::vector<AssetName> assets;
    try {
        for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
            if (entry->path().filename().string().starts_with('.')) {
                entry.disable_recursion_pending();
            } else if (entry->is_regular_file() || !entry->exists()) {  // a broken link is a missing file
                const Path file = entry->path().lexically_normal();
                const std::optional<AssetKind> kind = kind_of_file(file);
                if (kind) assets.push_back({file.string(), *kind});
                if (!kind && is_scene_file(file.string())) passed_over.push_back(file);
                require_few_assets(assets.size(), folder);
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw Error({.file = folder, .cause = "cannot list all of the folder: " + error.code().message()});
    }
    if (assets.empty()) throw Error({.file = folder, .cause = "the folder holds no model, preset, scene or trace"});
    std::ranges::sort(assets, {}, &AssetName::name);
    return assets;
}

std::vector<AssetName> assets_at(const std::string& path, std::vector<Path>& passed_over) {
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(path, failure);
    if (std::filesystem::is_directory(status)) return assets_below(path, passed_over);
    if (failure) {
        const std::vector<std::string> presets = built_in_presets();
        if (is_built_in_model(path)) return {{path, AssetKind::Model}};
        if (std::ranges::find(presets, lower_case(path)) != presets.end()) return {{path, AssetKind::Preset}};
        throw Error({.file = path, .cause = "cannot check it: " + failure.message()});
    }
    const std::optional<AssetKind> kind = kind_of_file(path);
    if (!kind && !is_scene_file(path))
        throw Error({.file = path, .cause = "this is not a model, preset, scene or trace (.ctf)"});
    return {{path, kind.value_or(AssetKind::Scene)}};
}

}  // namespace

FoundAssets find_assets(std::span<const std::string> paths) {
    std::vector<Path> passed_over;
    std::vector<AssetName> assets;
    std::set<Path> seen;
    for (const std::string& path : paths) {
        for (AssetName& asset : assets_at(path, passed_over))
            if (seen.insert(std::filesystem::absolute(asset.name).lexically_normal()).second)
                assets.push_back(std::move(asset));
        require_few_assets(assets.size(), path);
    }
    std::ranges::sort(passed_over);
    return {assets, passed_over};
}

}  // namespace pica200
