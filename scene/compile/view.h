// Cameras: the scene's own, fitted to its models, and the key light's.
#pragma once

#include "pica200/scene/scene.h"

namespace pica200 {

/// The extents in world space, each point standing for a ball of radius `margin`.
struct FramedPoints {
    std::vector<glm::vec3> points;
    float margin = 0;
    Bounds box;
    float outer_radius = 0;  ///< of the ball about the box's centre that holds them

    explicit FramedPoints(std::span<const Extent> extents);
    [[nodiscard]] float radius() const { return glm::length(box.size()) / 2 + margin; }
};

/// Made once for all the frames and scenes that have these extents.
std::shared_ptr<const FramedPoints> framed_points(std::span<const Extent> extents, AssetCache& cache);

struct View {
    glm::mat4 from_world{1.0F};  ///< to view space: x right, y up, looking down -z
    glm::mat4 projection{1.0F};  ///< to an upright picture from -1 to 1, with z from -w (near) to 0 (far)
    glm::vec3 target{0.0F};
    float distance = 1;
    float near_distance = 0;
    float far_distance = 1;
    bool orthographic = false;

    /// The distance from the camera at which the depth buffer holds `depth`, 1 being near and 0 far.
    [[nodiscard]] double distance_at(double depth) const;
    /// How much the depth changes over one picture height along the line of sight, at the target.
    [[nodiscard]] float depth_per_height() const;
    /// From one of two eyes, `offset` camera distances to the right. The target stays on the screen.
    [[nodiscard]] View from_eye(float offset) const;
};

/// `reach` is how far from the models' centre anything is drawn, if that is beyond them.
View fit_camera(const Camera& camera, float aspect, const std::shared_ptr<const FramedPoints>& models, float reach,
                AssetCache& cache);

/// The unit vector in world space that points at the light.
glm::vec3 direction_to(const SceneLight& light, const View& camera);

/// A view along the light's direction that holds the models: parallel for a shadow map, converging for a projector.
View light_view(const SceneLight& light, const View& camera, const FramedPoints& models, bool orthographic);

}  // namespace pica200
