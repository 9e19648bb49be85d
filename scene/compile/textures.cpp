#include "pica200/scene/compile/textures.h"

#include <fmt/core.h>

#include "pica200/assets/texture/maps.h"
#include "pica200/base/error.h"
#include "pica200/base/tiling.h"
#include "pica200/pica/language/t3x.h"
#include "pica200/scene/compile/cached.h"

namespace pica200 {
namespace {

constexpr Rgba8 kPlainWhite{255, 255, 255, 255};
constexpr int kCubeFaces = 6;
constexpr u32 kUsualMapSide = 256;

CacheKey key_of(const TextureRecipe& recipe) {
    const TextureOptions& options = recipe.options;
    return CacheKey("texture").add(recipe.source->map.image.get(), recipe.source->t3x.get(), recipe.length.get(),
                                   recipe.times.word(), recipe.shade, recipe.is_normal_map, recipe.mirrored,
                                   recipe.is_cube, options.format, options.largest_side, options.mipmaps,
                                   options.alpha_is_opacity);
}

/// Shrunk before anything is derived from it, and shared by all that is.
std::shared_ptr<const Image> at_legal_size(const SharedImage& image, const TextureOptions& options, AssetCache& cache) {
    const auto shrink = [&](CacheNotes& notes) {
        const Image& pixels = image->pixels();
        const auto side = [&](int length) {
            return static_cast<int>(legal_texture_side(static_cast<u32>(length), options.largest_side));
        };
        Image result = resized(pixels, side(pixels.width), side(pixels.height), options.alpha_is_opacity);
        notes = {.bytes = result.pixels.size() * sizeof(Rgba8), .holds = {image}};
        return result;
    };
    return cache.get<Image>(CacheKey("resized").add(image.get(), options.largest_side, options.alpha_is_opacity),
                            shrink);
}

void multiply_texels(Image& image, Rgba8 factor) {
    const auto product = [](u32 a, u32 b) { return static_cast<u8>((a * b + 127) / 255); };
    for (Rgba8& texel : image.pixels) {
        texel = {product(texel.r, factor.r), product(texel.g, factor.g), product(texel.b, factor.b),
                 product(texel.a, factor.a)};
    }
}

Image derived_image(const TextureRecipe& recipe, AssetCache& cache) {
    const SharedImage& source = recipe.source->map.image;
    const int side = kSmallestTextureSide;
    Image image = source ? *at_legal_size(source, recipe.options, cache)
                         : Image(side, side, recipe.is_normal_map ? kFlatNormal : kPlainWhite);
    if (recipe.times != kPlainWhite) multiply_texels(image, recipe.times);
    if (recipe.shade) image = shadow_map_of(image);
    if (recipe.length) image = fold_highlight(image, *at_legal_size(recipe.length, recipe.options, cache));
    return recipe.mirrored ? with_green_flipped(std::move(image)) : image;
}

PreparedTexture prepare_cube(const TextureRecipe& recipe) {
    const SharedImage& source = recipe.source->map.image;
    const Image blank(kCubeFaces, 1, kPlainWhite);
    const Image& strip = source ? source->pixels() : blank;
    if (strip.width != kCubeFaces * strip.height) {
        throw Error({.file = source->name(),
                     .cause = fmt::format("a {}x{} image is not a cube map", strip.width, strip.height),
                     .remedy = "put six square faces side by side: +X, -X, +Y, -Y, +Z, -Z"});
    }
    PreparedTexture cube;
    Bytes faces;
    for (int index = 0; index < kCubeFaces; ++index) {
        // A face has its top at v = 0, unlike other textures.
        Image face(strip.height, strip.height);
        for (int y = 0; y < face.height; ++y) {
            for (int x = 0; x < face.width; ++x) face.at(x, face.height - 1 - y) = strip.at(index * face.width + x, y);
        }
        multiply_texels(face, recipe.times);
        cube = prepare_texture(face, recipe.options);
        faces.insert(faces.end(), cube.data.view().begin(), cube.data.view().end());
    }
    cube.data = SharedBytes(std::move(faces));
    return cube;
}

/// The texels of a T3X file's first level as an upright image.
Image unpacked(const T3xTexture& texture) {
    std::vector<Rgba8> texels(std::size_t{texture.width} * texture.height);
    decode_texels(texture.format,
                  texture.texels.view().first(mip_chain_bytes(texture.format, texture.width, texture.height, 1)),
                  texels);
    Image image(static_cast<int>(texture.width), static_cast<int>(texture.height));
    for (u32 i = 0; i < texels.size(); ++i)
        image.pixels[i] = texels[tiled_index(i % texture.width, i / texture.width, texture.width)];
    return image;
}

PreparedTexture from_t3x(const TextureRecipe& recipe, AssetCache& cache) {
    const std::string& name = recipe.source->t3x_name;
    const T3xTexture texture = decode_t3x(*recipe.source->t3x, name);
    if (texture.is_cube != recipe.is_cube) {
        throw Error({.file = name,
                     .cause = texture.is_cube ? "a cube map cannot be used as a flat one" : "this is not a cube map",
                     .remedy = "give this parameter another file"});
    }
    const bool changed = recipe.times != kPlainWhite || recipe.shade || recipe.length || recipe.mirrored;
    if (!changed || texture.is_cube)
        return {texture.format, texture.width, texture.height, texture.levels, texture.texels};
    TextureRecipe plain = recipe;
    plain.source = std::make_shared<const MapValue>(
        MapValue{.map = {.image = lazy_image(name, [texture] { return unpacked(texture); })}});
    return prepare_texture(derived_image(plain, cache), recipe.options);
}

PreparedTexture follow_recipe(const TextureRecipe& recipe, AssetCache& cache) {
    if (recipe.source->t3x) return from_t3x(recipe, cache);
    return recipe.is_cube ? prepare_cube(recipe) : prepare_texture(derived_image(recipe, cache), recipe.options);
}

}  // namespace

MapStorage storage_for(const Shot& shot) {
    const bool is_large = static_cast<u32>(std::min(shot.canvas.width, shot.canvas.height)) > kUsualMapSide;
    return {.format = shot.maps.format.value_or(TextureFormat::Rgba8),
            .largest_side = shot.maps.largest_side.value_or(is_large ? 2 * kUsualMapSide : kUsualMapSide),
            .filter = shot.maps.filter,
            .mipmaps = shot.maps.mipmaps.value_or(true)};
}

TextureRecipe recipe_for(const Subject& subject, const PassCopy& copy, u32 unit, const MapStorage& usual) {
    const TextureRule& rule = *copy.textures.units[unit];
    const std::vector<ParameterValue>& values = subject.look->values;
    TextureRecipe recipe{.source = values[*rule.map].map,
                         .length = rule.length ? values[*rule.length].map->map.image : nullptr,
                         .times = to_color(rule.times(subject.numbers)),
                         .shade = rule.shade,
                         .is_normal_map = copy.lighting && copy.lighting->bump && copy.lighting->bump->unit == unit,
                         .is_cube = rule.coordinates == Coordinates::Reflection};
    // A plain colour is not a map, and is kept exact.
    if (!recipe.source->present() && !recipe.length) return recipe;
    const MapStorage& own = recipe.source->storage;
    const bool tests_alpha = copy.merger.hardware.alpha_test.enabled || copy.merger.mixes();
    recipe.options = {.format = own.format.value_or(*usual.format),
                      .largest_side = own.largest_side.value_or(*usual.largest_side),
                      .mipmaps = own.mipmaps.value_or(*usual.mipmaps),
                      .alpha_is_opacity = tests_alpha && !recipe.is_normal_map};
    return recipe;
}

std::vector<std::shared_ptr<const PreparedTexture>> prepare_textures(std::span<const TextureRecipe> recipes,
                                                                     AssetCache& cache) {
    std::vector<CacheKey> keys;
    keys.reserve(recipes.size());
    for (const TextureRecipe& recipe : recipes) keys.push_back(key_of(recipe));
    return get_all<PreparedTexture>(cache, keys, [&](std::size_t i, CacheNotes& notes) {
        PreparedTexture texture = follow_recipe(recipes[i], cache);
        notes = {.bytes = texture.data.size(), .holds = {recipes[i].source, recipes[i].length}};
        return texture;
    });
}

}  // namespace pica200
