#include <assimp/commonMetaData.h>
#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/assimp/source.h"
#include "pica200/base/exact_math.h"

namespace pica200 {
namespace {

template <class T>
T property_or(const aiMaterial& material, const char* key, unsigned type, unsigned index, T fallback) {
    material.Get(key, type, index, fallback);
    return fallback;
}

MapWrap wrap_of(int mode) {
    switch (mode) {
        case aiTextureMapMode_Clamp: return MapWrap::Clamp;
        case aiTextureMapMode_Mirror: return MapWrap::Mirror;
        case aiTextureMapMode_Decal: return MapWrap::Border;
        default: return MapWrap::Repeat;
    }
}

/// Assimp scales, turns counter-clockwise about the centre of the image, and then moves.
glm::mat3x2 transform_of(const aiUVTransform& transform) {
    const double cos = exact::cos(transform.mRotation);
    const double sin = exact::sin(transform.mRotation);
    const glm::dvec2 scale(transform.mScaling.x, transform.mScaling.y);
    const glm::dvec2 move(transform.mTranslation.x, transform.mTranslation.y);
    const glm::dvec2 pivot(0.5 * (1 - cos + sin), 0.5 * (1 - sin - cos));
    return uv_transform(scale, cos, sin, move + pivot);
}

/// Since 2.80, Blender writes its Mapping node into FBX with the scale inverted and the angle negated. The node turns
/// about the origin.
glm::mat3x2 blender_transform_of(const aiUVTransform& transform) {
    const double cos = exact::cos(-transform.mRotation);
    const double sin = exact::sin(-transform.mRotation);
    const auto inverse = [](double scale) { return scale == 0 ? 1 : 1 / scale; };
    const glm::dvec2 scale(inverse(transform.mScaling.x), inverse(transform.mScaling.y));
    return uv_transform(scale, cos, sin, {transform.mTranslation.x, transform.mTranslation.y});
}

/// Such as "Blender (stable FBX IO) - 3.4.1 - 4.37.1".
bool is_fbx_of_new_blender(const aiScene& scene) {
    constexpr std::string_view kWriter = "Blender (stable FBX IO) - ";
    const std::string writer = metadata_text(scene, AI_METADATA_SOURCE_GENERATOR);
    return writer.starts_with(kWriter) && !writer.substr(kWriter.size()).starts_with("2.7");
}

/// The map of the first of these types that the material has.
MapSpec map_spec_of(const aiScene& scene, const aiMaterial& from, const Path& path,
                    std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
        const aiString file = property_or(from, AI_MATKEY_TEXTURE(type, 0), aiString());
        if (file.length == 0) continue;
        const int channel = property_or(from, AI_MATKEY_UVWSRC(type, 0), 0);
        Map map{.uv_set = static_cast<u8>(std::clamp(channel, 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1)),
                .wrap_u = wrap_of(property_or(from, AI_MATKEY_MAPPINGMODE_U(type, 0), 0)),
                .wrap_v = wrap_of(property_or(from, AI_MATKEY_MAPPINGMODE_V(type, 0), 0))};
        if (aiUVTransform transform; from.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform) == AI_SUCCESS)
            map.transform = is_fbx_of_new_blender(scene) ? blender_transform_of(transform) : transform_of(transform);
        return {file.C_Str(), path, map};
    }
    return {};
}

}  // namespace

MaterialSpec material_spec_of(const aiScene& scene, std::size_t number, const Path& path, bool is_linear) {
    const aiMaterial& from = *scene.mMaterials[number];
    const std::string name = from.GetName().C_Str();
    const aiColor4D diffuse = property_or(from, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1));
    const aiColor4D emissive = property_or(from, AI_MATKEY_COLOR_EMISSIVE, aiColor4D(0));
    const bool has_made_up_name = name == AI_DEFAULT_MATERIAL_NAME;
    return {.name = has_made_up_name ? "" : name,
            .diffuse = {diffuse.r, diffuse.g, diffuse.b},
            .emissive = {emissive.r, emissive.g, emissive.b},
            .opacity = property_or(from, AI_MATKEY_OPACITY, 1.0F),
            .is_linear = is_linear,
            .is_placeholder = has_made_up_name || (name.empty() && number + 1 == scene.mNumMaterials),
            .two_sided = property_or(from, AI_MATKEY_TWOSIDED, 0) != 0,
            .color_map = map_spec_of(scene, from, path, {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR}),
            .emissive_map = map_spec_of(scene, from, path, {aiTextureType_EMISSIVE}),
            .normal_map = map_spec_of(scene, from, path, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}),
            .height_map = map_spec_of(scene, from, path, {aiTextureType_HEIGHT}),
            .opacity_map = map_spec_of(scene, from, path, {aiTextureType_OPACITY})};
}

}  // namespace pica200
