#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/texture_library.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/textures.h"

namespace pica200 {
namespace {

constexpr Rgba8 kPlainWhite{255, 255, 255, 255};

/// Exporters disagree on which end is clear, so 0 more often means solid than invisible.
bool has_doubtful_opacity(const MaterialSpec& spec) {
    return !spec.zero_is_clear && color_byte(spec.opacity, false) == 0;
}

class MaterialMaker {
public:
    MaterialMaker(const MaterialSpec& spec, TextureLibrary& textures, ImportNotes& notes)
        : spec_(spec), textures_(textures), notes_(notes) {}

    /// `painted` is for meshes with vertex colours.
    Material make(bool painted) {
        material_.name = spec_.name.empty() ? "default" : spec_.name;
        material_.double_sided = spec_.two_sided;
        settle_color(painted);
        Map& normals = material_.map(MapRole::Normal);
        normals = find_map(spec_.normal_map.file.empty() ? spec_.height_map : spec_.normal_map);
        if (normals) normals.image = bump_as_normal_map(normals.image);
        settle_opacity();
        return material_;
    }

private:
    Map find_map(const MapSpec& spec) {
        for (const ImportRemark& remark : spec.remarks) {
            if (std::ranges::count(notes_.remarks, remark.cause, &ImportRemark::cause) == 0)
                notes_.remarks.push_back(remark);
        }
        if (spec.file.empty()) return {};
        Map map = spec.placement;
        map.image = textures_.find(spec);
        return map;
    }

    /// Only a colour map gets a chequered stand-in.
    Map find_color_map(const MapSpec& spec) {
        Map map = find_map(spec);
        if (!map && !spec.file.empty()) map.image = stand_in_image();
        return map;
    }

    [[nodiscard]] Rgba8 color_of(glm::vec3 color) const {
        const bool linear = spec_.is_linear;
        return {color_byte(color.r, linear), color_byte(color.g, linear), color_byte(color.b, linear), 255};
    }

    void settle_color(bool painted) {
        Map& map = material_.map(MapRole::Color);
        Rgba8& color = material_.color;
        map = find_color_map(spec_.color_map);
        color = color_of(spec_.diffuse);
        const bool grey = color.r == color.g && color.g == color.b;
        if (map || painted) {
            if (grey || !spec_.tints_map) color = kPlainWhite;  // a grey is an exporter's default
        } else if (grey && color.r == 0) {
            // Shadeless models are often exported as black with an emissive texture or colour.
            map = find_color_map(spec_.emissive_map);
            color = map ? kPlainWhite : color_of(spec_.emissive);
        } else if (grey && spec_.is_placeholder) {
            color = kClayColor;
        }
    }

    void settle_opacity() {
        material_.color.a = has_doubtful_opacity(spec_) ? 255 : color_byte(spec_.opacity, false);
        const Map mask = find_map(spec_.opacity_map);
        if (mask || material_.color.a < 255) material_.alpha_mode = AlphaMode::Blend;
        if (!mask) return;
        Map& map = material_.map(MapRole::Color);
        if (map && mask.transform != glm::mat3x2(1) && mask.transform != map.transform) {
            notes_.remarks.push_back({"map-option",
                                      "the opacity map of \"" + as_utf8(material_.name) +
                                          "\" is placed like its colour map, and not by its own scale and offset",
                                      "put the opacity into the colour map's alpha"});
        }
        const SharedImage merged = with_opacity(map.image, mask.image);
        if (!map) map = mask;
        map.image = merged;
    }

    const MaterialSpec& spec_;
    TextureLibrary& textures_;
    ImportNotes& notes_;
    Material material_;
};

/// Whether its vertex colours take the place of its material's. All-white ones were never painted, and do not.
bool is_painted(const aiMesh& mesh, const MaterialSpec& material) {
    const auto is_tinted = [](const aiColor4D& color) { return std::min({color.r, color.g, color.b}) < 1; };
    return has_vertex_colors(mesh) &&
           (material.is_placeholder || std::ranges::any_of(items_of(mesh.mColors[0], mesh.mNumVertices), is_tinted));
}

/// The numbers of the meshes that have a material.
struct Wearers {
    std::vector<unsigned> plain;
    std::vector<unsigned> painted;
};

std::vector<Wearers> wearers_of_materials(const Source& source, const NodeIndex& nodes) {
    const aiScene& scene = *source.scene;
    std::vector<Wearers> wearers(source.materials.size());
    std::vector<bool> seen(scene.mNumMeshes);
    for (const aiNode* node : std::span(nodes.sources).subspan(1)) {
        for (const unsigned index : items_of(node->mMeshes, node->mNumMeshes)) {
            if (index >= scene.mNumMeshes) refuse_damaged("a node names a mesh that does not exist");
            if (seen[index]) continue;
            seen[index] = true;
            const aiMesh& mesh = *scene.mMeshes[index];
            if (mesh.mMaterialIndex >= scene.mNumMaterials)
                refuse_damaged("a mesh names a material that does not exist");
            const u32 spec = source.spec_numbers[mesh.mMaterialIndex];
            (is_painted(mesh, source.materials[spec]) ? wearers[spec].painted : wearers[spec].plain).push_back(index);
        }
    }
    return wearers;
}

/// Where every material says 0, that is plainly the exporter's way to say solid.
void remark_on_doubtful_opacities(const Source& source, const std::vector<Wearers>& wearers, ImportNotes& notes) {
    std::vector<ImportRemark> remarks;
    bool has_others = false;
    for (std::size_t i = 0; i < wearers.size(); ++i) {
        const MaterialSpec& spec = source.materials[i];
        if (spec.is_placeholder || (wearers[i].plain.empty() && wearers[i].painted.empty())) continue;
        has_others = has_others || !has_doubtful_opacity(spec);
        if (!has_doubtful_opacity(spec) || !spec.opacity_map.file.empty()) continue;
        remarks.push_back({"zero-opacity",
                           "\"" + as_utf8(spec.name) + "\" has an opacity of 0, which is taken to mean solid",
                           "if it is meant to be invisible, use --set MATERIAL:opacity=0, or export as glTF"});
    }
    if (has_others) notes.remarks.insert(notes.remarks.end(), remarks.begin(), remarks.end());
}

}  // namespace

std::vector<MaterialUse> import_materials(const Source& source, const NodeIndex& nodes, Model& model) {
    const std::vector<Wearers> wearers = wearers_of_materials(source, nodes);
    remark_on_doubtful_opacities(source, wearers, model.notes);
    TextureLibrary textures(source, model);
    std::vector<MaterialUse> uses(source.scene->mNumMeshes);
    const auto add = [&](Material material) {
        const MaterialUse use{static_cast<u32>(model.materials.size()), renumber_uv_sets(material)};
        model.materials.push_back(std::move(material));
        return use;
    };
    const auto make = [&](std::size_t spec, bool painted) {
        return MaterialMaker(source.materials[spec], textures, model.notes).make(painted);
    };
    std::vector<std::size_t> shared;
    for (std::size_t i = 0; i < wearers.size(); ++i) {
        const auto& [plain, painted] = wearers[i];
        if (plain.empty() && painted.empty()) continue;
        const MaterialUse use = add(make(i, plain.empty()));
        for (const unsigned mesh : plain) uses[mesh] = use;
        for (const unsigned mesh : painted) uses[mesh] = use;
        if (!plain.empty() && !painted.empty() && source.materials[i].color_map.file.empty()) shared.push_back(i);
    }
    // Painted meshes get a copy without the colour that their neighbours need. It comes last, and moves no other's ID.
    for (const std::size_t i : shared) {
        Material copy = make(i, true);
        copy.seamless_with = uses[wearers[i].plain[0]].material;
        if (copy.color == model.materials[*copy.seamless_with].color && source.materials[i].emissive_map.file.empty())
            continue;
        copy.name += ".painted";
        const MaterialUse use = add(std::move(copy));
        for (const unsigned mesh : wearers[i].painted) uses[mesh] = use;
    }
    UniqueNames names;
    for (Material& material : model.materials) material.name = names.claim(material.name);
    return uses;
}

}  // namespace pica200
