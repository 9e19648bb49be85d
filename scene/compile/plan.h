// Which passes are drawn for which materials, and in what order.
#pragma once

#include "pica200/scene/compile/textures.h"

namespace pica200 {

/// One copy of a pass for one material, or on a quad for several.
struct Job {
    const Pass* pass = nullptr;
    const PassCopy* copy = nullptr;
    const Subject* subject = nullptr;  ///< whose parameters it uses
    Bounds bounds;                     ///< of all that a quad is for
    bool shared = false;               ///< by several materials
    std::array<std::shared_ptr<const PreparedTexture>, kImageUnits> textures{};
    std::shared_ptr<const PreparedTexture> mirrored_normals{};
};

/// Passes that write a buffer which nothing reads are left out. `from_world` is the camera's, for sorting.
std::vector<Job> plan_jobs(std::span<const Subject> subjects, const glm::mat4& from_world);

/// The buffers that the jobs read as textures, without repeats.
std::vector<std::string_view> sampled_buffers(std::span<const Job> jobs);

void attach_textures(std::span<Job> jobs, const MapStorage& usual, AssetCache& cache);

}  // namespace pica200
