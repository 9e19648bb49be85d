#pragma once

#include "pica200/raster/plan.h"

namespace pica200 {

/// The channels of the last combiner stage that reach a test or a buffer.
std::array<bool, 4> channels_used(const DrawPlan& plan);

}  // namespace pica200
