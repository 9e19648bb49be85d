#include "pica200/scene/read/set_checker.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200 {
namespace {

bool acts_on(const Look& look, const Json::Member& setting) {
    const auto index = find_name(names_in(look.preset->parameters), setting.key);
    if (!index || !look.depends_on(*index)) return false;
    const std::shared_ptr<const MapValue>& map = look.values[*index].map;
    return !map || map->present() || !setting.value.is_object() || setting.value.find("file") != nullptr;
}

}  // namespace

void SetChecker::note(const Json* set, const Look& look, const Material& material) {
    auto entry = std::ranges::find(entries_, set, &Entry::set);
    if (entry == entries_.end()) entry = entries_.insert(entry, Entry{set});
    if (std::ranges::find(entry->presets, look.preset) == entry->presets.end()) entry->presets.push_back(look.preset);
    for (const Expression& expression : material.expressions) entry->expressions.push_back(expression.name);
    for (const Json::Member& setting : set->members())
        if (!entry->acting.contains(&setting.value) && acts_on(look, setting)) entry->acting.insert(&setting.value);
}

void SetChecker::check(std::vector<SceneNote>& idle_values) const {
    for (const Entry& entry : entries_) {
        for (const Json::Member& setting : entry.set->members()) {
            const Parameter& parameter = parameter_for(entry, setting);
            if (parameter.type == ParameterType::Expression) {
                const std::vector<std::string_view> names(entry.expressions.begin(), entry.expressions.end());
                (void)setting.value.choice(names, "expression");
            }
            if (entry.acting.contains(&setting.value)) continue;
            idle_values.push_back(
                no_effect(setting.value, fmt::format("the preset {} draws no material here with \"{}\"",
                                                     entry.presets.front()->name, parameter.name)));
        }
    }
}

const Parameter& SetChecker::parameter_for(const Entry& entry, const Json::Member& setting) {
    std::vector<std::string_view> names;
    for (const auto& preset : entry.presets) {
        for (const Parameter& parameter : preset->parameters) {
            if (same_name(parameter.name, setting.key)) return parameter;
            if (!find_name(names, parameter.name)) names.emplace_back(parameter.name);
        }
    }
    setting.value.fail(
        fmt::format("unknown parameter \"{}\" for the preset {}", setting.key, entry.presets.front()->name),
        list_choices(names, setting.key));
}

}  // namespace pica200
