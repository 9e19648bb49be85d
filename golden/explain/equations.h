// The steps of one fragment as equations, with names and then with numbers. Both the text and the JSON quote them.
#pragma once

#include <string>

#include "pica200/base/names.h"
#include "pica200/raster/history.h"

namespace pica200 {

/// "texture0 * primary = (200, 100, 50) * (255, 128, 0) = (200, 50, 0)"
std::string rgb_equation(const StageRecord& record);
std::string alpha_equation(const StageRecord& record);

struct TestStep {
    std::string_view name;  ///< "alpha", "stencil" or "depth"
    std::string condition;  ///< "fragment 120 > stored 0"
    bool passed = false;
};

/// The tests that are on, up to the one that rejected the fragment.
std::vector<TestStep> test_steps(const FragmentRecord& record);

/// A draw that writes no channel does not read the colour buffer either, so its records hold no stored colour.
bool writes_color(const MergerState& merger);

/// How the fragment met the stored colour: "source * src-alpha + stored * one-minus-src-alpha".
std::string blend_equation(const MergerState& merger);

}  // namespace pica200
