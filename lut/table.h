// Packs sampled curves into the entries of the chip's look-up tables, with the rounding that citro3d uses.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "pica200/base/color.h"
#include "pica200/lut/state.h"

namespace pica200 {

using TableCurve = std::function<double(double)>;

/// One lighting entry from its value and the step to the next value.
u32 pack_light_entry(double value, double step);

/// Samples the curve over 0..1, or over -1..1 for a signed input.
LightTableEntries pack_light_table(const TableCurve& curve, bool signed_input);

/// The share of a fragment's own colour that is left at each depth from 0 to 1.
std::array<u32, 128> pack_fog_table(const TableCurve& curve);

/// The noise, colour-map or alpha-map table of the procedural unit, over 0..1.
std::array<u32, 128> pack_procedural_table(const TableCurve& curve);

/// The procedural unit's entry for the step between two neighbouring colours.
u32 pack_procedural_step(Rgba8 color, Rgba8 next);

}  // namespace pica200
