#include <assimp/scene.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/texture_library.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/textures.h"
#include "pica200/base/exact_math.h"

namespace pica200 {
namespace {

constexpr Rgba8 kPlainWhite{255, 255, 255, 255};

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
    return {scale.x * cos, scale.x * sin, -scale.y * sin, scale.y * cos, move.x + pivot.x, move.y + pivot.y};
}

class MaterialReader {
public:
    MaterialReader(const Source& source, TextureLibrary& textures, const aiMaterial& material)
        : source_(source), textures_(textures), from_(material) {}

    Material read(bool painted, MaterialUse& use) {
        material_.name = property_or(from_, AI_MATKEY_NAME, aiString()).C_Str();
        read_color(painted);
        read_normal_map();
        read_opacity();
        int two_sided = 0;
        from_.Get(AI_MATKEY_TWOSIDED, two_sided);
        material_.double_sided = two_sided != 0;
        use.uv_channels = renumber_uv_sets(material_);
        if (material_.name.empty() || material_.name == AI_DEFAULT_MATERIAL_NAME) material_.name = "default";
        return material_;
    }

private:
    /// The map of the first of these types that the material has. Only a colour map gets a chequered stand-in.
    Map read_map(std::initializer_list<aiTextureType> types, bool chequer_if_missing = false) {
        for (const aiTextureType type : types) {
            const aiString path = property_or(from_, AI_MATKEY_TEXTURE(type, 0), aiString());
            if (path.length == 0) continue;
            const int channel = property_or(from_, AI_MATKEY_UVWSRC(type, 0), 0);
            Map map{.image = textures_.find(path.C_Str()),
                    .uv_set = static_cast<u8>(std::clamp(channel, 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1)),
                    .wrap_u = wrap_of(property_or(from_, AI_MATKEY_MAPPINGMODE_U(type, 0), 0)),
                    .wrap_v = wrap_of(property_or(from_, AI_MATKEY_MAPPINGMODE_V(type, 0), 0)),
                    .transform = source_.mtl_transforms.find(material_.name, path.C_Str())};
            if (aiUVTransform transform; from_.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform) == AI_SUCCESS)
                map.transform = transform_of(transform);
            if (!map && chequer_if_missing) map.image = stand_in_image();
            return map;
        }
        return {};
    }

    [[nodiscard]] Rgba8 color_of(const aiColor4D& color) const {
        const bool linear = source_.linear_colors;
        return {color_byte(color.r, linear), color_byte(color.g, linear), color_byte(color.b, linear), 255};
    }

    void read_color(bool painted) {
        Map& map = material_.map(MapRole::Color);
        Rgba8& color = material_.color;
        map = read_map({aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR}, true);
        color = color_of(property_or(from_, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1)));
        const bool grey = color.r == color.g && color.g == color.b;
        if (map || painted) {
            // In most formats a texture replaces the colour. MTL multiplies, but a grey is an exporter's default.
            if (grey || lower_extension(source_.path) != ".obj") color = kPlainWhite;
        } else if (grey && color.r == 0) {
            read_glow();
        } else if (grey && is_assimps_own()) {
            color = kClayColor;
        }
    }

    [[nodiscard]] bool is_assimps_own() const {
        const bool last = &from_ == source_.scene->mMaterials[source_.scene->mNumMaterials - 1];
        return material_.name == AI_DEFAULT_MATERIAL_NAME || (material_.name.empty() && last);
    }

    /// Shadeless models are often exported as black with an emissive texture or colour.
    void read_glow() {
        Map& map = material_.map(MapRole::Color);
        map = read_map({aiTextureType_EMISSIVE}, true);
        const Rgba8 glow = map ? kPlainWhite : color_of(property_or(from_, AI_MATKEY_COLOR_EMISSIVE, aiColor4D(0)));
        material_.color = {glow.r, glow.g, glow.b, material_.color.a};
    }

    void read_normal_map() {
        Map& map = material_.map(MapRole::Normal);
        map = read_map({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
        if (map) map.image = bump_as_normal_map(map.image);
    }

    void read_opacity() {
        // Exporters disagree on which end is clear, and nobody delivers an invisible material.
        const u8 opacity = color_byte(property_or(from_, AI_MATKEY_OPACITY, 1.0F), false);
        material_.color.a = opacity == 0 ? 255 : opacity;
        const Map mask = read_map({aiTextureType_OPACITY});
        if (mask || material_.color.a < 255) material_.alpha_mode = AlphaMode::Blend;
        if (!mask) return;
        Map& map = material_.map(MapRole::Color);
        const SharedImage merged = with_opacity(map.image, mask.image);
        if (!map) map = mask;
        map.image = merged;
    }

    const Source& source_;
    TextureLibrary& textures_;
    const aiMaterial& from_;
    Material material_;
};

/// What a texture's alpha looks like: all solid, solid or clear but for edges, or truly see-through.
AlphaMode alpha_mode_of(const Image& image) {
    constexpr u8 kMargin = 16;
    std::size_t clear = 0;
    std::size_t partial = 0;
    for (const Rgba8 texel : image.pixels) {
        clear += texel.a < kMargin ? 1 : 0;
        partial += texel.a >= kMargin && texel.a <= 255 - kMargin ? 1 : 0;
    }
    if (clear + partial == 0 || clear == image.pixels.size()) return AlphaMode::Opaque;
    return partial <= std::min(clear, image.pixels.size() / 8) ? AlphaMode::Cutout : AlphaMode::Blend;
}

}  // namespace

std::vector<MaterialUse> import_materials(const Source& source, const NodeIndex& nodes, Model& model) {
    const aiScene& scene = *source.scene;
    std::vector<bool> used(scene.mNumMaterials);
    std::vector<bool> with_vertex_colors(scene.mNumMaterials);
    for (const aiNode* node : std::span(nodes.sources).subspan(1)) {
        for (const unsigned index : items_of(node->mMeshes, node->mNumMeshes)) {
            if (index >= scene.mNumMeshes) refuse_damaged("a node names a mesh that does not exist");
            const aiMesh& mesh = *scene.mMeshes[index];
            if (mesh.mMaterialIndex >= used.size()) refuse_damaged("a mesh names a material that does not exist");
            used[mesh.mMaterialIndex] = true;
            if (has_vertex_colors(mesh)) with_vertex_colors[mesh.mMaterialIndex] = true;
        }
    }
    TextureLibrary textures(source, model);
    UniqueNames names;
    std::vector<MaterialUse> uses(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (!used[i]) continue;
        uses[i].material = static_cast<u32>(model.materials.size());
        Material material = MaterialReader(source, textures, *scene.mMaterials[i]).read(with_vertex_colors[i], uses[i]);
        material.name = names.claim(material.name);
        model.materials.push_back(std::move(material));
    }
    return uses;
}

void settle_alpha_modes(std::vector<Material>& materials) {
    tbb::parallel_for_each(materials, [](Material& material) {
        const Map& map = material.map(MapRole::Color);
        if (!map || material.color.a < 255) return;
        // Unless the file asks for transparency, a smooth alpha is more likely a specular mask.
        const AlphaMode mode = alpha_mode_of(map.image->pixels());
        if (material.alpha_mode == AlphaMode::Blend || mode == AlphaMode::Cutout) material.alpha_mode = mode;
    });
}

}  // namespace pica200
