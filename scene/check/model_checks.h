#pragma once

#include "pica200/assets/selection.h"
#include "pica200/scene/check/budget.h"

namespace pica200 {

std::size_t shown_triangles(const Model& model, const Appearance& appearance);

/// What is wrong with the visible parts and their maps, and what is over the budget.
std::vector<Finding> check_model(const Model& model, const Appearance& appearance, const Budget& budget);

}  // namespace pica200
