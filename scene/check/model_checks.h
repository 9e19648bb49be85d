#pragma once

#include "pica200/assets/selection.h"
#include "pica200/scene/check/budget.h"
#include "pica200/scene/drawn_maps.h"

namespace pica200 {

std::size_t shown_triangles(const Model& model, const Appearance& appearance);

/// How one material is drawn.
struct DrawnMaterial {
    std::vector<DrawnMap> maps;
    bool double_sided = false;
};

/// With every map that the model gives it.
DrawnMaterial as_delivered(const Material& material);

/// What is wrong with the visible parts, and what is over the budget. `materials` has an entry for each of the model's.
std::vector<Finding> check_model(const Model& model, const Appearance& appearance,
                                 std::span<const DrawnMaterial> materials, const Budget& budget);

/// What is wrong with a map's file or size.
std::vector<Finding> check_map(const DrawnMap& map, const Budget& budget);

}  // namespace pica200
