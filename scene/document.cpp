// Scene documents from files, models and options.
#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/shell.h"
#include "pica200/scene/read/instances.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 18> kStageKeys{
    "$schema", "version", "description", "models", "size", "screen", "antialias", "background", "stereo",
    "camera",  "lights",  "fog",         "ground", "maps", "time",   "duration",  "fps",        "timeline"};

constexpr auto kSceneKeys = [] {
    std::array<std::string_view, kStageKeys.size() + kInstanceKeys.size()> keys{};
    std::ranges::copy(kInstanceKeys, std::ranges::copy(kStageKeys, keys.begin()).out);
    return keys;
}();

void erase_tracks(Json& document, const std::string& ending) {
    const Json* timeline = document.find("timeline");
    if (timeline == nullptr) return;
    for (const Json::Member& track : Json::Object(timeline->members())) {
        const std::string path = "/" + track.key;
        const bool matches =
            path.size() >= ending.size() && same_name(path.substr(path.size() - ending.size()), ending);
        if (matches && !same_name(split_at(track.key, '/')[0], "ground")) document["timeline"].erase(track.key);
    }
}

/// Removes `key`, within `section` if there is one, from each model and material below `owner`.
void erase_below(Json& owner, std::string_view section, std::string_view key) {
    for (const std::string_view kind : {"models", "materials"}) {
        if (owner.find(kind) == nullptr || !owner[kind].is_object()) continue;
        for (const Json::Member& member : Json::Object(owner[kind].members())) {
            Json& child = owner[kind][member.key];
            if (section.empty()) child.erase(key);
            if (!section.empty() && child.find(section) != nullptr) child[section].erase(key);
            erase_below(child, section, key);
        }
    }
}

bool is_map_settings(const Json& value) {
    const auto has = [&](std::string_view key) { return value.find(key) != nullptr; };
    return value.is_object() && !has("points") && !has("steps") && !has("power");
}

void apply_set_option(Json& document, const Json& set) {
    for (const Json::Member& setting : set.members()) {
        if (!is_map_settings(setting.value) || setting.value.find("file") != nullptr) {
            erase_below(document, "set", setting.key);
            erase_tracks(document, "/set/" + setting.key);
        }
        if (setting.value.is_null()) {
            if (document.find("set") != nullptr) document["set"].erase(setting.key);
        } else {
            merge_setting(document["set"][setting.key], setting.value);
        }
    }
}

/// In an option, "key" stands for the scene's first light, whatever the scene calls it.
void apply_lights_option(Json& document, const Json& lights) {
    for (const Json::Member& light : lights.members()) {
        const Json* existing = document.find("lights");
        const bool is_first = same_name(light.key, "key") && existing != nullptr && !existing->members().empty();
        const std::string name = is_first ? existing->members().front().key : light.key;
        if (light.value.is_object()) {
            for (const Json::Member& field : light.value.members())
                erase_tracks(document, fmt::format("/lights/{}/{}", name, field.key));
        }
        document["lights"].merge(Json::object({{name, light.value}}));
    }
}

void apply_option(Json& document, const Json::Member& option) {
    constexpr std::array<std::string_view, 5> kReplacing{"preset", "outline", "clip", "variant", "background"};
    if (same_name(option.key, "set") && !option.value.is_null()) return apply_set_option(document, option.value);
    if (same_name(option.key, "lights") && option.value.is_object()) return apply_lights_option(document, option.value);
    if (find_name(kReplacing, option.key)) {
        erase_below(document, "", option.key);
        erase_tracks(document, "/" + option.key);
    }
    if (same_name(option.key, "screen")) document.erase("size");
    if (same_name(option.key, "camera") && option.value.is_object()) {
        for (const Json::Member& field : option.value.members()) erase_tracks(document, "/camera/" + field.key);
    }
    if (option.value.is_null()) {
        document.erase(option.key);
    } else if (same_name(option.key, "preset") ||
               (option.value == Json(true) && document.find(option.key) == nullptr)) {
        document[option.key] = option.value;
    } else if (option.value != Json(true) || !document[option.key].is_object()) {
        document[option.key].merge(option.value, has_exact_keys, has_exact_keys(option.key));
    }
}

}  // namespace

std::span<const std::string_view> scene_keys() { return kSceneKeys; }

bool is_scene_file(const std::string& source) { return lower_extension(source) == ".json"; }

void merge_setting(Json& value, const Json& change) {
    if (!is_map_settings(change)) {
        value = change;
        return;
    }
    if (value.is_text()) value = Json::object({{"file", value}});
    value.merge(change);
}

void apply_options(Json& document, const Json& options) {
    if (options.is_null()) return;
    options.allow_keys(kSceneKeys);
    // A size beside a screen must outlast it.
    for (const bool screen_first : {true, false}) {
        for (const Json::Member& option : options.members()) {
            if (same_name(option.key, "screen") == screen_first) apply_option(document, option);
        }
    }
}

Json scene_document(const std::string& source, const Json& options) {
    Json document = Json::object({{"version", 1}});
    if (is_scene_file(source)) {
        document = Json::load(source);
        if (is_preset_document(document))
            document.fail("this is a preset, not a scene", fmt::format("pass it as --preset {}", shell_path(source)));
        document.require_version();
    } else if (!source.empty()) {
        document["model"] = source;
    }
    apply_options(document, options);
    return document;
}

}  // namespace pica200
