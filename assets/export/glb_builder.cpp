#include "pica200/assets/export/glb_builder.h"

#include <algorithm>
#include <cstring>

#include "pica200/assets/texture/maps.h"
#include "pica200/base/exact_math.h"
#include "pica200/base/png.h"

namespace pica200 {
namespace {

/// KHR_texture_transform, whose v runs downwards.
Json texture_transform(const glm::mat3x2& transform) {
    const glm::vec2 u_axis(transform[0].x, -transform[0].y);
    const glm::vec2 v_axis(-transform[1].x, transform[1].y);
    const glm::vec2 corner = transform * glm::vec3(0, 1, 1);
    const double angle = exact::atan2(-u_axis.y, u_axis.x);
    const glm::dvec2 scale(glm::length(u_axis), v_axis.x * exact::sin(angle) + v_axis.y * exact::cos(angle));
    return Json::object(
        {{"offset", Json::array({corner.x, 1 - corner.y})}, {"rotation", angle}, {"scale", json_numbers(scale)}});
}

/// The file that the image came from if glTF can hold it and it has the same pixels, or else a PNG.
SharedBytes encoded_image(const SharedImage& image, std::span<const ImageFile> files) {
    for (const ImageFile& source : files) {
        if (source.image != image &&
            (source.image->name() != image->name() || source.image->pixels() != image->pixels()))
            continue;
        SharedBytes file = source.read();
        const std::string_view type = image_media_type(file.view());
        if (type == "image/png" || type == "image/jpeg") return file;
    }
    return SharedBytes(encode_png(image->pixels(), PngEffort::Smallest));
}

}  // namespace

glm::vec4 linear_color(Rgba8 color) {
    const auto light = [](u8 byte) { return srgb_to_light(byte / 255.0); };
    return {light(color.r), light(color.g), light(color.b), color.a / 255.0};
}

std::size_t GlbBuilder::append(std::string_view list, Json item) {
    document[list].push_back(std::move(item));
    return document[list].items().size() - 1;
}

std::size_t GlbBuilder::add_view(ByteView bytes) {
    const std::size_t offset = buffer_.size();
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    buffer_.resize(round_up<std::size_t>(buffer_.size(), 4));
    return append("bufferViews", Json::object({{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}}));
}

std::size_t GlbBuilder::accessor(std::string_view type, GltfComponent component, ByteView bytes) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const std::size_t numbers = bytes.size() / (component == GltfComponent::UnsignedShort ? 2 : 4);
    Json accessor = Json::object({{"bufferView", add_view(bytes)},
                                  {"componentType", static_cast<u32>(component)},
                                  {"count", numbers / width},
                                  {"type", type}});
    // Positions and key times must state their range.
    for (std::size_t column = 0; component == GltfComponent::Float && (width == 1 || width == 3) && column < width;
         ++column) {
        std::vector<float> values(numbers / width);
        for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&values[i], &bytes[4 * (i * width + column)], 4);
        accessor["min"].push_back(double{std::ranges::min(values)});
        accessor["max"].push_back(double{std::ranges::max(values)});
    }
    return append("accessors", std::move(accessor));
}

Json GlbBuilder::texture_of(const Map& map) {
    constexpr std::array<int, 4> kGlWraps{kGlClamp, kGlClamp, kGlRepeat, kGlMirror};
    const auto [image, fresh] = images_.try_emplace(map.image);
    if (fresh) {
        const SharedBytes file = encoded_image(map.image, image_files_);
        image->second = append("images", Json::object({{"name", map.image->name()},
                                                       {"mimeType", image_media_type(file.view())},
                                                       {"bufferView", add_view(file.view())}}));
    }
    const std::size_t sampler =
        append("samplers", Json::object({{"wrapS", kGlWraps[static_cast<std::size_t>(map.wrap_u)]},
                                         {"wrapT", kGlWraps[static_cast<std::size_t>(map.wrap_v)]},
                                         {"magFilter", map.nearest ? kGlNearest : kGlLinear}}));
    Json use =
        Json::object({{"index", append("textures", Json::object({{"source", image->second}, {"sampler", sampler}}))},
                      {"texCoord", map.uv_set}});
    if (map.transform != glm::mat3x2(1)) {
        document["extensionsUsed"] = Json::array({"KHR_texture_transform"});
        use["extensions"]["KHR_texture_transform"] = texture_transform(map.transform);
    }
    return use;
}

void GlbBuilder::add_material(const Material& material) {
    constexpr std::array<std::string_view, 3> kAlphaModes{"OPAQUE", "MASK", "BLEND"};
    Json surface =
        Json::object({{"baseColorFactor", json_numbers(linear_color(material.color))}, {"metallicFactor", 0}});
    if (const Map& map = material.map(MapRole::Color)) surface["baseColorTexture"] = texture_of(map);
    Json json = Json::object({{"name", material.name},
                              {"pbrMetallicRoughness", surface},
                              {"alphaMode", kAlphaModes[static_cast<std::size_t>(material.alpha_mode)]},
                              {"doubleSided", material.double_sided}});
    if (material.alpha_mode == AlphaMode::Cutout) json["alphaCutoff"] = material.alpha_cutoff / 255.0;
    if (const Map& map = material.map(MapRole::Normal)) json["normalTexture"] = texture_of(map);
    append("materials", std::move(json));
}

Bytes GlbBuilder::finish() {
    document["asset"].merge(Json::object({{"version", "2.0"}, {"generator", "pica200"}}));
    append("buffers", Json::object({{"byteLength", buffer_.size()}}));
    return join_glb({document.dump(), buffer_});
}

}  // namespace pica200
