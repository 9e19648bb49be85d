// Where a clip puts a model's bones, morph targets and eyes at one moment.
#pragma once

#include <limits>

#include "pica200/assets/model.h"

namespace pica200 {

struct EyePose {
    glm::vec2 expression{0.0F};  ///< added to the coordinates of the colour, shadow and lid maps
    glm::vec2 gaze{0.0F};        ///< where the iris moves, so subtracted from the coordinates of its map
};

struct Pose {
    std::vector<glm::dmat4> nodes;                  ///< from each node to model space
    std::vector<std::vector<float>> morph_weights;  ///< for each part
    std::vector<EyePose> eyes;                      ///< for each material

    /// From stored vertices to model space.
    [[nodiscard]] glm::mat4 matrix(const Bone& bone) const { return glm::mat4(nodes[bone.node] * bone.inverse_bind); }
};

struct ScaledAxes {
    glm::dmat3 axes;   ///< of length 1, and right-handed
    glm::dvec3 scale;  ///< negative for a mirror
};

ScaledAxes split_axes(const glm::dmat4& transform);

/// The rest pose if `clip` is null. A time outside the clip loops.
Pose pose_at(const Model& model, const Clip* clip = nullptr, double seconds = 0);

struct ActiveMorph {
    const MorphTarget* target;
    float weight;
};

/// The mesh's targets whose weight is not zero.
std::vector<ActiveMorph> active_morphs(const Mesh& mesh, const std::vector<float>& morph_weights);

/// The mesh's vertices in model space, for framing and checks. Drawing skins them in the vertex shader.
std::vector<glm::vec3> posed_positions(const Mesh& mesh, const Pose& pose, const std::vector<float>& morph_weights);

struct Bounds {
    glm::vec3 low{std::numeric_limits<float>::infinity()};
    glm::vec3 high{-std::numeric_limits<float>::infinity()};

    void add(glm::vec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::vec3 center() const { return (low + high) * 0.5F; }
    [[nodiscard]] glm::vec3 size() const { return high - low; }
};

/// About a thousand outermost points of the visible parts (all, if `visible` is empty) through the whole clip, or at
/// rest. A camera that holds them holds the model, much more tightly than one that holds its box.
std::vector<glm::vec3> framing_points(const Model& model, const Clip* clip = nullptr,
                                      const std::vector<bool>& visible = {});

/// The box around `framing_points`.
Bounds bounds_of(const Model& model, const Clip* clip = nullptr, const std::vector<bool>& visible = {});

}  // namespace pica200
