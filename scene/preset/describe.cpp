#include "pica200/scene/preset/describe.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200 {
namespace {

/// "number, 0 to 1" or "open, half, shut".
std::string values_text(const Parameter& parameter) {
    using enum ParameterType;
    std::string choices;
    for (const std::string& choice : parameter.choices) choices += (choices.empty() ? "" : ", ") + choice;
    if (parameter.type == Choice) return choices;
    const bool has_range = parameter.type == Number || parameter.type == Integer || parameter.type == Pair;
    if (!has_range) return enum_name(parameter.type);
    return fmt::format("{}, {} to {}", enum_name(parameter.type), parameter.min, parameter.max);
}

std::string default_text(const Parameter& parameter) {
    const Json& value = parameter.default_value;
    if (value.is_null()) return "from the model";
    const Json* file = value.is_object() ? value.find("file") : &value;
    return file != nullptr && file->is_text() ? file->text() : value.dump();
}

/// With the parameters of each group together, and the groups in order of first mention.
std::vector<const Parameter*> grouped(std::span<const Parameter> parameters) {
    std::vector<const Parameter*> sorted;
    for (const Parameter& parameter : parameters) sorted.push_back(&parameter);
    std::ranges::stable_sort(sorted, {}, [&](const Parameter* parameter) {
        return std::ranges::find(parameters, parameter->group, &Parameter::group) - parameters.begin();
    });
    return sorted;
}

std::string unit_text(const TextureRule& rule, const Preset& preset) {
    if (!rule.map) return fmt::format("the {} buffer", rule.buffer);
    return fmt::format("{}{}, by {}", preset.parameters[*rule.map].name, rule.shade ? " in shade" : "",
                       enum_name(rule.coordinates));
}

std::string pass_text(const Pass& pass, const Preset& preset) {
    const PassBudget budget = budget_of(pass);
    std::string text = fmt::format(
        "  {}: draws the {} into the {} buffer, {} for each {}\n", pass.name, enum_name(pass.geometry), pass.target,
        pass.copies.size() == 1 ? "once" : fmt::format("{} times", pass.copies.size()), enum_name(pass.scope));
    text += fmt::format("    {} of {} texture units, {} of {} stages, {} of {} lighting tables\n", budget.units,
                        kImageUnits, budget.stages, kStageCount, budget.tables, kLightTableKinds);
    const PassCopy& copy = pass.copies.front();
    for (u32 unit = 0; unit < kImageUnits; ++unit) {
        if (const auto& rule = copy.textures.units[unit])
            text += fmt::format("    texture{}  {}\n", unit, unit_text(*rule, preset));
    }
    if (copy.textures.procedural) text += "    texture3  a procedural pattern\n";
    for (std::size_t i = 0; i < copy.stages.size(); ++i) {
        const Stage& stage = copy.stages[i];
        text += fmt::format("    stage {}", i);
        if (!stage.rgb_text.empty()) text += "   rgb = " + stage.rgb_text;
        if (!stage.alpha_text.empty()) text += "   alpha = " + stage.alpha_text;
        text += stage.hardware.rgb.update_buffer || stage.hardware.alpha.update_buffer ? "   (saved)\n" : "\n";
    }
    return text;
}

Json parameter_as_json(const Parameter& parameter, const ParameterValue& value) {
    Json json = Json::object({{"name", parameter.name},
                              {"type", enum_name(parameter.type)},
                              {"group", parameter.group},
                              {"help", parameter.help},
                              {"default", parameter.default_value},
                              {"range", Json::array({parameter.min, parameter.max})},
                              {"value", value_as_json(value, parameter)}});
    for (const std::string& choice : parameter.choices) json["choices"].push_back(choice);
    return json;
}

Json pass_as_json(const Pass& pass) {
    const PassBudget budget = budget_of(pass);
    Json stages;
    for (const Stage& stage : pass.copies.front().stages)
        stages.push_back(Json::object({{"rgb", stage.rgb_text}, {"alpha", stage.alpha_text}}));
    return Json::object({{"name", pass.name},
                         {"phase", enum_name(pass.phase)},
                         {"scope", enum_name(pass.scope)},
                         {"geometry", enum_name(pass.geometry)},
                         {"target", pass.target},
                         {"copies", pass.copies.size()},
                         {"units", budget.units},
                         {"tables", budget.tables},
                         {"stages", stages}});
}

std::string reference_row(const Parameter& parameter) {
    const std::string value = default_text(parameter);
    return fmt::format("| `{}` | {} | {} | {} |\n", parameter.name, values_text(parameter),
                       parameter.default_value.is_null() ? value : "`" + value + "`", parameter.help);
}

/// Lists the parameters that are new or differ from those of the first section that has them.
class ReferenceWriter {
public:
    explicit ReferenceWriter(const Loader& loader) : loader_(loader) {}

    std::string section(const std::string& title, const Json& source, std::string_view picture) {
        const Look look = sample_look(load_preset(source, nullptr, loader_), loader_);
        std::string text = fmt::format("\n## {}\n\n{}\n\n", title, look.preset->description);
        if (!picture.empty()) text += fmt::format("![{0}](images/gallery/{0}.png)\n\n", picture);
        text += "| Pass | Geometry | Draws | Texture units | Stages |\n|---|---|---|---|---|\n";
        for (const Pass& pass : *look.passes) {
            const PassBudget budget = budget_of(pass);
            text += fmt::format("| {} | {} | {} a {} | {} | {} |\n", pass.name, enum_name(pass.geometry),
                                pass.copies.size(), enum_name(pass.scope), budget.units, budget.stages);
        }
        std::string rows;
        std::string inherited;
        for (const Parameter* parameter : grouped(look.preset->parameters)) {
            std::string row = reference_row(*parameter);
            if (std::ranges::find(written_, row) != written_.end()) {
                inherited += fmt::format("{}`{}`", inherited.empty() ? "" : ", ", parameter->name);
            } else {
                rows += written_.emplace_back(std::move(row));
            }
        }
        if (!rows.empty()) text += "\n| Parameter | Values | Default | Meaning |\n|---|---|---|---|\n" + rows;
        return inherited.empty() ? text : fmt::format("{}\nAs above: {}.\n", text, inherited);
    }

private:
    const Loader& loader_;
    std::vector<std::string> written_;
};

}  // namespace

PassBudget budget_of(const Pass& pass) {
    const auto present = [](const auto& rules) {
        return static_cast<u32>(std::ranges::count_if(rules, [](const auto& rule) { return rule.has_value(); }));
    };
    PassBudget budget;
    for (const PassCopy& copy : pass.copies) {
        budget.units = std::max(budget.units, present(copy.textures.units));
        budget.stages = std::max(budget.stages, static_cast<u32>(copy.stages.size()));
        if (copy.lighting) budget.tables = std::max(budget.tables, present(copy.lighting->tables));
    }
    return budget;
}

Look sample_look(std::shared_ptr<const Preset> preset, const Loader& loader) {
    Material material;
    for (const MapRole role : {MapRole::Color, MapRole::Shadow, MapRole::Normal})
        material.map(role).image = lazy_image("from the model", [] { return Image(1, 1); });
    return make_look(std::move(preset), {material}, {}, loader);
}

std::string describe_look(const Look& look) {
    const Preset& preset = *look.preset;
    std::string text = fmt::format("{}: {}\n", preset.name, preset.description);
    const Parameter* previous = nullptr;
    for (const Parameter* parameter : grouped(preset.parameters)) {
        if (previous == nullptr || previous->group != parameter->group)
            text += fmt::format("\n{}\n", parameter->group.empty() ? "Parameters" : parameter->group);
        text += fmt::format("  {:<16} {}\n  {:<16} {} ({})\n", parameter->name, parameter->help, "",
                            default_text(*parameter), values_text(*parameter));
        previous = parameter;
    }
    text += "\nPasses, on an opaque material with colour, shadow-colour and normal maps\n";
    for (const Pass& pass : *look.passes) text += pass_text(pass, preset);
    return text;
}

Json look_as_json(const Look& look) {
    const Preset& preset = *look.preset;
    Json parameters = Json::array();
    for (const Parameter* parameter : grouped(preset.parameters)) {
        const auto position = static_cast<std::size_t>(parameter - preset.parameters.data());
        parameters.push_back(parameter_as_json(*parameter, look.values[position]));
    }
    Json passes = Json::array();
    for (const Pass& pass : *look.passes) passes.push_back(pass_as_json(pass));
    return Json::object(
        {{"name", preset.name}, {"description", preset.description}, {"parameters", parameters}, {"passes", passes}});
}

std::string preset_reference(const Loader& loader) {
    std::string text =
        "# Preset reference\n\n"
        "<!-- Written by `pica200 presets --reference`; run scripts/gallery to bring it up to date. -->\n\n"
        "Set a parameter with `--set NAME=VALUE`, or under `\"set\"` in a [scene](scenes.md) or a "
        "[preset](presets.md).\nThe passes are those of an opaque material with colour, shadow-colour and normal "
        "maps. `shadow` is drawn only over a ground.\n";
    ReferenceWriter writer(loader);
    for (const std::string& name : built_in_presets()) text += writer.section(name, name, name);
    return text + writer.section("The ground", "parts/ground", "");
}

}  // namespace pica200
