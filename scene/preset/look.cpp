#include "pica200/scene/preset/look.h"

#include <algorithm>

namespace pica200 {
namespace {

constexpr std::size_t kPassCacheBytes = 32 << 10;

std::shared_ptr<const std::vector<Pass>> passes_for(const Look& look, const Loader& loader) {
    const Preset& preset = *look.preset;
    const auto make = [&](CacheNotes& notes) {
        notes = {.bytes = kPassCacheBytes * preset.passes.size(), .holds = {look.preset}};
        std::vector<Pass> passes;
        for (const Preset::PassSource& source : preset.passes) {
            Json json = source.base;
            for (const auto& [condition, patch] : source.patches) {
                if (condition.holds(look.values)) json.merge(patch);
            }
            if (!PassReader::flag(json, "enabled", true)) continue;
            passes.push_back(
                read_pass(source.name, json, preset.parameters, preset.bones, {loader.cache, notes.files}));
        }
        return passes;
    };
    auto key = CacheKey("passes").add(&preset);
    for (const Preset::PassSource& source : preset.passes) {
        for (const auto& patch : source.patches) key.add(patch.first.holds(look.values));
    }
    return loader.cache.get<std::vector<Pass>>(key, make, &loader.files);
}

bool formula_reads(const Formula& formula, u32 slot) {
    return (formula.kind == Formula::Kind::Slot && formula.slot == slot) ||
           std::ranges::any_of(formula.operands, [&](const Formula& operand) { return formula_reads(operand, slot); });
}

}  // namespace

std::vector<glm::vec4> Look::numbers() const {
    std::vector<glm::vec4> slots(kFirstParameterSlot + values.size(), glm::vec4(0));
    for (std::size_t i = 0; i < values.size(); ++i) slots[kFirstParameterSlot + i] = values[i].numbers;
    return slots;
}

bool Look::depends_on(std::size_t parameter) const {
    for (const Preset::PassSource& source : preset->passes)
        for (const auto& [condition, patch] : source.patches)
            if (condition.reads(parameter)) return true;
    const auto slot = static_cast<u32>(kFirstParameterSlot + parameter);
    return formula_reads(preset->margin, slot) ||
           std::ranges::any_of(*passes, [&](const Pass& pass) { return pass.reads(slot); });
}

Look make_look(std::shared_ptr<const Preset> preset, const MaterialFacts& facts, std::span<const Json* const> sets,
               const Loader& loader) {
    Look look{.preset = std::move(preset)};
    look.values = look.preset->defaults;
    const std::vector<Parameter>& parameters = look.preset->parameters;
    const auto apply = [&](std::size_t i, const Json& json) {
        apply_value(look.values[i], parameters[i], json, loader);
    };
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].from) look.values[i] = value_from_model(parameters[i], facts);
    }
    for (const Preset::LateValue& late : look.preset->late_values) apply(late.parameter, late.value);
    const auto names = names_in(parameters);
    for (const Json* set : sets) {
        for (const Json::Member& setting : set->members()) {
            if (const auto index = find_name(names, setting.key)) apply(*index, setting.value);
        }
    }
    look.passes = passes_for(look, loader);
    return look;
}

}  // namespace pica200
