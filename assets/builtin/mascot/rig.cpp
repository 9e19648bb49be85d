#include "pica200/assets/builtin/mascot/anatomy.h"
#include "pica200/assets/builtin/surface.h"

namespace pica200::mascot {
namespace {

constexpr float kIdleSeconds = 3;
constexpr int kIdleKeys = 36;

/// A joint, and how it sways while idle. Angles are in degrees about X, Y and Z.
struct JointPlan {
    std::string_view name;
    Joint parent;
    glm::vec3 position;
    glm::vec3 rest{};
    glm::vec3 sway{};
    float beats = 1;  ///< sways in one loop
    float lag = 0;    ///< in sways: tips trail behind what carries them
};

constexpr std::array<JointPlan, kJointCount> kJoints{{
    {"root", kRoot, {0, 0, 0}},
    {"hips", kRoot, {0, 0.3, 0}, {0, 0, -2}, {0, 3, 2.5}},
    {"chest", kHips, {0, 0.6, 0}, {}, {1.5, 0, 0}, 2},
    {"head", kChest, {0, 0.88, 0}, {-1, 10, 7}, {0, 5, -4}, 1, 0.08F},
    {"crest", kHead, {0, 1.8, 0.2}, {}, {5, 0, 7}, 2, 0.2F},
    {"tail_base", kHips, {0.1, 0.3, -0.3}, {}, {0, 6, 0}},
    {"tail_middle", kTailBase, {0.7, 0.45, -0.5}, {}, {0, 0, -4}, 1, 0.1F},
    {"tail_tip", kTailMiddle, {0.95, 1.1, -0.4}, {}, {0, 0, -5}, 1, 0.2F},
    {"lantern", kTailTip, {1.24, 1.05, -0.3}, {}, {0, 0, 12}, 2, 0.2F},
    {"ear_right", kHead, {-0.5, 1.5, -0.04}, {0, 0, -12}, {0, 0, 5}, 2, 0.1F},
    {"ear_left", kHead, {0.5, 1.5, -0.04}, {0, 0, 6}, {0, 0, -5}, 2, 0.1F},
    {"ear_tip_right", kRightEar, {-0.9, 1.72, -0.06}, {}, {0, 0, 8}, 2, 0.25F},
    {"ear_tip_left", kLeftEar, {0.9, 1.72, -0.06}, {}, {0, 0, -8}, 2, 0.25F},
    {"arm_right", kChest, {-0.24, 0.68, 0.08}, {0, 8, -12}, {0, 0, 10}, 4},
    {"arm_left", kChest, {0.24, 0.68, 0.08}, {0, -5, -24}, {0, 0, 5}, 2, 0.1F},
}};

glm::quat rotation_of(glm::vec3 degrees) {
    glm::quat rotation(1, 0, 0, 0);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec2 half = on_circle(degrees[axis] / 720);
        rotation = glm::quat(half.x, glm::mat3(1)[axis] * half.y) * rotation;
    }
    return rotation;
}

glm::vec3 offset_of(const JointPlan& joint) { return joint.position - kJoints[joint.parent].position; }

/// The loop starts and ends in the rest pose.
NodeTrack sway_track(Joint number) {
    constexpr float kBob = 0.014F;
    const JointPlan& joint = kJoints[number];
    NodeTrack track{.node = number};
    for (int key = 0; key <= kIdleKeys; ++key) {
        const float phase = static_cast<float>(key) / kIdleKeys;
        const float swing = on_circle(phase * joint.beats - joint.lag).y - on_circle(-joint.lag).y;
        track.rotation.times.push_back(phase * kIdleSeconds);
        track.rotation.values.push_back(rotation_of(joint.rest + joint.sway * swing));
        if (number != kHips) continue;
        track.translation.times.push_back(phase * kIdleSeconds);
        track.translation.values.push_back(offset_of(joint) + glm::vec3(0, kBob * (on_circle(2 * phase).x - 1), 0));
    }
    return track;
}

}  // namespace

glm::vec3 joint_position(Joint joint) { return kJoints[joint].position; }

std::vector<Node> skeleton() {
    std::vector<Node> nodes;
    for (const JointPlan& joint : kJoints) {
        glm::dmat4 local = glm::mat4_cast(rotation_of(joint.rest));
        local[3] = glm::dvec4(offset_of(joint), 1);
        nodes.push_back({std::string(joint.name), nodes.empty() ? -1 : joint.parent, local});
    }
    return nodes;
}

Clip idle_clip() {
    constexpr glm::vec2 kAhead{0, 0};
    constexpr glm::vec2 kAtLantern{0.06, -0.02};
    Clip clip{.name = "idle", .duration = kIdleSeconds};
    for (int joint = kHips; joint < kJointCount; ++joint) clip.nodes.push_back(sway_track(static_cast<Joint>(joint)));
    clip.eyes.push_back({.material = kEyeSheet,
                         .expression = {{0, 1.6F, 1.66F, 1.78F, 1.86F}, {kOpen, kHalf, kClosed, kHalf, kOpen}},
                         .gaze = {{0.4F, 0.6F, 1.6F, 1.75F}, {kAhead, kAtLantern, kAtLantern, kAhead}}});
    return clip;
}

}  // namespace pica200::mascot
