// From a scene to all that a console would be given to draw it.
#pragma once

#include "pica200/pica/trace/trace.h"
#include "pica200/scene/scene.h"

namespace pica200 {

struct MemoryUse {
    std::size_t targets = 0;  ///< colour, depth and other buffers, which belong in VRAM
    std::size_t textures = 0;
    std::size_t geometry = 0;
    bool targets_outside_vram = false;  ///< a console has no room for them
};

struct CompiledFrame {
    Trace trace;
    MemoryUse memory;
    glm::vec3 camera_target{0.0F};  ///< as fitted; giving both to "camera" pins the view
    float camera_distance = 0;
};

/// Safe to call from many threads. Meshes and textures are shared with other frames through the scene's cache.
CompiledFrame compile_frame(const Scene& scene, double seconds);

inline Trace compile(const Scene& scene, double seconds) { return compile_frame(scene, seconds).trace; }
inline Trace compile(const Scene& scene) { return compile(scene, scene.time()); }

}  // namespace pica200
