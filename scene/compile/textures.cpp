#include "pica200/scene/compile/textures.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "pica200/assets/parallel.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/base/error.h"
#include "pica200/pica/language/t3x.h"

namespace pica200 {
namespace {

constexpr Rgba8 kPlainWhite{255, 255, 255, 255};
constexpr int kCubeFaces = 6;
constexpr u32 kUsualMapSide = 256;

std::shared_ptr<const void> identity_of(const SharedImage& image) { return image ? image->identity() : nullptr; }

CacheKey key_of(const TextureRecipe& recipe) {
    const TextureOptions& options = recipe.options;
    return CacheKey("texture").add(identity_of(recipe.source->map.image).get(), recipe.source->t3x.get(),
                                   identity_of(recipe.length).get(), recipe.times.word(), recipe.shade,
                                   recipe.is_normal_map, recipe.mirrored, recipe.is_cube, recipe.is_alpha_tested,
                                   options.format, options.largest_side, options.mipmaps, options.alpha_is_opacity,
                                   options.nearest);
}

void multiply_texels(Image& image, Rgba8 factor) {
    const auto product = [](u32 a, u32 b) { return static_cast<u8>((a * b + 127) / 255); };
    for (Rgba8& texel : image.pixels) {
        texel = {product(texel.r, factor.r), product(texel.g, factor.g), product(texel.b, factor.b),
                 product(texel.a, factor.a)};
    }
}

PreparedTexture prepare_cube(const Image& strip, const TextureRecipe& recipe) {
    if (strip.width != kCubeFaces * strip.height) {
        throw Error({.file = recipe.source->map.image->name(),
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

/// Formats without alpha show every texel.
constexpr bool stores_alpha(TextureFormat format) {
    using enum TextureFormat;
    return format != Rgb8 && format != Rgb565 && format != Hilo8 && format != L8 && format != L4 && format != Etc1;
}

/// Follows the recipes of one image. It is decoded at most once for all of them, and freed with this object.
class TextureMaker {
public:
    explicit TextureMaker(AssetCache& cache) : cache_(cache) {}

    PreparedTexture follow(const TextureRecipe& recipe) {
        const SharedImage& source = recipe.source->map.image;
        if (recipe.source->t3x) return from_t3x(recipe);
        if (recipe.is_cube) return prepare_cube(source ? full_size(source) : Image(kCubeFaces, 1, kPlainWhite), recipe);
        const int side = kSmallestTextureSide;
        return derive(source ? *fitted(source, recipe.options)
                             : Image(side, side, recipe.is_normal_map ? kFlatNormal : kPlainWhite),
                      recipe);
    }

private:
    const Image& full_size(const SharedImage& image) {
        decoded_.push_back(image->shared_pixels());
        image->release();  // an import may have kept the pixels for this moment
        return *decoded_.back();
    }

    /// Shrunk before anything is derived from it, and shared by all that is.
    std::shared_ptr<const Image> fitted(const SharedImage& image, const TextureOptions& options) {
        const auto key = CacheKey("fitted").add(image->identity().get(), options.largest_side, options.alpha_is_opacity,
                                                options.nearest);
        return cache_.get<Image>(key, [&](CacheNotes& notes) {
            Image result = fitted_to_chip(full_size(image), options);
            notes = {.bytes = result.pixels.size() * sizeof(Rgba8), .holds = {image->identity()}};
            return result;
        });
    }

    PreparedTexture derive(Image image, const TextureRecipe& recipe) {
        if (recipe.times != kPlainWhite) multiply_texels(image, recipe.times);
        if (recipe.shade) image = shadow_map_of(image);
        if (recipe.length) image = fold_highlight(image, *fitted(recipe.length, recipe.options));
        if (recipe.mirrored) image = with_green_flipped(std::move(image));
        // Weighing the mip levels of an opaque image by alpha changes only which way a mean of x.5 is rounded. But an
        // alpha test, such as the flame preset's, turns that one step into whole pixels, and so into users' goldens.
        TextureOptions options = recipe.options;
        options.alpha_is_opacity |= recipe.is_alpha_tested && !recipe.is_normal_map &&
                                    std::ranges::all_of(image.pixels, [](Rgba8 texel) { return texel.a == 255; });
        return encode_texture(image, options);
    }

    PreparedTexture from_t3x(const TextureRecipe& recipe) {
        const std::string& name = recipe.source->t3x_name;
        const T3xTexture texture = decode_t3x(*recipe.source->t3x, name);
        if (texture.is_cube != recipe.is_cube) {
            throw Error(
                {.file = name,
                 .cause = texture.is_cube ? "a cube map cannot be used as a flat one" : "this is not a cube map",
                 .remedy = "give this parameter another file"});
        }
        const bool changed =
            is_padded(texture) || recipe.times != kPlainWhite || recipe.shade || recipe.length || recipe.mirrored;
        if (!changed || texture.is_cube)
            return {texture.format, texture.width, texture.height, texture.levels, texture.texels};
        return derive(fitted_to_chip(naming_file(name, [&] { return picture_of(texture); }), recipe.options), recipe);
    }

    AssetCache& cache_;
    std::vector<std::shared_ptr<const Image>> decoded_;
};

/// Whether a fragment is dropped or faded where the unit's alpha is low. Otherwise that alpha is a mask, or unused.
bool alpha_hides(const PassCopy& copy, u32 unit) {
    const MergerState& merger = copy.merger.hardware;
    const bool tested =
        merger.alpha_test.enabled &&
        (merger.alpha_test.function == Compare::Equal || merger.alpha_test.function == Compare::Greater ||
         merger.alpha_test.function == Compare::GreaterEqual || merger.alpha_test.function == Compare::NotEqual);
    const bool faded = merger.rgb.source == BlendFactor::SourceAlpha;
    // Blending that takes the colour at full strength expects it to be multiplied by alpha already.
    if (copy.merger.mixes() ? !faded : !tested) return false;

    const auto texture = static_cast<CombinerSource>(static_cast<u32>(CombinerSource::Texture0) + unit);
    bool in_previous = false;
    bool in_buffer = false;
    bool entering_buffer = false;
    for (const Stage& stage : copy.stages) {
        const CombinerHalf<AlphaOperand>& half = stage.hardware.alpha;
        bool in_result = false;
        for (u32 i = 0; i < input_count(half.op); ++i) {
            const CombinerSource source = half.sources[i];
            const bool carries = source == texture || (source == CombinerSource::Previous && in_previous) ||
                                 (source == CombinerSource::Buffer && in_buffer);
            in_result = in_result || (carries && half.operands[i] == AlphaOperand::Alpha);
        }
        in_previous = in_result;
        in_buffer = entering_buffer;
        if (half.update_buffer) entering_buffer = in_result;
    }
    return in_previous;
}

/// The same map may be bound twice: once for its opacity, and once for its colour in shade.
bool shows_only_where_opaque(const PassCopy& copy, u32 map) {
    for (u32 unit = 0; unit < kImageUnits; ++unit) {
        const std::optional<TextureRule>& rule = copy.textures.units[unit];
        if (rule && rule->map == map && !rule->shade && alpha_hides(copy, unit)) return true;
    }
    return false;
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
                         .is_normal_map = copy.bumps_with(unit),
                         .is_cube = rule.coordinates == Coordinates::Reflection,
                         .is_alpha_tested = copy.merger.hardware.alpha_test.enabled};
    // A plain colour is not a map, and is kept exact.
    if (!recipe.source->present() && !recipe.length) return recipe;
    const MapStorage& own = recipe.source->storage;
    const TextureFormat format = own.format.value_or(*usual.format);
    recipe.options = {
        .format = format,
        .largest_side = own.largest_side.value_or(*usual.largest_side),
        .mipmaps = own.mipmaps.value_or(*usual.mipmaps),
        .alpha_is_opacity = stores_alpha(format) && !recipe.is_normal_map && shows_only_where_opaque(copy, *rule.map),
        .nearest = filter_for(*recipe.source, rule, usual.filter) == Filter::Nearest};
    return recipe;
}

Filter filter_for(const MapValue& value, const TextureRule& rule, std::optional<Filter> usual) {
    const Filter of_model = value.map.nearest ? Filter::Nearest : Filter::Linear;
    return value.storage.filter.value_or(rule.filter.value_or(usual.value_or(of_model)));
}

std::vector<std::shared_ptr<const PreparedTexture>> prepare_textures(std::span<const TextureRecipe> recipes,
                                                                     AssetCache& cache) {
    std::vector<std::shared_ptr<const PreparedTexture>> textures(recipes.size());
    std::vector<std::vector<std::size_t>> missing;  // a list for each image
    std::unordered_map<const LazyImage*, std::size_t> list_of;
    for (std::size_t i = 0; i < recipes.size(); ++i) {
        textures[i] = cache.find<PreparedTexture>(key_of(recipes[i]));
        if (textures[i]) continue;
        const auto [list, fresh] = list_of.try_emplace(recipes[i].source->map.image.get(), missing.size());
        if (fresh) missing.emplace_back();
        missing[list->second].push_back(i);
    }
    for_each_in_parallel(missing.size(), [&](std::size_t list) {
        TextureMaker maker(cache);
        for (const std::size_t i : missing[list]) {
            const TextureRecipe& recipe = recipes[i];
            textures[i] = cache.get<PreparedTexture>(key_of(recipe), [&](CacheNotes& notes) {
                PreparedTexture texture = maker.follow(recipe);
                notes = {
                    .bytes = texture.data.size(),
                    .holds = {identity_of(recipe.source->map.image), recipe.source->t3x, identity_of(recipe.length)}};
                return texture;
            });
        }
    });
    return textures;
}

}  // namespace pica200
