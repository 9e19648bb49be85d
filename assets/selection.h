// Choosing parts, materials, clips and variants by name, in any letter case. An unknown name is an Error that lists
// the names that exist.
#pragma once

#include <span>

#include "pica200/assets/model.h"

namespace pica200 {

u32 find_part(const Model& model, std::string_view name);
u32 find_material(const Model& model, std::string_view name);
const Clip& find_clip(const Model& model, std::string_view name);

/// For each part, whether a pattern names it. `*` stands for any text.
std::vector<bool> parts_named(const Model& model, std::span<const std::string> patterns);

/// A model's materials and parts as one instance wears them.
struct Appearance {
    std::vector<Material> materials;
    std::vector<bool> visible;  ///< for each part
};

/// Applies the variants in order, then hides the parts that the patterns name.
Appearance appearance_of(const Model& model, std::span<const std::string> variants = {},
                         std::span<const std::string> hidden_parts = {});

}  // namespace pica200
