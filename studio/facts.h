// What the page builds its controls from. `Facts` in page/core/types.d.ts describes each key.
#pragma once

#include "pica200/pica/gpu.h"
#include "pica200/scene/compile.h"

namespace pica200::studio {

/// `scope` narrows the parameters and passes to its "model", "material" or "ground"; if it matches nothing they are
/// those of the whole scene. `gpu` has replayed the frame.
Json frame_facts(const Scene& scene, double seconds, const Json& scope, const CompiledFrame& frame, const Gpu& gpu);

}  // namespace pica200::studio
