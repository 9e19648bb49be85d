#include "pica200/scene/notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "pica200/base/shell.h"
#include "pica200/scene/compile.h"
#include "pica200/scene/drawn_maps.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

template <class Test>
bool any_look(const Shot& shot, const Test& test) {
    const auto in = [&](const Instance& instance) { return std::ranges::any_of(instance.looks, test); };
    return std::ranges::any_of(shot.instances, in) || (shot.ground && in(shot.ground->instance));
}

bool reads_slot(const Look& look, u32 slot) {
    return std::ranges::any_of(*look.passes, [&](const Pass& pass) { return pass.reads(slot); });
}

bool sees_lights(const Look& look) {
    const auto is_cast = [](const std::optional<TextureRule>& unit) {
        return unit && (unit->coordinates == Coordinates::Projection || unit->buffer == kShadowBuffer);
    };
    for (const Pass& pass : *look.passes)
        for (const PassCopy& copy : pass.copies)
            if (copy.lighting || std::ranges::any_of(copy.textures.units, is_cast)) return true;
    return reads_slot(look, kLightColorSlot);
}

void note_imports(const Shot& shot, std::vector<SceneNote>& notes) {
    for (const Instance& instance : shot.instances) {
        for (const auto& [rule, cause, remedy] : instance.model->notes.remarks)
            notes.push_back({rule, {.file = instance.model->name, .cause = cause, .remedy = remedy}});
    }
}

void note_stillness(const Shot& shot, std::vector<SceneNote>& notes) {
    if (std::ranges::any_of(shot.instances, [](const Instance& instance) { return instance.clip != nullptr; })) return;
    const auto posable =
        std::ranges::find_if(shot.instances, [](const Instance& instance) { return !instance.model->clips.empty(); });
    if (posable != shot.instances.end()) {
        notes.push_back({kNoEffectRule,
                         {.cause = R"(without --clip or "clip", the model is at rest at any time)",
                          .remedy = "to list its clips: pica200 inspect " + shell_path(posable->model->name)}});
    } else if (!any_look(shot, [](const Look& look) { return reads_slot(look, kTimeSlot); })) {
        notes.push_back(
            {kNoEffectRule, {.cause = "the time has no effect: there is no clip, timeline or moving preset"}});
    }
}

void note_unread_sections(const Json& document, const Shot& shot, std::vector<SceneNote>& notes) {
    // An option's section has no place of its own, but its values do.
    const auto first_value = [&](std::string_view key) {
        const Json* section = document.find(key);
        return section != nullptr && !section->members().empty() ? &section->members().front().value : nullptr;
    };
    const Json* maps = first_value("maps");
    if (maps != nullptr && !any_look(shot, [](const Look& look) { return !drawn_maps(look).empty(); }))
        notes.push_back(no_effect(*maps, "no map is drawn"));
    const Json* light = first_value("lights");
    if (light != nullptr && !any_look(shot, sees_lights)) notes.push_back(no_effect(*light, "the preset is unlit"));
}

std::vector<glm::vec4> numbers_of(const Scene& scene) {
    std::vector<glm::vec4> numbers;
    const std::shared_ptr<const Shot> shot = scene.at(scene.time());
    for (const Instance& instance : shot->instances)
        for (const Look& look : instance.looks) std::ranges::copy(look.numbers(), std::back_inserter(numbers));
    return numbers;
}

bool same_event(const TraceEvent& a, const TraceEvent& b) {
    if (a.index() != b.index()) return false;
    if (const auto* load = std::get_if<MemoryLoad>(&a)) {
        const auto& other = std::get<MemoryLoad>(b);
        return load->address == other.address && std::ranges::equal(load->data.view(), other.data.view());
    }
    const auto* write = std::get_if<RegisterWrite>(&a);
    return write == nullptr ||
           (write->address == std::get<RegisterWrite>(b).address && write->value == std::get<RegisterWrite>(b).value);
}

}  // namespace

SceneNote no_effect(const Json& value, const std::string& cause, std::string remedy) {
    return {kNoEffectRule, {value.file(), value.place(), "this has no effect: " + cause, std::move(remedy)}};
}

void note_if_given(const Json& object, std::initializer_list<std::string_view> keys, const std::string& cause,
                   std::vector<SceneNote>& notes) {
    for (const std::string_view key : keys)
        if (const Json* value = object.find(key)) notes.push_back(no_effect(*value, cause));
}

std::vector<SceneNote> notes_on(const Scene& scene, bool is_animated) {
    const bool time_matters = is_animated || scene.time() != 0;
    std::vector<SceneNote> notes;
    const std::shared_ptr<const Shot> shot = scene.at(scene.time());
    note_imports(*shot, notes);
    if (time_matters && !scene.has_timeline()) note_stillness(*shot, notes);
    // What is idle at one moment of a changing look may act at another.
    if (scene.turning_points().empty()) {
        notes.insert(notes.end(), shot->idle_values.begin(), shot->idle_values.end());
        note_unread_sections(scene.document(), *shot, notes);
    }
    std::set<std::string> said;
    std::erase_if(notes, [&](const SceneNote& note) { return !said.insert(to_string(note)).second; });
    return notes;
}

bool differ_without_effect(const Scene& a, const Scene& b) {
    return numbers_of(a) != numbers_of(b) && std::ranges::equal(compile(a).events, compile(b).events, same_event);
}

}  // namespace pica200
