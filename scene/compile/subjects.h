// The materials of a shot, each with its posed geometry and the numbers that its formulas read.
#pragma once

#include "pica200/assets/mesh/batches.h"
#include "pica200/assets/pose.h"
#include "pica200/scene/shot.h"

namespace pica200 {

struct PosedBatch {
    std::shared_ptr<const Batch> batch;
    SharedBytes vertices;          ///< with morph targets mixed in
    std::vector<glm::mat4> bones;  ///< to world space
    u32 part = 0;
    bool has_part_ids = false;  ///< painted in its vertex alpha
    bool mirrored = false;      ///< by its pose, which turns its triangles the other way round

    /// The chip cannot mirror a normal map, so it then gets one with green flipped. Two mirrors cancel.
    [[nodiscard]] bool mirrors_normal_map() const { return batch->mirrored != mirrored; }
};

/// One material of one instance.
struct Subject {
    const Instance* instance = nullptr;
    const Look* look = nullptr;
    std::string label;
    std::vector<glm::vec4> numbers;
    std::vector<PosedBatch> batches;
    Bounds bounds;       ///< in world space; holds every vertex, and the preset's margin
    Bounds rest_bounds;  ///< of the whole model's stored vertices
    float size = 1;
    bool is_ground = false;
};

/// Appends the instance's materials that have something to draw.
void add_subjects(std::vector<Subject>& subjects, const Instance& instance, const glm::mat4& transform, double seconds,
                  AssetCache& cache);

/// The indices of vertices that lie about `spacing` apart in the model at rest.
SharedBytes sparse_vertices(const PosedBatch& posed, float spacing, AssetCache& cache);

}  // namespace pica200
