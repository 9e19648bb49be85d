// Pictures of a scene: `compile`, then `replay`.
#pragma once

#include "pica200/pica/trace/picture.h"
#include "pica200/scene/compile.h"

namespace pica200 {

/// The chip keeps the frame's memory, counters and diagnostics. Reusing it keeps its decoded textures too.
inline Image render(const Scene& scene, double seconds, Gpu& gpu, const ReplayOptions& options = {}) {
    const Trace trace = compile(scene, seconds);
    gpu.replay(trace, options);
    return read_picture(gpu, trace.annotations);
}

inline Image render(const Scene& scene) {
    Gpu gpu;
    return render(scene, scene.time(), gpu);
}

}  // namespace pica200
