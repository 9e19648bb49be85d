#include "pica200/studio/saving/preset_file.h"

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/scene/scene.h"
#include "pica200/studio/folders.h"

namespace pica200::studio {
namespace {

bool is_default(const Preset& preset, std::size_t index, const Json& setting, const Loader& loader) {
    const Parameter& parameter = preset.parameters[index];
    ParameterValue value = preset.defaults[index];
    apply_value(value, parameter, setting, loader);
    if (parameter.default_value.is_null()) return false;  // each model has its own
    if (parameter.type == ParameterType::Map && !setting.is_text()) return false;
    return value_as_json(value, parameter) == value_as_json(preset.defaults[index], parameter);
}

void add_parents(Json& document, std::span<const Json> more) {
    if (more.empty()) return;
    Json::Array parents;
    if (const Json* present = document.find("extends"))
        parents.assign(present->one_or_many().begin(), present->one_or_many().end());
    for (const Json& parent : more) {
        std::erase(parents, parent);
        parents.push_back(parent);
    }
    document["extends"] = parents.size() == 1 ? parents.front() : Json::array(parents);
}

}  // namespace

bool starts_from_file(const Json& presets, const Path& file) {
    if (presets.one_or_many().empty()) return false;
    const Json& first = presets.one_or_many().front();
    return first.is_text() && real_path(first.path()) == real_path(file);
}

Json preset_document(const Path& file, const Json& presets, const Json& set, AssetCache& cache) {
    const bool in_place = starts_from_file(presets, file);
    Json document = in_place ? Json::load(file) : Json::object({{"version", 1}}).placed_at(presets);
    add_parents(document, presets.one_or_many().subspan(in_place ? 1 : 0));

    std::vector<Path> files;
    const Loader loader{cache, files};
    Json inherited = document;
    inherited.erase("set");
    const auto parent = load_preset(inherited, nullptr, loader);
    if (std::ranges::any_of(files, [&](const Path& used) { return real_path(used) == real_path(file); })) {
        throw Error(
            {.file = file.string(), .cause = "the preset is built on this file", .remedy = "choose another name"});
    }
    for (const auto& [name, value] : set.members()) {
        const auto index = find_name(names_in(parent->parameters), name);
        if (!index) continue;  // it is meant for another material's preset
        Json& setting = document["set"][name];
        merge_setting(setting, value);
        if (is_default(*parent, *index, setting, loader)) document["set"].erase(name);
        if (document["set"].members().empty()) document.erase("set");
    }
    load_preset(document, nullptr, loader);  // refuses what `render` would
    return relocated(document, folder_of(file));
}

}  // namespace pica200::studio
