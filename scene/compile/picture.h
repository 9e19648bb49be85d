// What the jobs of one picture share: one for a frame, or one for each eye.
#pragma once

#include <algorithm>

#include "pica200/scene/compile/lights.h"
#include "pica200/scene/compile/plan.h"
#include "pica200/scene/compile/targets.h"

namespace pica200 {

struct NamedBuffer {
    std::string_view name;
    Framebuffer framebuffer;
};

struct PictureContext {
    Recorder& recorder;
    AssetCache& cache;
    const Shot& shot;
    const TargetLayout& layout;
    const FramedPoints& models;
    const View& camera;
    const View& shadow_view;
    const ViewLights& lights;
    std::span<const NamedBuffer> buffers;

    [[nodiscard]] const Framebuffer& buffer(std::string_view name) const {
        return std::ranges::find_if(buffers, [&](const NamedBuffer& named) { return same_name(named.name, name); })
            ->framebuffer;
    }
};

/// Sends the job's state and draws its geometry.
void draw_job(const PictureContext& picture, const Job& job);

}  // namespace pica200
