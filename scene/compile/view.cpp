#include "pica200/scene/compile/view.h"

#include <algorithm>

#include "pica200/scene/rotation.h"

namespace pica200 {
namespace {

/// The share of the picture that the models fill.
constexpr float kFramingFill = 0.88F;
/// An orthographic camera shows at its target what one of this angle would.
constexpr float kOrthographicFov = 24;
/// The framing points are samples, so the clip planes stand back from them by this share of the models' radius.
constexpr float kDepthSlack = 0.3F;
constexpr float kNearestShare = 0.02F;
constexpr float kSmallestRadius = 1e-3F;

using PointList = std::vector<glm::vec3>;

PointList in_axes(const PointList& points, const glm::mat3& axes) {
    PointList turned;
    turned.reserve(points.size());
    for (const glm::vec3 point : points) turned.push_back(point * axes);
    return turned;
}

/// The solid that the models sweep in turning about their centre, as rings that turn with the camera.
PointList swept_points(const FramedPoints& models, float yaw) {
    constexpr std::size_t kBands = 12;
    constexpr int kRingSides = 24;
    const glm::vec3 center = models.box.center();
    const float band_height = std::max(models.box.size().y, kSmallestRadius) / kBands;
    std::array<float, kBands + 1> radii{};
    for (const glm::vec3 point : models.points) {
        const auto band = std::min(static_cast<std::size_t>((point.y - models.box.low.y) / band_height), kBands - 1);
        const float radius = glm::length(glm::vec2(point.x - center.x, point.z - center.z));
        for (const std::size_t ring : {band, band + 1}) radii[ring] = std::max(radii[ring], radius);
    }
    PointList points;
    for (int side = 0; side < kRingSides; ++side) {
        const glm::vec3 outwards = rotation_about(1, yaw + 360.0F * static_cast<float>(side) / kRingSides)[0];
        for (std::size_t ring = 0; ring <= kBands; ++ring) {
            const glm::vec3 hub(center.x, models.box.low.y + band_height * static_cast<float>(ring), center.z);
            points.push_back(hub + outwards * radii[ring]);
        }
    }
    return points;
}

/// A pyramid of sight in the camera's axes, whose sides lean out by `slopes` (0 if they are parallel).
struct Pyramid {
    glm::vec2 slopes;

    /// Where the least pyramid around the points has its axis, halfway through their depth.
    [[nodiscard]] glm::vec3 center(const PointList& points) const {
        Bounds sides;
        for (const glm::vec3 point : points) {
            sides.high = glm::max(sides.high, glm::vec3(glm::vec2(point) + slopes * point.z, point.z));
            sides.low = glm::min(sides.low, glm::vec3(glm::vec2(point) - slopes * point.z, point.z));
        }
        return sides.center();
    }

    /// Its half width and half height at `center`.
    [[nodiscard]] glm::vec2 section(const PointList& points, glm::vec3 center, float margin) const {
        glm::vec2 half(kSmallestRadius);
        for (const glm::vec3 point : points) {
            half = glm::max(half, glm::abs(glm::vec2(point - center)) + margin + slopes * (point.z - center.z));
        }
        return half;
    }
};

float farthest_from(glm::vec3 center, const FramedPoints& models) {
    float radius = kSmallestRadius;
    for (const glm::vec3 point : models.points) radius = std::max(radius, glm::distance(point, center));
    return radius + models.margin;
}

void aim(View& view, const Camera& camera, const glm::mat3& axes, glm::vec2 tangents, const FramedPoints& models) {
    const glm::vec2 slopes = tangents * kFramingFill;
    if (camera.fit == Fit::Sphere) {
        view.target = camera.target.value_or(models.box.center());
        const float slope = std::min(slopes.x, slopes.y);
        const float radius = camera.target ? farthest_from(view.target, models) : models.outer_radius;
        view.distance = radius * (view.orthographic ? 1 : std::sqrt(1 + slope * slope)) / slope;
    } else {
        const PointList points =
            in_axes(camera.fit == Fit::Turn ? swept_points(models, camera.yaw) : models.points, axes);
        const Pyramid pyramid{view.orthographic ? glm::vec2(0) : slopes};
        view.target = camera.target.value_or(axes * pyramid.center(points));
        const glm::vec2 distances = pyramid.section(points, view.target * axes, models.margin) / slopes;
        view.distance = std::max(distances.x, distances.y);
    }
    view.distance = camera.distance.value_or(view.distance);
}

void set_clip_distances(View& view, const FramedPoints& models, float reach) {
    const float middle = -(view.from_world * glm::vec4(models.box.center(), 1)).z;
    const float half = std::max(models.outer_radius * (1 + kDepthSlack), reach);
    view.near_distance = view.orthographic ? middle - half : std::max(middle - half, kNearestShare * view.distance);
    view.far_distance = std::max(middle + half, view.near_distance + half);
}

void set_projection(View& view, const Camera& camera, glm::vec2 tangents, float aspect) {
    const float span = view.far_distance - view.near_distance;
    const glm::vec2 scale = camera.zoom / (view.orthographic ? tangents * view.distance : tangents);
    const glm::vec4 w = view.orthographic ? glm::vec4(0, 0, 0, 1) : glm::vec4(0, 0, -1, 0);
    const glm::vec4 x = glm::vec4(scale.x, 0, 0, 0) + w * (2 * camera.pan.x / aspect);
    const glm::vec4 y = glm::vec4(0, scale.y, 0, 0) + w * (2 * camera.pan.y);
    const glm::vec4 z = glm::vec4(0, 0, -1, -view.far_distance) * ((view.orthographic ? 1 : view.near_distance) / span);
    view.projection = glm::transpose(glm::mat4(x, y, z, w));
}

View fitted_view(const Camera& camera, float aspect, const FramedPoints& models, float reach) {
    View view{.orthographic = camera.fov < 1};
    const auto tangent =
        static_cast<float>(exact::tan(exact::radians((view.orthographic ? kOrthographicFov : camera.fov) / 2)));
    const glm::vec2 tangents(tangent * aspect, tangent);
    const glm::mat3 axes = orientation(camera.yaw, camera.pitch);
    aim(view, camera, axes, tangents, models);
    view.from_world = glm::mat4(glm::transpose(axes));
    view.from_world[3] = glm::vec4(-(view.target * axes) - glm::vec3(0, 0, view.distance), 1);
    set_clip_distances(view, models, reach);
    set_projection(view, camera, tangents, aspect);
    return view;
}

}  // namespace

FramedPoints::FramedPoints(std::span<const Extent> extents) {
    for (const Extent& extent : extents) {
        for (const glm::vec3 point : *extent.points) points.emplace_back(extent.transform * glm::vec4(point, 1));
        margin = std::max(margin, extent.margin);
    }
    // With every part hidden there is still a picture to draw.
    if (points.empty()) points = {glm::vec3(-0.5F, 0, -0.5F), glm::vec3(0.5F, 1, 0.5F)};
    for (const glm::vec3 point : points) box.add(point);
    outer_radius = farthest_from(box.center(), *this);
}

std::shared_ptr<const FramedPoints> framed_points(std::span<const Extent> extents, AssetCache& cache) {
    auto key = CacheKey("framed");
    for (const Extent& extent : extents) {
        key.add(extent.points.get(), extent.margin);
        key.add_text(text_of(raw_bytes(std::span(&extent.transform, 1))));
    }
    return cache.get<FramedPoints>(key, [&](CacheNotes& notes) {
        FramedPoints framed(extents);
        notes.bytes = framed.points.size() * sizeof(glm::vec3);
        for (const Extent& extent : extents) notes.holds.push_back(extent.points);
        return framed;
    });
}

double View::distance_at(double depth) const {
    const double span = far_distance - near_distance;
    return orthographic ? far_distance - depth * span
                        : double{far_distance} * near_distance / (depth * span + near_distance);
}

float View::depth_per_height() const {
    const float height = 2 / projection[1][1];
    const float span = far_distance - near_distance;
    return orthographic ? height / span : height * near_distance * far_distance / (span * distance);
}

View View::from_eye(float offset) const {
    View eye = *this;
    const float shift = offset * distance;
    eye.from_world[3].x -= shift;
    // Sheared back, so that what lies at the target's distance does not move.
    eye.projection[2].x -= projection[0].x * offset;
    return eye;
}

View fit_camera(const Camera& camera, float aspect, const std::shared_ptr<const FramedPoints>& models, float reach,
                AssetCache& cache) {
    auto key = CacheKey("view").add(models.get(), aspect, reach, camera.yaw, camera.pitch, camera.fov, camera.zoom,
                                    camera.pan.x, camera.pan.y, camera.fit, camera.distance.value_or(0));
    if (camera.target) key.add(camera.target->x, camera.target->y, camera.target->z);
    return *cache.get<View>(key, [&](CacheNotes& notes) {
        notes.holds = {models};
        return fitted_view(camera, aspect, *models, reach);
    });
}

glm::vec3 direction_to(const SceneLight& light, const View& camera) {
    if (light.position) return glm::normalize(*light.position - light.target);
    const glm::vec3 direction = orientation(light.yaw, light.pitch)[2];
    return light.follows_camera ? direction * glm::mat3(camera.from_world) : direction;
}

View light_view(const SceneLight& light, const View& camera, const FramedPoints& models, bool orthographic) {
    const glm::vec3 direction = direction_to(light, camera);
    const Camera at_light{.yaw = static_cast<float>(exact::degrees(exact::atan2(direction.x, direction.z))),
                          .pitch = static_cast<float>(exact::degrees(exact::asin(direction.y))),
                          .fov = orthographic ? 0 : Camera{}.fov,
                          .fit = Fit::Sphere};
    return fitted_view(at_light, 1, models, 0);
}

}  // namespace pica200
