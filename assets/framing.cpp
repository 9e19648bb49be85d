#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "pica200/assets/mesh/geometry.h"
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

/// Ties go by position, so that the order of the vertices does not matter.
inline bool lies_before(const glm::vec3& a, const glm::vec3& b, int axis) {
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

constexpr std::size_t kDirections = 98;
using PerDirection = std::array<float, kDirections>;

/// The x, y and z of the directions through the points on the surface of a grid of 5 by 5 by 5. The last is opposite to
/// the first, and so on.
constexpr std::array<PerDirection, 3> kDirectionAxes = [] {
    std::array<PerDirection, 3> axes{};
    std::size_t next = 0;
    for (int i = 0; i < 125; ++i) {
        const std::array<int, 3> step{i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        if (step[0] / 2 == 0 && step[1] / 2 == 0 && step[2] / 2 == 0) continue;
        for (std::size_t axis = 0; axis < 3; ++axis) axes[axis][next] = static_cast<float>(step[axis]);
        ++next;
    }
    return axes;
}();

/// The point that lies farthest along each direction. Together they come close to the convex hull.
struct Extremes {
    PerDirection reaches{};
    std::array<glm::vec3, kDirections> points{};
    std::array<u32, kDirections> ids{};  ///< tell the caller which points these were

    Extremes() {
        reaches.fill(-std::numeric_limits<float>::infinity());
        points.fill(glm::vec3(std::numeric_limits<float>::quiet_NaN()));
    }

    static float reach_of(glm::vec3 point, std::size_t direction) {
        const auto& [x, y, z] = kDirectionAxes;
        return point.x * x[direction] + point.y * y[direction] + point.z * z[direction];
    }

    /// Most points set no record, which this finds out without a branch, for two opposite directions at a time.
    [[nodiscard]] bool may_set_record(glm::vec3 point) const {
        int records = 0;
        for (std::size_t i = 0; i < kDirections / 2; ++i) {
            const float reach = reach_of(point, i);
            records += (reach >= reaches[i] ? 1 : 0) + (-reach >= reaches[kDirections - 1 - i] ? 1 : 0);
        }
        return records > 0;
    }

    void add(glm::vec3 point, u32 id = 0) {
        if (!may_set_record(point) || !is_finite(point)) return;
        for (std::size_t i = 0; i < kDirections; ++i) {
            const float reach = reach_of(point, i);
            if (reach > reaches[i] || (reach == reaches[i] && lies_before(point, points[i], 0))) {
                reaches[i] = reach;
                points[i] = point;
                ids[i] = id;
            }
        }
    }
};

/// The mesh with only the vertices that stand out among those of one bone, at rest or under one morph target.
Mesh outstanding_vertices(Mesh mesh) {
    std::vector<u32> kept;
    const auto keep_extremes = [&](const MorphTarget* morph) {
        std::map<u16, Extremes> by_bone;
        for (u32 i = 0; i < mesh.positions.size(); ++i) {
            const glm::vec3 offset = morph != nullptr ? morph->positions[i] : glm::vec3(0);
            if (morph == nullptr || offset != glm::vec3(0))
                by_bone[mesh.skin.empty() ? 0 : mesh.skin[i].bones[0]].add(mesh.positions[i] + offset, i);
        }
        for (const auto& [bone, extremes] : by_bone) kept.insert(kept.end(), extremes.ids.begin(), extremes.ids.end());
    };
    keep_extremes(nullptr);
    for (const MorphTarget& morph : mesh.morphs) keep_extremes(&morph);
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    select_vertices(mesh, kept);
    return mesh;
}

/// The time of every key, the moment before each step, and moments within each wide swing.
std::vector<float> key_times(const Clip& clip) {
    constexpr float kWideSwing = 0.966F;  // the cosine of half of 30 degrees
    constexpr int kSwingSteps = 8;
    std::vector<float> times;
    const auto add = [&](const std::vector<float>& keys) {
        times.insert(times.end(), keys.begin(), keys.end());
        for (std::size_t i = 1; i < keys.size(); ++i)
            if (keys[i] == keys[i - 1]) times.push_back(std::nextafter(keys[i], 0.0F));
    };
    for (const MorphTrack& track : clip.morphs) add(track.weights.times);
    for (const NodeTrack& track : clip.nodes) {
        const auto& [moments, turns] = track.rotation;
        for (const auto* keys : {&track.translation.times, &moments, &track.scale.times}) add(*keys);
        for (std::size_t i = 1; i < turns.size(); ++i)
            for (int step = 1; step < kSwingSteps && std::abs(glm::dot(turns[i - 1], turns[i])) < kWideSwing; ++step)
                times.push_back(moments[i - 1] +
                                (moments[i] - moments[i - 1]) * static_cast<float>(step) / kSwingSteps);
    }
    std::erase_if(times, [&](float time) { return !(time >= 0 && time <= clip.duration); });
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

/// The visible meshes that the clip moves, each with the number of its part. A clip can have thousands of keys, so they
/// keep only the vertices that stand out.
std::vector<std::pair<std::size_t, Mesh>> moving_meshes(const Model& model, const Clip& clip,
                                                        const std::vector<bool>& visible) {
    std::vector<bool> moves(model.nodes.size());
    for (const NodeTrack& track : clip.nodes) moves[track.node] = true;
    for (std::size_t i = 0; i < moves.size(); ++i)
        if (model.nodes[i].parent >= 0 && moves[model.nodes[i].parent]) moves[i] = true;
    std::vector<bool> morphs(model.parts.size());
    for (const MorphTrack& track : clip.morphs) morphs[track.part] = true;
    std::vector<std::pair<std::size_t, Mesh>> meshes;
    for (std::size_t part = 0; part < model.parts.size(); ++part) {
        if (!visible.empty() && !visible[part]) continue;
        for (const Mesh& mesh : model.parts[part].meshes)
            if (morphs[part] ||
                std::ranges::any_of(mesh.bones, [&](const Bone& bone) -> bool { return moves[bone.node]; }))
                meshes.emplace_back(part, outstanding_vertices(mesh));
    }
    return meshes;
}

Extremes extremes_at_keys(const Model& model, const Clip& clip, const std::vector<bool>& visible) {
    const std::vector<std::pair<std::size_t, Mesh>> meshes = moving_meshes(model, clip, visible);
    const std::vector<float> times = key_times(clip);
    tbb::combinable<Extremes> by_thread;
    tbb::parallel_for(std::size_t{0}, times.size(), [&](std::size_t key) {
        Extremes& extremes = by_thread.local();
        const Pose pose = pose_at(model, &clip, times[key]);
        for (const auto& [part, mesh] : meshes)
            for (const glm::vec3 point : posed_positions(mesh, pose, pose.morph_weights[part])) extremes.add(point);
    });
    Extremes all;
    by_thread.combine_each([&](const Extremes& some) {
        for (const glm::vec3 point : some.points) all.add(point);
    });
    return all;
}

/// Evenly spaced samples can miss a quick move. One that the picture's margin holds anyway does not move the camera.
void add_missed_keys(std::vector<glm::vec3>& points, const Extremes& at_keys) {
    constexpr float kHeldByMargin = 0.06F;  // of the width in a direction; a fitted camera leaves 0.068 on each side
    Extremes sampled;
    for (const glm::vec3 point : points) sampled.add(point);
    bool held = true;
    for (std::size_t i = 0; i < kDirections; ++i) {
        const float width = sampled.reaches[i] + sampled.reaches[kDirections - 1 - i];
        held = held && at_keys.reaches[i] <= sampled.reaches[i] + kHeldByMargin * width;
    }
    if (held) return;
    std::ranges::copy_if(at_keys.points, std::back_inserter(points), is_finite);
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
    points = outermost_points(points);
    add_missed_keys(points, extremes_at_keys(model, *clip, visible));
    return points;
}

Bounds bounds_of(const Model& model, const Clip* clip, const std::vector<bool>& visible) {
    return box_around(framing_points(model, clip, visible));
}

}  // namespace pica200
