#include "pica200/scene/preset/preset.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/assets/mesh/batches.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 14> kLooks{"unlit",     "phong",    "cel",   "cel-hull", "cel-jitter",
                                                  "cel-sobel", "creature", "crowd", "metal",    "chrome",
                                                  "projector", "flame",    "gas",   "eye"};
constexpr std::array<std::string_view, 5> kOutlines{"none", "edges", "hull", "jitter", "sobel"};
constexpr std::size_t kPresetCacheBytes = 128 << 10;

/// Merges presets in the order that "extends" gives, parents first.
class PresetMerger {
public:
    explicit PresetMerger(const Loader& loader) : loader_(loader) {}

    void add(const Json& presets) {
        for (const Json& preset : presets.one_or_many()) {
            if (++count_ > kMaxPresetFiles) {
                preset.fail(fmt::format("over {} presets are merged", kMaxPresetFiles),
                            "shorten the chain of \"extends\"");
            }
            preset.is_object() ? add_document(preset) : add_file(preset_file(preset));
        }
    }

    [[nodiscard]] const Json& merged() const { return merged_; }
    [[nodiscard]] const Json::Object& settings() const { return settings_; }

private:
    void add_file(const Json& name) {
        const std::string file = file_named_by(name);
        const auto content = loader_.bytes(name);
        const Path identity = file.starts_with(kBuiltInPrefix) ? Path(file) : std::filesystem::weakly_canonical(file);
        if (std::ranges::find(chain_, identity) != chain_.end()) {
            name.fail(fmt::format("\"extends\" is circular: it leads back to {}", file),
                      "remove one link of the circle");
        }
        const Json document = Json::parse(text_of(*content), file);
        document.require_version();
        chain_.push_back(identity);
        add_document(document);
        chain_.pop_back();
    }

    void add_document(const Json& document) {
        document.allow_keys(
            {"$schema", "version", "description", "extends", "parameters", "set", "passes", "bones", "margin"});
        if (document.find("version") != nullptr) document.require_version();
        if (const Json* parents = document.find("extends")) add(*parents);
        if (const Json* parameters = document.find("parameters")) forget_replaced_settings(*parameters);
        merged_.merge(document);
        if (const Json* set = document.find("set")) add_settings(*set);
    }

    void forget_replaced_settings(const Json& parameters) {
        for (const Json::Member& declaration : parameters.members()) {
            if (!declaration.value.is_null() && declaration.value.find("default") == nullptr) continue;
            std::erase_if(settings_,
                          [&](const Json::Member& setting) { return same_name(setting.key, declaration.key); });
        }
    }

    void add_settings(const Json& set) {
        std::vector<std::string_view> names;
        if (const Json* parameters = merged_.find("parameters")) {
            for (const Json::Member& declaration : parameters->members()) names.emplace_back(declaration.key);
        }
        for (const Json::Member& setting : set.members()) {
            (void)Json(setting.key).placed_at(setting.value).choice(names, "parameter");
            settings_.push_back(setting);
        }
    }

    const Loader& loader_;
    std::size_t count_ = 0;
    std::vector<Path> chain_;
    Json merged_ = Json::object();
    Json::Object settings_;
};

const Json::Object& members_up_to(const Json& json, std::size_t limit, std::string_view what) {
    if (json.members().size() > limit) json.fail(fmt::format("over {} {}", limit, what), "remove some");
    return json.members();
}

void read_parameters(Preset& preset, const Json& json) {
    Symbols reserved = symbols_of({});
    for (const std::string_view source : names_of(CombinerSource{})) reserved.add({std::string(source)});
    for (const Json::Member& declaration : members_up_to(json, kMaxParameters, "parameters")) {
        preset.parameters.push_back(read_parameter(declaration));
        if (reserved.has(declaration.key)) declaration.value.fail("formulas already use this name", "choose another");
    }
}

void set_default(Preset& preset, u32 index, const Json& value, const Loader& loader) {
    Parameter& parameter = preset.parameters[index];
    apply_value(preset.defaults[index], parameter, value, loader);
    if (parameter.from) preset.late_values.push_back({index, value});
    parameter.default_value = value;
}

Preset::PassSource read_pass_source(const Json::Member& pass, std::span<const Parameter> parameters) {
    check_pass_keys(pass.value);
    Preset::PassSource source{.name = pass.key, .base = pass.value};
    source.base.erase("when");
    if (const Json* when = pass.value.find("when")) {
        for (const Json::Member& patch : members_up_to(*when, kMaxConditions, "conditions")) {
            check_pass_keys(patch.value);
            if (const Json* nested = patch.value.find("when"))
                nested->fail("conditions do not nest", "join them with &");
            source.patches.emplace_back(Condition(patch.key, parameters, patch.value), patch.value);
        }
    }
    return source;
}

Preset read_preset(const PresetMerger& merger, const Loader& loader) {
    const Json& json = merger.merged();
    Preset preset;
    if (const Json* description = json.find("description")) preset.description = description->text();
    if (const Json* bones = json.find("bones"))
        preset.bones = static_cast<u32>(bones->integer(kSmallestPalette, kLargestPalette));
    if (const Json* parameters = json.find("parameters")) read_parameters(preset, *parameters);
    preset.defaults.resize(preset.parameters.size());
    for (u32 i = 0; i < preset.parameters.size(); ++i) {
        const Json value = preset.parameters[i].default_value;
        if (!value.is_null()) set_default(preset, i, value, loader);
    }
    const auto names = names_in(preset.parameters);
    for (const Json::Member& setting : merger.settings()) {
        if (const auto index = find_name(names, setting.key))
            set_default(preset, static_cast<u32>(*index), setting.value, loader);
    }
    preset.margin =
        PassReader{preset.parameters, symbols_of(preset.parameters), loader}.constant(json, "margin", Shape::Number, 0);
    const Json* passes = json.find("passes");
    if (passes == nullptr || passes->members().empty()) {
        json.fail("the preset has no passes", R"(add "passes", or start from a built-in one with "extends": "cel")");
    }
    for (const Json::Member& pass : members_up_to(*passes, kMaxPasses, "passes")) {
        preset.passes.push_back(read_pass_source(pass, preset.parameters));
    }
    return preset;
}

std::string preset_name(const Json& preset) {
    if (preset.is_text()) return preset.text();
    return preset.is_array() && !preset.items().empty() ? preset_name(preset.items().front()) : "(inline)";
}

}  // namespace

Json preset_file(const Json& name) {
    const auto files = names_in(built_in_files());
    const bool is_shader = lower_extension(name.text()) == ".pica";
    if (const auto position = find_name(files, is_shader ? name.text() : name.text() + ".json")) {
        return Json(fmt::format("{}{}", kBuiltInPrefix, files[*position])).placed_at(name);
    }
    if (lower_extension(name.text()).empty()) {
        name.fail(fmt::format("unknown preset {}", name.dump()),
                  list_choices(kLooks, name.text()) + "; or name a .json file");
    }
    return name;
}

std::vector<std::string> built_in_presets() { return {kLooks.begin(), kLooks.end()}; }
std::vector<std::string> built_in_outlines() { return {kOutlines.begin(), kOutlines.end()}; }

std::shared_ptr<const Preset> load_preset(const Json& preset, const Json* outline, const Loader& loader) {
    const std::string_view outline_name = outline != nullptr ? kOutlines[outline->choice(kOutlines, "outline")] : "";
    const auto make = [&](CacheNotes& notes) {
        const Loader noting{loader.cache, notes.files};
        PresetMerger merger(noting);
        merger.add(preset);
        if (outline != nullptr) merger.add(fmt::format("outlines/{}", outline_name));
        Preset result = read_preset(merger, noting);
        result.name = preset_name(preset);
        notes.bytes = kPresetCacheBytes;
        return result;
    };
    // The same text names other files from another folder.
    const Path folder = Json(".").placed_at(preset).path();
    const auto key = CacheKey("preset").add_text(folder.string()).add_text(preset.dump()).add_text(outline_name);
    return loader.cache.get<Preset>(key, make, &loader.files);
}

bool is_preset_document(const Json& document) {
    const auto has = [&](std::string_view key) { return document.find(key) != nullptr; };
    return has("passes") || has("extends") || has("parameters");
}

}  // namespace pica200
