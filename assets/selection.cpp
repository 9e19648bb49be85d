#include "pica200/assets/selection.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

[[noreturn]] void refuse_name(const Model& model, std::string_view kind, std::string_view name,
                              const std::vector<std::string_view>& names) {
    throw Error({.file = model.name,
                 .cause = fmt::format("there is no {} \"{}\"", kind, name),
                 .remedy = list_choices(names, name)});
}

template <class T>
u32 index_named(const Model& model, std::string_view kind, std::string_view name, const std::vector<T>& items) {
    const std::vector<std::string_view> names = names_in(items);
    const std::optional<std::size_t> index = find_name(names, name);
    if (!index) refuse_name(model, kind, name, names);
    const auto is_alike = [&](std::string_view other) { return same_name(other, name); };
    const auto other = std::find_if(names.begin() + static_cast<std::ptrdiff_t>(*index) + 1, names.end(), is_alike);
    if (names[*index] != name && other != names.end()) {
        throw Error({.file = model.name,
                     .cause = fmt::format(R"("{}" could mean the {} "{}" or "{}")", name, kind, names[*index], *other),
                     .remedy = "write it in its exact letter case"});
    }
    return static_cast<u32>(*index);
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
    std::size_t star = pattern.find('*');
    if (!text.starts_with(pattern.substr(0, star))) return false;
    while (star != std::string_view::npos) {
        text.remove_prefix(star);
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
        if (star == std::string_view::npos) return text.ends_with(pattern);
        const std::size_t found = text.find(pattern.substr(0, star));
        if (found == std::string_view::npos) return false;
        text.remove_prefix(found);
    }
    return text == pattern;
}

void mark_parts(const Model& model, const std::string& pattern, std::vector<bool>& named) {
    if (pattern.find('*') == std::string::npos) {
        named[find_part(model, pattern)] = true;
        return;
    }
    bool matched = false;
    for (std::size_t i = 0; i < model.parts.size(); ++i)
        if (matches_pattern(lower_case(pattern), lower_case(model.parts[i].name))) named[i] = matched = true;
    if (!matched) refuse_name(model, "part", pattern, names_in(model.parts));
}

}  // namespace

u32 find_part(const Model& model, std::string_view name) { return index_named(model, "part", name, model.parts); }

std::vector<bool> parts_named(const Model& model, std::span<const std::string> patterns) {
    std::vector<bool> named(model.parts.size());
    for (const std::string& pattern : patterns) mark_parts(model, pattern, named);
    return named;
}

u32 find_material(const Model& model, std::string_view name) {
    return index_named(model, "material", name, model.materials);
}

const Clip& find_clip(const Model& model, std::string_view name) {
    // FBX calls a clip "Armature|Walk", which is awkward to type in a shell.
    std::vector<std::string_view> short_names = names_in(model.clips);
    for (std::string_view& full : short_names) full.remove_prefix(full.rfind('|') + 1);
    const std::optional<std::size_t> by_short_name = find_name(short_names, name);
    if (by_short_name && !find_name(names_in(model.clips), name)) return model.clips[*by_short_name];
    return model.clips[index_named(model, "clip", name, model.clips)];
}

Appearance appearance_of(const Model& model, std::span<const std::string> variants,
                         std::span<const std::string> hidden_parts) {
    Appearance appearance{.materials = model.materials};
    for (const Part& part : model.parts) appearance.visible.push_back(!part.hidden);
    for (const std::string& name : variants) {
        const Variant& variant = model.variants[index_named(model, "variant", name, model.variants)];
        for (const Material& material : variant.materials)
            appearance.materials[find_material(model, material.name)] = material;
        for (const u32 part : variant.shown_parts) appearance.visible[part] = true;
        for (const u32 part : variant.hidden_parts) appearance.visible[part] = false;
    }
    const std::vector<bool> hidden = parts_named(model, hidden_parts);
    for (std::size_t part = 0; part < hidden.size(); ++part)
        if (hidden[part]) appearance.visible[part] = false;
    return appearance;
}

}  // namespace pica200
