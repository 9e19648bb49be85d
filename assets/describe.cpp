#include "pica200/assets/describe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "pica200/assets/pose.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

template <class Range, class Convert>
Json listed(const Range& items, Convert convert) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(convert(item));
    return list;
}

template <class Range>
Json listed_names(const Range& items) {
    return listed(items, [](const auto& item) { return item.name; });
}

Json part_as_json(const Model& model, const Part& part) {
    std::set<u32> materials;
    std::size_t uv_sets = 0;
    for (const Mesh& mesh : part.meshes) {
        materials.insert(mesh.material);
        uv_sets = std::max<std::size_t>(uv_sets, mesh.uvs[0].empty() ? 0 : mesh.uvs[1].empty() ? 1 : 2);
    }
    return Json::object({{"name", part.name},
                         {"triangles", triangle_count(part)},
                         {"materials", listed(materials, [&](u32 i) { return model.materials[i].name; })},
                         {"uv_sets", uv_sets},
                         {"morphs", part.morph_weights.size()},
                         {"skinned", std::ranges::any_of(part.meshes, [](const Mesh& m) { return !m.skin.empty(); })},
                         {"hidden", part.hidden}});
}

Json material_as_json(const Material& material) {
    Json maps = Json::object();
    for (std::size_t role = 0; role < material.maps.size(); ++role)
        if (material.maps[role]) maps[names_of(MapRole{})[role]] = material.maps[role].image->name();
    return Json::object({{"name", material.name},
                         {"color", hex_color(material.color)},
                         {"alpha", enum_name(material.alpha_mode)},
                         {"double_sided", material.double_sided},
                         {"maps", maps},
                         {"expressions", listed_names(material.expressions)}});
}

Json textures_as_json(const Model& model) {
    Json textures = Json::array();
    std::set<std::string> seen;
    for (const Material& material : model.materials) {
        for (const Map& map : material.maps) {
            if (!map || !seen.insert(map.image->name()).second) continue;
            Json texture = Json::object({{"name", map.image->name()}});
            try {
                const ImageSize size = map.image->size();
                texture.merge(Json::object({{"width", size.width}, {"height", size.height}}));
            } catch (const Error& error) {
                texture["error"] = error.problem().cause;
            }
            textures.push_back(texture);
        }
    }
    return textures;
}

Json variant_as_json(const Model& model, const Variant& variant) {
    const auto part_name = [&](u32 part) { return model.parts[part].name; };
    return Json::object({{"name", variant.name},
                         {"recolors", listed_names(variant.materials)},
                         {"shows", listed(variant.shown_parts, part_name)},
                         {"hides", listed(variant.hidden_parts, part_name)}});
}

/// Empty for what is not worth a word: false, 0 and empty lists.
std::string cell_text(const Json& value) {
    if (value.is_text()) return value.text();
    if (value.is_boolean()) return value.boolean() ? "yes" : "";
    if (value.is_number()) return value == Json(0) ? "" : fmt::format("{:.7g}", value.number());
    std::vector<std::string> words;
    if (value.is_array())
        for (const Json& item : value.items()) words.push_back(item.text());
    if (value.is_object())
        for (const Json::Member& member : value.members()) words.push_back(member.key);
    return fmt::format("{}", fmt::join(words, ", "));
}

/// A column for each key that has something to show. The first is headed by the title.
std::string as_table(const std::string& title, const Json::Array& rows) {
    constexpr std::size_t kWidestPadding = 48;
    if (rows.empty()) return {};
    std::vector<std::string> keys;
    for (const Json& row : rows)
        for (const auto& [key, value] : row.members())
            if (!cell_text(value).empty() && std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
    std::vector<std::string> lines(rows.size() + 1, "  ");
    lines[0].clear();
    for (const std::string& key : keys) {
        std::vector<std::string> cells{key == "name" ? title : key};
        for (const Json& row : rows) cells.push_back(row.find(key) != nullptr ? cell_text(row.at(key)) : "");
        const std::size_t width = std::min(std::ranges::max(cells, {}, &std::string::size).size(), kWidestPadding);
        for (std::size_t i = 0; i < lines.size(); ++i)
            lines[i] += fmt::format("{:{}}  ", cells[i], i == 0 && key == "name" ? width + 2 : width);
    }
    for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
    return fmt::format("\n{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::size_t triangle_count(const Part& part) {
    std::size_t count = 0;
    for (const Mesh& mesh : part.meshes) count += mesh.triangles.size();
    return count;
}

std::size_t bone_count(const Model& model) {
    std::vector<bool> used(model.nodes.size());
    for (const Part& part : model.parts)
        for (const Mesh& mesh : part.meshes)
            for (const SkinWeights& skin : mesh.skin)
                for (std::size_t i = 0; i < 4 && skin.weights[i] > 0; ++i) used[mesh.bones[skin.bones[i]].node] = true;
    return static_cast<std::size_t>(std::count(used.begin(), used.end(), true));
}

Json model_as_json(const Model& model) {
    const glm::vec3 size = bounds_of(model).size() * static_cast<float>(model.file_size);
    std::size_t triangles = 0;
    for (const Part& part : model.parts) triangles += triangle_count(part);
    const auto clip_as_json = [](const Clip& clip) {
        return Json::object({{"name", clip.name}, {"seconds", std::round(double{clip.duration} * 1000) / 1000}});
    };
    return Json::object(
        {{"name", model.name},
         {"size", Json::array({size.x, size.y, size.z})},
         {"triangles", triangles},
         {"bones", bone_count(model)},
         {"parts", listed(model.parts, [&](const Part& part) { return part_as_json(model, part); })},
         {"materials", listed(model.materials, material_as_json)},
         {"textures", textures_as_json(model)},
         {"clips", listed(model.clips, clip_as_json)},
         {"variants", listed(model.variants, [&](const Variant& variant) { return variant_as_json(model, variant); })},
         {"missing_textures", listed(model.notes.missing_textures, [](const std::string& name) {
              return Json::object({{"name", name}});
          })}});
}

std::string describe_model(const Model& model) {
    const Json json = model_as_json(model);
    const auto side = [&](std::size_t axis) { return json.at("size").items()[axis].number(0, HUGE_VAL); };
    std::string text =
        fmt::format("{}: {} triangles, {} bones; {:.3g} wide, {:.3g} high, {:.3g} deep\n", model.name,
                    json.at("triangles").integer(), json.at("bones").integer(), side(0), side(1), side(2));
    constexpr std::array<std::array<const char*, 2>, 6> kTables{{{"Parts", "parts"},
                                                                 {"Materials", "materials"},
                                                                 {"Textures", "textures"},
                                                                 {"Missing textures", "missing_textures"},
                                                                 {"Clips", "clips"},
                                                                 {"Variants", "variants"}}};
    for (const auto& [title, key] : kTables) text += as_table(title, json.at(key).items());
    return text;
}

}  // namespace pica200
