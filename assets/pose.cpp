#include "pica200/assets/pose.h"

#include <algorithm>
#include <cmath>

#include "pica200/base/exact_math.h"

namespace pica200 {
namespace {

/// The keys on either side of a time, and how far it lies between them.
struct KeySpan {
    std::size_t before;
    std::size_t after;
    double fraction;
};

KeySpan span_at(const std::vector<float>& times, float time) {
    const auto after = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
    if (after == 0) return {0, 0, 0};
    if (after == times.size()) return {after - 1, after - 1, 0};
    const double start = times[after - 1];
    return {after - 1, after, (time - start) / (times[after] - start)};
}

template <int N>
glm::vec<N, double> sampled(const Keys<glm::vec<N, float>>& keys, float time, const glm::vec<N, double>& rest) {
    if (keys.times.empty()) return rest;
    const auto [before, after, fraction] = span_at(keys.times, time);
    const glm::vec<N, double> from(keys.values[before]);
    return from + (glm::vec<N, double>(keys.values[after]) - from) * fraction;
}

/// Turns at an even speed, the shorter way round.
glm::dquat sampled_rotation(const Keys<glm::quat>& keys, float time) {
    constexpr double kNearlyParallel = 0.9995;
    const auto [before, after, fraction] = span_at(keys.times, time);
    const glm::dquat from(keys.values[before]);
    glm::dquat to(keys.values[after]);
    if (glm::dot(from, to) < 0) to = -to;
    if (glm::dot(from, to) > kNearlyParallel) return glm::normalize(from * (1 - fraction) + to * fraction);
    const double angle = exact::acos(glm::dot(from, to));
    return glm::normalize(from * exact::sin((1 - fraction) * angle) + to * exact::sin(fraction * angle));
}

glm::dmat4 animated_local(const NodeTrack& track, const glm::dmat4& rest, float time) {
    auto [axes, scale] = split_axes(rest);
    if (!track.rotation.times.empty()) axes = glm::mat3_cast(sampled_rotation(track.rotation, time));
    scale = sampled(track.scale, time, scale);
    return {glm::dvec4(axes[0] * scale.x, 0), glm::dvec4(axes[1] * scale.y, 0), glm::dvec4(axes[2] * scale.z, 0),
            glm::dvec4(sampled(track.translation, time, glm::dvec3(rest[3])), 1)};
}

void mix_morph_weights(const MorphTrack& track, float time, std::vector<float>& weights) {
    const auto [before, after, fraction] = span_at(track.weights.times, time);
    const std::vector<float>& from = track.weights.values[before];
    const std::vector<float>& to = track.weights.values[after];
    for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] = from[i] + (to[i] - from[i]) * static_cast<float>(fraction);
}

EyePose eye_pose(const EyeTrack& track, const Material& material, float time) {
    EyePose pose{.gaze = glm::vec2(sampled(track.gaze, time, glm::dvec2(0)))};
    if (!track.expression.times.empty())
        pose.expression =
            material.expressions[track.expression.values[span_at(track.expression.times, time).before]].offset;
    return pose;
}

float looped_time(const Clip& clip, double seconds) {
    if (clip.duration <= 0 || !std::isfinite(seconds)) return 0;
    if (seconds >= 0 && static_cast<float>(seconds) <= clip.duration) return static_cast<float>(seconds);
    return static_cast<float>(seconds - std::floor(seconds / clip.duration) * clip.duration);
}

}  // namespace

ScaledAxes split_axes(const glm::dmat4& transform) {
    glm::dmat3 axes(transform);
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale = -scale;
    for (int i = 0; i < 3; ++i) axes[i] = scale[i] == 0 ? glm::dmat3(1)[i] : axes[i] / scale[i];
    return {axes, scale};
}

Pose pose_at(const Model& model, const Clip* clip, double seconds) {
    Pose pose;
    for (const Node& node : model.nodes) pose.nodes.push_back(node.local);
    for (const Part& part : model.parts) pose.morph_weights.push_back(part.morph_weights);
    pose.eyes.resize(model.materials.size());
    if (clip != nullptr) {
        const float time = looped_time(*clip, seconds);
        for (const NodeTrack& track : clip->nodes)
            pose.nodes[track.node] = animated_local(track, pose.nodes[track.node], time);
        for (const MorphTrack& track : clip->morphs) mix_morph_weights(track, time, pose.morph_weights[track.part]);
        for (const EyeTrack& track : clip->eyes)
            pose.eyes[track.material] = eye_pose(track, model.materials[track.material], time);
    }
    for (std::size_t i = 0; i < model.nodes.size(); ++i)
        if (model.nodes[i].parent >= 0) pose.nodes[i] = pose.nodes[model.nodes[i].parent] * pose.nodes[i];
    return pose;
}

std::vector<ActiveMorph> active_morphs(const Mesh& mesh, const std::vector<float>& morph_weights) {
    std::vector<ActiveMorph> active;
    for (std::size_t i = 0; i < std::min(mesh.morphs.size(), morph_weights.size()); ++i)
        if (morph_weights[i] != 0) active.push_back({&mesh.morphs[i], morph_weights[i]});
    return active;
}

std::vector<glm::vec3> posed_positions(const Mesh& mesh, const Pose& pose, const std::vector<float>& morph_weights) {
    std::vector<glm::mat4> matrices;
    matrices.reserve(mesh.bones.size());
    for (const Bone& bone : mesh.bones) matrices.push_back(pose.matrix(bone));

    std::vector<glm::vec3> positions = mesh.positions;
    for (const auto& [target, weight] : active_morphs(mesh, morph_weights))
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] += target->positions[i] * weight;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const SkinWeights skin = mesh.skin.empty() ? SkinWeights{} : mesh.skin[i];
        glm::vec4 sum{0};
        for (std::size_t k = 0; k < 4 && skin.weights[k] > 0; ++k)
            sum += matrices[skin.bones[k]] * glm::vec4(positions[i], 1) * skin.weights[k];
        positions[i] = glm::vec3(sum);
    }
    return positions;
}

}  // namespace pica200
