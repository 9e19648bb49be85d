#include "pica200/studio/facts.h"

#include <algorithm>

#include "pica200/scene/preset/describe.h"
#include "pica200/scene/timeline.h"

namespace pica200::studio {
namespace {

struct Wearer {
    const Instance& instance;
    const Material& material;
    const Look& look;
};

template <class Range>
Json name_list(const Range& items) {
    const auto names = names_in(items);
    return Json::array({names.begin(), names.end()});
}

std::vector<Wearer> wearers_in(const Shot& shot, const Json& scope) {
    const auto allows = [&](std::string_view key, const std::string& name) {
        return scope.find(key) == nullptr || scope.at(key).text() == name;
    };
    const bool is_ground = scope.find("ground") != nullptr && shot.ground;
    std::vector<Wearer> wearers;
    for (const Instance& instance : is_ground ? std::span(&shot.ground->instance, 1) : std::span(shot.instances)) {
        for (std::size_t i = 0; i < instance.looks.size(); ++i) {
            const Material& material = instance.appearance.materials[i];
            if (allows("model", instance.name) && allows("material", material.name))
                wearers.push_back({instance, material, instance.looks[i]});
        }
    }
    return wearers.empty() && !scope.members().empty() ? wearers_in(shot, Json::object()) : wearers;
}

bool looks_alike(const ParameterValue& a, const ParameterValue& b) {
    if (a.curve && b.curve) return *a.curve == *b.curve;
    if (a.map && b.map) return a.map->map.image == b.map->map.image && a.map->t3x == b.map->t3x;
    return a.numbers == b.numbers && a.word == b.word;
}

/// Each parameter and pass once, as the first material that has it wears it.
Json merged_looks(std::span<const Wearer> wearers) {
    Json parameters = Json::object();
    Json passes = Json::object();
    std::vector<const Look*> firsts;  // of each preset
    for (const auto& [instance, material, look] : wearers) {
        const auto first = std::ranges::find(firsts, look.preset, &Look::preset);
        if (first != firsts.end()) {
            for (std::size_t i = 0; i < look.values.size(); ++i) {
                if (!looks_alike(look.values[i], (*first)->values[i]))
                    parameters[look.preset->parameters[i].name]["mixed"] = true;
            }
            continue;
        }
        firsts.push_back(&look);
        const Json described = look_as_json(look);
        for (const Json& parameter : described.at("parameters").items()) {
            Json& known = parameters[parameter.at("name").text()];
            if (known.is_null()) known = parameter;
            if (known.at("value") != parameter.at("value")) known["mixed"] = true;
        }
        for (const Json& pass : described.at("passes").items()) {
            Json& known = passes[pass.at("name").text()];
            if (known.is_null()) (known = pass)["material"] = material.name;
        }
    }
    return Json::object({{"parameters", parameters}, {"passes", passes}});
}

Json expression_names(std::span<const Wearer> wearers) {
    Json::Array names{"auto"};
    for (const Wearer& wearer : wearers) {
        for (const Expression& expression : wearer.material.expressions)
            if (std::ranges::find(names, Json(expression.name)) == names.end()) names.emplace_back(expression.name);
    }
    return Json::array(names);
}

Json performer_facts(const Instance& instance) {
    const Clip* clip = instance.clip;
    return Json::object({{"name", instance.name},
                         {"clips", name_list(instance.model->clips)},
                         {"parts", name_list(instance.model->parts)},
                         {"variants", name_list(instance.model->variants)},
                         {"clip", clip != nullptr ? Json(clip->name) : Json(false)}});
}

/// The draws of each pass, in the order in which the passes end.
Json pass_draws(const Annotations& annotations, u64 draws) {
    Json passes = Json::object();
    const std::vector<DrawLabel>& labels = annotations.labels;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const u64 end = i + 1 < labels.size() ? labels[i + 1].first_draw : draws;
        if (end <= labels[i].first_draw) continue;
        passes.erase(labels[i].pass);
        passes[labels[i].pass] = end - 1;
    }
    return passes;
}

Json diagnostic_list(const Gpu& gpu) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : gpu.diagnostics())
        list.push_back(
            Json::object({{"hangs", diagnostic.severity == Severity::Hang}, {"text", to_string(diagnostic)}}));
    return list;
}

}  // namespace

Json frame_facts(const Scene& scene, double seconds, const Json& scope, const CompiledFrame& frame, const Gpu& gpu) {
    const auto shot = scene.at(seconds);
    const std::vector<Wearer> wearers = wearers_in(*shot, scope);
    const Camera& camera = shot->camera;
    const SceneLight& light = shot->lights.front();
    const glm::vec3 target = frame.camera_target;
    const bool is_ground = wearers.empty() || (shot->ground && &wearers.front().instance == &shot->ground->instance);

    Json facts = merged_looks(wearers);
    const Json& document = scene.document();
    facts["moment"] = document.find("timeline") != nullptr ? Timeline(document).at(seconds) : document;
    facts["expressions"] = expression_names(wearers);
    facts["performer"] = performer_facts(is_ground ? shot->instances.front() : wearers.front().instance);
    for (const Instance& instance : shot->instances) {
        facts["models"].push_back(
            Json::object({{"name", instance.name}, {"materials", name_list(instance.appearance.materials)}}));
    }
    facts["camera"] = Json::object({{"yaw", camera.yaw},
                                    {"pitch", camera.pitch},
                                    {"zoom", camera.zoom},
                                    {"fov", camera.fov},
                                    {"pan", Json::array({camera.pan.x, camera.pan.y})},
                                    {"target", Json::array({target.x, target.y, target.z})},
                                    {"distance", frame.camera_distance}});
    facts["light"] = Json::object({{"yaw", light.yaw}, {"pitch", light.pitch}, {"directional", !light.position}});
    facts["background"] = hex_color(shot->canvas.background);
    facts["pixel_aspect"] = shot->canvas.pixel_aspect;
    facts["duration"] = scene.duration();
    facts["fps"] = scene.frames_per_second();
    facts["last_draws"] = pass_draws(frame.trace.annotations, gpu.counters().draws);
    facts["memory"] = Json::object(
        {{"buffers", frame.memory.targets}, {"textures", frame.memory.textures}, {"geometry", frame.memory.geometry}});
    facts["triangles"] = gpu.counters().triangles;
    facts["draws"] = gpu.counters().draws;
    facts["diagnostics"] = diagnostic_list(gpu);
    return facts;
}

}  // namespace pica200::studio
