// Maps made ready for a texture unit.
#pragma once

#include "pica200/assets/texture/prepare.h"
#include "pica200/scene/compile/subjects.h"

namespace pica200 {

/// All that decides a texture's bytes.
struct TextureRecipe {
    std::shared_ptr<const MapValue> source;
    SharedImage length;
    Rgba8 times;
    bool shade = false;
    bool is_normal_map = false;
    bool mirrored = false;
    bool is_cube = false;
    bool is_alpha_tested = false;  ///< the pass is, whether or not by this map
    TextureOptions options;
};

/// The scene's "maps", with a default for whatever they leave open. Larger pictures get larger maps.
MapStorage storage_for(const Shot& shot);

/// `unit` must be bound to a map.
TextureRecipe recipe_for(const Subject& subject, const PassCopy& copy, u32 unit, const MapStorage& usual);

/// The map's own setting wins over the preset's, that over the scene's `usual` one, and that over the model's.
Filter filter_for(const MapValue& value, const TextureRule& rule, std::optional<Filter> usual);

/// A cube's data is its six faces, one after the other.
std::vector<std::shared_ptr<const PreparedTexture>> prepare_textures(std::span<const TextureRecipe> recipes,
                                                                     AssetCache& cache);

}  // namespace pica200
