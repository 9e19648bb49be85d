#include "pica200/assets/import/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/assets/import/refusals.h"
#include "pica200/assets/import/textures.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/base/exact_math.h"

namespace pica200 {
namespace {

constexpr std::string_view kVariantsExtension = "KHR_materials_variants";

MapWrap gltf_wrap(const GltfValue& mode) {
    const std::size_t code = mode.whole(kGlRepeat);
    if (code != kGlRepeat && code != kGlClamp && code != kGlMirror) mode.fail(fmt::format("cannot be {}", code));
    return code == kGlClamp ? MapWrap::Clamp : code == kGlMirror ? MapWrap::Mirror : MapWrap::Repeat;
}

/// KHR_texture_transform's matrix, for coordinates whose v rises upwards.
glm::mat3x2 gltf_uv_transform(const GltfValue& transform) {
    constexpr double kMostRadians = 1e6;
    const glm::dvec2 scale = transform["scale"].numbers(glm::vec2(1));
    const glm::dvec2 offset = transform["offset"].numbers(glm::vec2(0));
    const double angle = transform["rotation"].number(0);
    if (std::abs(angle) > kMostRadians) transform["rotation"].fail("is too large");
    const double cos = exact::cos(angle);
    const double sin = exact::sin(angle);
    return uv_transform(scale, cos, sin, {offset.x + scale.y * sin, 1 - offset.y - scale.y * cos});
}

SharedImage with_scaled_slopes(const SharedImage& normals, float scale) {
    return lazy_image(normals->name(), [normals, scale] {
        Image image = normals->pixels();
        for (Rgba8& texel : image.pixels)
            texel = encode_normal(unit_or(decode_normal(texel) * glm::vec3(scale, scale, 1), {0, 0, 1}), texel.a);
        return image;
    });
}

void read_alpha_mode(const GltfValue& from, Material& material) {
    const std::string_view mode = from["alphaMode"].text("OPAQUE");
    if (mode != "OPAQUE" && mode != "MASK" && mode != "BLEND")
        from["alphaMode"].fail(fmt::format("cannot be \"{}\"", mode));
    material.alpha_mode = mode == "MASK" ? AlphaMode::Cutout : mode == "BLEND" ? AlphaMode::Blend : AlphaMode::Opaque;
    const auto cutoff = static_cast<float>(from["alphaCutoff"].number(0.5));
    // However low it is, a cutoff above 0 drops what is quite clear.
    material.alpha_cutoff = std::max<u8>(color_byte(cutoff, false), cutoff > 0 ? 1 : 0);
    if (mode == "OPAQUE") material.color.a = 255;
    if (mode == "MASK" && cutoff > 1) material.color.a = 0;
}

}  // namespace

void remark_left_out(Model& model, std::string_view kind, std::string_view example, std::string_view remedy) {
    const auto same_kind = [&](const ImportRemark& remark) { return remark.cause.starts_with(kind); };
    if (std::ranges::any_of(model.notes.remarks, same_kind)) return;
    model.notes.remarks.push_back({"gltf-left-out",
                                   example.empty() ? std::string(kind) : fmt::format("{}, as in \"{}\"", kind, example),
                                   std::string(remedy)});
}

GltfMaterials::GltfMaterials(const GltfDocument& document, const LoadOptions& options, Model& model)
    : document_(document),
      options_(options),
      model_(model),
      materials_(document.root["materials"].items()),
      textures_(document.root["textures"].items()),
      samplers_(document.root["samplers"].items()),
      images_(document.root["images"].items()),
      vrm_materials_(document.root.extension("VRM")["materialProperties"].items()) {
    UniqueNames names;
    for (const GltfValue& variant : document.root.extension(kVariantsExtension)["variants"].items()) {
        const std::string name = variant["name"].label();
        model.variants.push_back({.name = names.claim(name.empty() ? "variant" : name)});
    }
}

GltfMaterials::Use GltfMaterials::use_of(const GltfValue& primitive) {
    Wardrobe wardrobe{.clay = !primitive["material"] && !primitive["attributes"]["COLOR_0"]};
    if (primitive["material"]) wardrobe.usual = primitive["material"].index_below(materials_.size());
    for (const GltfValue& mapping : primitive.extension(kVariantsExtension)["mappings"].items()) {
        const u32 material = mapping["material"].index_below(materials_.size());
        for (const GltfValue& variant : mapping["variants"].items())
            wardrobe.by_variant[variant.index_below(model_.variants.size())] = material;
    }
    const auto known = uses_.find(wardrobe);
    return known != uses_.end() ? known->second : uses_[wardrobe] = add(wardrobe);
}

GltfMaterials::Use GltfMaterials::add(const Wardrobe& wardrobe) {
    document_.reserve(1 + wardrobe.by_variant.size(), sizeof(Material));
    Material usual = wardrobe.usual ? read_material(*wardrobe.usual) : Material{.name = "default"};
    if (wardrobe.clay) usual.color = kClayColor;
    document_.reserve(1 + wardrobe.by_variant.size(), usual.name.size());
    usual.name = material_names_.claim(usual.name);
    const Use use{static_cast<u32>(model_.materials.size()), renumber_uv_sets(usual)};
    for (const auto& [variant, number] : wardrobe.by_variant) {
        Material other = read_material(number);
        for (Map& map : other.maps) {
            if (map && map.uv_set != use.uv_channels[0] && map.uv_set != use.uv_channels[1])
                remark_left_out(model_, "a third UV set is not kept for a variant", other.name,
                                "put its maps on the sets 0 and 1");
            map.uv_set = map && map.uv_set == use.uv_channels[1] ? 1 : 0;
        }
        other.name = usual.name;
        model_.variants[variant].materials.push_back(std::move(other));
    }
    model_.materials.push_back(std::move(usual));
    return use;
}

Material GltfMaterials::read_material(u32 number) {
    const GltfValue& from = materials_[number];
    Material material{.name = from["name"].label(), .double_sided = from["doubleSided"].flag()};
    if (material.name.empty()) material.name = "default";
    // VRM marks its toon materials as unlit only for readers that have no toon shading.
    const bool toon = from.extension("VRMC_materials_mtoon") ||
                      (number < vrm_materials_.size() && vrm_materials_[number]["shader"].label() == "VRM/MToon");
    const bool unlit = static_cast<bool>(from.extension("KHR_materials_unlit"));
    material.unlit = unlit && !toon;

    const GltfValue metallic = from["pbrMetallicRoughness"];
    const GltfValue glossy = unlit ? GltfValue() : from.extension("KHR_materials_pbrSpecularGlossiness");
    const glm::vec4 factor = (glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"]).numbers(glm::vec4(1));
    material.color = displayed_color(factor);
    material.map(MapRole::Color) = read_map(glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"], true);
    read_alpha_mode(from, material);
    if (!material.unlit) read_glow(from, factor, material);

    Map& normals = material.map(MapRole::Normal) = read_map(from["normalTexture"], false);
    if (const auto scale = static_cast<float>(from["normalTexture"]["scale"].number(1)); normals && scale != 1)
        normals.image =
            scaled_normals_.try_emplace({normals.image, scale}, with_scaled_slopes(normals.image, scale)).first->second;
    if (from.extension("KHR_materials_transmission")["transmissionFactor"].number(0) > 0)
        remark_left_out(model_, "glass (KHR_materials_transmission) is drawn solid", material.name,
                        "blend it by its alpha instead");
    if (from.extension("KHR_materials_sheen")["sheenColorFactor"].numbers(glm::vec3(0)) != glm::vec3(0))
        remark_left_out(model_, "the colour of a sheen (KHR_materials_sheen) is left out", material.name,
                        "paint it into the colour map");
    return material;
}

/// Shadeless models are often exported as black with an emissive texture or colour, which then is their colour.
void GltfMaterials::read_glow(const GltfValue& from, glm::vec3 base, Material& material) {
    const auto strength =
        static_cast<float>(from.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1));
    const glm::vec3 glow = from["emissiveFactor"].numbers(glm::vec3(0)) * strength;
    if (glow == glm::vec3(0)) return;
    Map& map = material.map(MapRole::Color);
    const GltfValue glow_map = from["emissiveTexture"];
    const bool shaped_by_map = map && material.alpha_mode != AlphaMode::Opaque;
    const GltfValue base_texture = from["pbrMetallicRoughness"]["baseColorTexture"]["index"];
    const bool same_map = glow_map["index"] && base_texture && glow_map["index"].whole() == base_texture.whole();
    if (displayed_color({base, 1}) != Rgba8{0, 0, 0, 255} || (shaped_by_map && !same_map)) {
        remark_left_out(model_, "the glow (emissive colour) of a material is left out", material.name,
                        "paint it into the colour map, or make the material unlit");
        return;
    }
    const u8 alpha = material.color.a;
    material.color = displayed_color({glow, 1});
    material.color.a = alpha;
    map = read_map(glow_map, true);
}

Map GltfMaterials::read_map(const GltfValue& use, bool chequer_if_missing) {
    constexpr std::size_t kUvSets = 256;
    if (!use["index"]) return {};
    const GltfValue& texture = gltf_item(textures_, use["index"]);
    const GltfValue webp = texture.extension("EXT_texture_webp")["source"];
    if (!webp && !texture["source"]) {
        remark_left_out(model_, "a texture without a PNG, JPEG or WebP image is left out", texture["name"].label(),
                        "export it in one of those formats");
        return {};
    }
    const GltfValue sampler = texture["sampler"] ? gltf_item(samplers_, texture["sampler"]) : GltfValue();
    const GltfValue transform = use.extension("KHR_texture_transform");
    const GltfValue set = transform["texCoord"] ? transform["texCoord"] : use["texCoord"];
    Map map{.image = image(webp ? webp : texture["source"]),
            .uv_set = static_cast<u8>(set ? set.index_below(kUvSets) : 0),
            .wrap_u = gltf_wrap(sampler["wrapS"]),
            .wrap_v = gltf_wrap(sampler["wrapT"]),
            .nearest = sampler["magFilter"].number(kGlLinear) == kGlNearest};
    if (transform) map.transform = gltf_uv_transform(transform);
    if (!map && chequer_if_missing) map.image = stand_in_image();
    return map;
}

SharedImage GltfMaterials::image(const GltfValue& number) {
    const u32 index = number.index_below(images_.size());
    const GltfValue& from = images_[index];
    if (const auto known = embedded_.find(index); known != embedded_.end()) return known->second;
    const std::optional<Bytes> data = inline_data(from["uri"]);
    if (const std::string_view uri = from["uri"].text(); !data && !uri.empty()) {
        if (document_.path().empty()) refuse_missing(NamedFile::Texture, uri, {});
        const auto [known, fresh] = on_disk_.try_emplace(uri);
        if (fresh) known->second = texture_on_disk(document_.path(), std::string(uri), options_, model_);
        return known->second;
    }
    const ByteView file = data ? *data : document_.view(from["bufferView"]);
    document_.reserve(file.size(), 1);
    const std::string name = from["name"].label();
    return embedded_[index] = embedded_texture(image_names_.claim(name.empty() ? fmt::format("image {}", index) : name),
                                               SharedBytes::copy_of(file), model_);
}

}  // namespace pica200
