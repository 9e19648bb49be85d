// A pass's alpha, stencil and depth tests and its blending.
#pragma once

#include "pica200/raster/state.h"
#include "pica200/scene/preset/pass/pass_reader.h"

namespace pica200 {

struct MergerRule {
    MergerState hardware;
    Formula alpha_reference;
    Formula stencil_reference;
    Formula stencil_compare_mask;
    Formula stencil_write_mask;
    Formula blend_color;
    Formula depth_push;  ///< away from the camera, in pixels' widths

    [[nodiscard]] MergerState operator()(Numbers numbers) const;
    /// Whether the result depends on what the target already holds.
    [[nodiscard]] bool mixes() const { return hardware.rgb != BlendFunction{}; }
};

/// Reads the keys "alpha_test", "stencil", "depth", "blend" and "write" of a pass. A quad has no depth by default.
MergerRule read_merger(const Json& pass, PassReader& reader, bool on_quad);

}  // namespace pica200
