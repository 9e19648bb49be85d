#include <tbb/parallel_for.h>

#include <algorithm>
#include <tuple>

#include "pica200/assets/pose.h"

namespace pica200 {
namespace {

constexpr int kFramingCells = 14;
constexpr double kFramingSamplesPerSecond = 20;
constexpr int kFewestFramingSamples = 12;
constexpr int kMostFramingSamples = 96;

Bounds box_around(const std::vector<glm::vec3>& points) {
    Bounds box;
    for (const glm::vec3 point : points) box.add(point);
    return box;
}

/// Ties go by position, because releases of Assimp give the vertices in different orders.
bool lies_before(const glm::vec3& a, const glm::vec3& b, int axis) {
    return a[axis] != b[axis] ? a[axis] < b[axis] : std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

/// Looks along each axis through a grid, and keeps the nearest and the farthest point in each cell.
std::vector<glm::vec3> outermost_points(const std::vector<glm::vec3>& points) {
    struct Column {
        const glm::vec3* low = nullptr;
        const glm::vec3* high = nullptr;
    };
    const Bounds box = box_around(points);
    const glm::vec3 scale = (kFramingCells - 0.01F) / glm::max(box.size(), 1e-20F);
    std::vector<Column> columns(std::size_t{3} * kFramingCells * kFramingCells);
    for (const glm::vec3& point : points) {
        const glm::vec3 place = (point - box.low) * scale;
        if (!(place.x + place.y + place.z < 3 * kFramingCells)) continue;  // not a number
        const glm::ivec3 cell(place);
        for (int axis = 0; axis < 3; ++axis) {
            Column& column =
                columns[(axis * kFramingCells + cell[(axis + 1) % 3]) * kFramingCells + cell[(axis + 2) % 3]];
            if (column.low == nullptr || lies_before(point, *column.low, axis)) column.low = &point;
            if (column.high == nullptr || lies_before(*column.high, point, axis)) column.high = &point;
        }
    }
    std::vector<glm::vec3> outermost;
    for (const Column& column : columns)
        if (column.low != nullptr) outermost.insert(outermost.end(), {*column.low, *column.high});
    return outermost;
}

std::vector<glm::vec3> outermost_in_pose(const Model& model, const Pose& pose, const std::vector<bool>& visible) {
    std::vector<glm::vec3> points;
    for (std::size_t part = 0; part < model.parts.size(); ++part) {
        if (!visible.empty() && !visible[part]) continue;
        for (const Mesh& mesh : model.parts[part].meshes) {
            const std::vector<glm::vec3> posed = posed_positions(mesh, pose, pose.morph_weights[part]);
            points.insert(points.end(), posed.begin(), posed.end());
        }
    }
    return outermost_points(points);
}

}  // namespace

std::vector<glm::vec3> framing_points(const Model& model, const Clip* clip, const std::vector<bool>& visible) {
    if (clip == nullptr || clip->duration <= 0) return outermost_in_pose(model, pose_at(model, clip), visible);

    const auto steps = static_cast<int>(
        std::clamp<double>(clip->duration * kFramingSamplesPerSecond, kFewestFramingSamples, kMostFramingSamples));
    std::vector<std::vector<glm::vec3>> samples(steps + 1);
    tbb::parallel_for(0, steps + 1, [&](int step) {
        samples[step] = outermost_in_pose(model, pose_at(model, clip, double{clip->duration} * step / steps), visible);
    });
    std::vector<glm::vec3> points;
    for (const auto& sample : samples) points.insert(points.end(), sample.begin(), sample.end());
    return outermost_points(points);
}

Bounds bounds_of(const Model& model, const Clip* clip, const std::vector<bool>& visible) {
    return box_around(framing_points(model, clip, visible));
}

}  // namespace pica200
