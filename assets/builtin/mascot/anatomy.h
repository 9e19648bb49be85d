// The mascot: a lantern-tailed forest sprite. It is modelled about 2.4 units tall, and its right is -X.
#pragma once

#include <functional>

#include "pica200/assets/builtin/mascot/paint.h"

namespace pica200::mascot {

/// The nodes, parents first. Each right joint is followed by its left twin.
enum Joint : u8 {
    kRoot,
    kHips,
    kChest,
    kHead,
    kCrest,
    kTailBase,
    kTailMiddle,
    kTailTip,
    kLantern,
    kRightEar,
    kLeftEar,
    kRightEarTip,
    kLeftEarTip,
    kRightArm,
    kLeftArm,
    kJointCount,
};

/// Vertex alphas: a line is drawn where one meets another. 255 would mean that none was painted.
enum OutlineId : u8 {
    kEarId = 239,
    kHornId = 223,
    kRuffId = 207,
    kOtherRuffId = 191,
    kTorsoId = 175,
    kArmId = 159,
    kFootId = 143,
    kTailId = 127,
    kLegId = 111,
    kHeadId = 95,
};

/// The materials.
enum Sheet : u8 { kFaceSheet, kBodySheet, kEyeSheet };

inline constexpr int kSheetSide = 256;

/// A place on a piece: u runs round it with 0.5 in front, and v from its root to its tip.
struct Spot {
    glm::vec2 uv;
    glm::vec3 position;
};

using Painter = Paint (*)(const Spot&, const Palette&);

/// A rectangle of a sheet in texels, from the bottom left.
struct Patch {
    Sheet sheet;
    glm::ivec2 corner;
    glm::ivec2 size;
};

/// One closed shape. Pieces may share a patch, which the first of them paints.
struct Piece {
    std::string_view part;
    u8 outline_id = 0;
    std::vector<Joint> joints;  ///< from root to tip
    glm::ivec2 quads;
    std::function<glm::vec3(glm::vec2)> shape;
    Patch patch;
    Painter painter = nullptr;
};

std::vector<Piece> body_pieces();

/// The pieces of the head are shaded as one simple form, so that no shadow breaks at a seam.
glm::vec3 styled_normal(u8 outline_id, glm::vec3 position, glm::vec3 normal);

/// The point of the head in this direction from its centre.
glm::vec3 head_point(glm::vec3 direction);
inline constexpr glm::vec3 kHeadCentre{0, 1.3F, 0.04F};

Paint paint_head(const Spot& spot, const Palette& palette);
Paint paint_torso(const Spot& spot, const Palette& palette);
Paint paint_ear(const Spot& spot, const Palette& palette);
Paint paint_tail(const Spot& spot, const Palette& palette);
Paint paint_arm(const Spot& spot, const Palette& palette);
Paint paint_leg(const Spot& spot, const Palette& palette);
Paint paint_foot(const Spot& spot, const Palette& palette);
Paint paint_crest(const Spot& spot, const Palette& palette);
Paint paint_fluff(const Spot& spot, const Palette& palette);
Paint paint_petal(const Spot& spot, const Palette& palette);
Paint paint_horn(const Spot& spot, const Palette& palette);
Paint paint_lantern(const Spot& spot, const Palette& palette);

/// Both eyes, without bones.
Mesh eye_mesh();
Material eye_material(const Palette& palette);

/// The cells of the eye atlas.
enum Mood : u8 { kOpen, kHalf, kClosed, kHappy, kAngry, kSad, kMoodCount };

/// Where each joint lies while the mesh is as modelled.
glm::vec3 joint_position(Joint joint);
std::vector<Node> skeleton();
Clip idle_clip();

}  // namespace pica200::mascot
