#include "pica200/studio/command_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/shell.h"
#include "pica200/scene/shot.h"

namespace pica200::studio {
namespace {

// Keys whose option has the same name.
constexpr std::array<std::string_view, 11> kPlainKeys{"preset", "outline", "clip",      "hide",       "variant", "up",
                                                      "size",   "screen",  "antialias", "background", "duration"};
constexpr std::array<std::string_view, 4> kSwitchKeys{"ground", "fog", "stereo", "stand_in_textures"};
constexpr std::array<std::string_view, 7> kCameraKeys{"yaw", "pitch", "zoom", "pan", "fov", "target", "distance"};
constexpr std::array<std::string_view, 3> kMapKeys{"format", "size", "filter"};

std::string option_text(const Json& value) {
    if (value.is_text()) return value.text();
    if (!value.is_array()) return value.dump();
    std::string numbers;
    for (const Json& item : value.items()) (numbers += numbers.empty() ? "" : ",") += item.dump();
    return numbers;
}

void add_option(Words& words, const std::string& name, const Json& value) {
    const std::string text = option_text(value);
    if (text.starts_with('-')) return words.push_back(fmt::format("--{}={}", name, text));
    words.insert(words.end(), {"--" + name, text});
}

bool add_section(Words& words, const Json& section, std::span<const std::string_view> keys, const std::string& prefix) {
    return std::ranges::all_of(section.members(), [&](const Json::Member& member) {
        add_option(words, prefix + member.key, member.value);
        return find_name(keys, member.key).has_value();
    });
}

void add_set(Words& words, const Json& set, std::string_view prefix) {
    for (const auto& [key, value] : set.members())
        add_option(words, "set", fmt::format("{}{}={}", prefix, key, option_text(value)));
}

bool add_materials(Words& words, const Json& materials) {
    for (const auto& [material, keys] : materials.members()) {
        for (const auto& [key, set] : keys.members()) {
            if (key != "set" || material.find('=') != std::string::npos) return false;
            add_set(words, set, material + ':');
        }
    }
    return true;
}

bool add_light(Words& words, const Json& lights) {
    if (lights.members().size() != 1) return false;
    Json angles = Json::object({{"yaw", SceneLight{}.yaw}, {"pitch", SceneLight{}.pitch}});
    angles.merge(lights.members().front().value);
    add_option(words, "light", Json::array({angles.at("yaw"), angles.at("pitch")}));
    return angles.members().size() == 2;
}

bool add_key(Words& words, std::string key, const Json& value) {
    if (key == "camera") return add_section(words, value, kCameraKeys, "");
    if (key == "maps") return add_section(words, value, kMapKeys, "map-");
    if (key == "materials") return add_materials(words, value);
    if (key == "lights") return add_light(words, value);
    if (find_name(kSwitchKeys, key)) {
        std::ranges::replace(key, '_', '-');
        if (value == Json(true)) words.push_back("--" + key);
        return value.is_boolean();
    }
    if (key == "set") {
        add_set(words, value, "");
    } else if (find_name(kPlainKeys, key)) {
        for (const Json& item : value.one_or_many()) {
            if (item.is_object()) return false;
            if (item != Json(false)) add_option(words, key, item);
        }
    } else {
        return key == "version" || key == "model" || key == "time";
    }
    return true;
}

}  // namespace

std::optional<Words> render_arguments(const Json& document) {
    Words words;
    if (const Json* model = document.find("model"))
        words.push_back((model->text().starts_with('-') ? "./" : "") + model->text());
    for (const auto& [key, value] : document.members())
        if (!add_key(words, key, value)) return std::nullopt;
    return words;
}

std::string shell_line(const Words& words) {
    std::string line;
    for (const std::string& word : words) (line += line.empty() ? "" : " ") += shell_word(word);
    return line;
}

}  // namespace pica200::studio
