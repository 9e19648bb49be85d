#include <utility>

#include "pica200/assets/builtin/mascot/anatomy.h"
#include "pica200/assets/builtin/surface.h"

namespace pica200::mascot {
namespace {

using Shape = std::function<glm::vec3(glm::vec2)>;

/// A Bezier control point of a limb: a place on its spine, and its half-width there.
using Knot = glm::vec4;

struct Limb {
    std::vector<Knot> knots;
    glm::vec3 front{0, 0, 1};
    float flatness = 1;  ///< depth over width
    float hollow = 0;    ///< how far the edges curl towards the front
};

/// The curve's point and direction.
std::pair<Knot, glm::vec3> along_curve(const std::vector<Knot>& knots, float t) {
    std::array<Knot, 8> points{};
    std::copy(knots.begin(), knots.end(), points.begin());
    for (std::size_t count = knots.size(); count > 2; --count)
        for (std::size_t i = 0; i + 1 < count; ++i) points[i] = glm::mix(points[i], points[i + 1], t);
    return {glm::mix(points[0], points[1], t), glm::normalize(glm::vec3(points[1] - points[0]))};
}

/// An ellipsoid bent along the spine. A width that falls to 0 gives a point, and any other a round end.
Shape swept(Limb limb) {
    return [limb = std::move(limb)](glm::vec2 uv) {
        const glm::vec2 lengthwise = on_circle(uv.y / 2);
        const auto [knot, forward] = along_curve(limb.knots, (1 - lengthwise.x) / 2);
        const glm::vec3 right = glm::normalize(glm::cross(forward, limb.front));
        const glm::vec2 round = -on_circle(uv.x);
        const float depth = round.x * limb.flatness + limb.hollow * round.y * round.y;
        return glm::vec3(knot) + (right * round.y + glm::cross(right, forward) * depth) * knot.w * lengthwise.y;
    };
}

/// The same limb on the other side, with the same outside.
Limb on_side(Limb limb, float side) {
    for (Knot& knot : limb.knots) knot.x *= side;
    limb.front.x *= side;
    return limb;
}

/// The face gets most of the vertices and texels.
glm::vec3 head_shape(glm::vec2 uv) {
    const float across = 2 * uv.x - 1;
    const glm::vec2 round = on_circle(across * (0.5F + 0.5F * across * across) / 2);
    const glm::vec2 up = on_circle(uv.y / 2);
    return head_point({round.y * up.y, -up.x, round.x * up.y});
}

// What grows out of the head shares its sheet, or the change of material would be outlined.
constexpr Patch kHeadPatch{kFaceSheet, {0, 0}, {256, 224}};
constexpr Patch kCrestPatch{kFaceSheet, {0, 224}, {128, 32}};
constexpr Patch kFluffPatch{kFaceSheet, {128, 224}, {128, 32}};
constexpr Patch kTorsoPatch{kBodySheet, {0, 0}, {128, 96}};
constexpr Patch kEarPatch{kBodySheet, {0, 96}, {128, 96}};
constexpr Patch kTailPatch{kBodySheet, {128, 0}, {64, 192}};
constexpr Patch kLegPatch{kBodySheet, {192, 0}, {64, 64}};
constexpr Patch kFootPatch{kBodySheet, {192, 64}, {64, 64}};
constexpr Patch kLanternPatch{kBodySheet, {192, 128}, {64, 64}};
constexpr Patch kArmPatch{kBodySheet, {0, 192}, {128, 64}};
constexpr Patch kPetalPatch{kBodySheet, {128, 192}, {64, 64}};
constexpr Patch kHornPatch{kBodySheet, {192, 192}, {64, 64}};

constexpr glm::vec3 kHeadRadii{0.6, 0.52, 0.52};

class PieceList {
public:
    void add(std::string_view part, u8 id, std::vector<Joint> joints, glm::ivec2 quads, Patch patch, Painter painter,
             Limb limb) {
        pieces.push_back({part, id, std::move(joints), quads, swept(std::move(limb)), patch, painter});
    }

    std::vector<Piece> pieces;
};

void add_head(PieceList& list) {
    list.pieces.push_back({"head", kHeadId, {kHead}, {36, 22}, head_shape, kHeadPatch, paint_head});
    const std::array<Limb, 3> crest{{
        {{{0, 1.6, 0.2, 0.17}, {-0.04, 1.98, 0.34, 0.19}, {0.02, 2.16, 0.16, 0.08}, {0.2, 2.14, 0.02, 0}},
         {0.3, 0.3, 1},
         0.7F},
        {{{0, 1.68, 0.16, 0.16}, {0.1, 1.92, 0.2, 0.15}, {0.27, 1.95, 0.1, 0}}, {0, 0.3, 1}, 0.7F},
        {{{0, 1.68, 0.2, 0.14}, {-0.13, 1.86, 0.28, 0.14}, {-0.17, 2.02, 0.18, 0}}, {0, 0.3, 1}, 0.7F},
    }};
    for (const Limb& lock : crest) list.add("crest", kHeadId, {kHead, kCrest}, {8, 9}, kCrestPatch, paint_crest, lock);
}

void add_side(PieceList& list, float side) {
    const auto twin = [&](Joint right) { return static_cast<Joint>(side < 0 ? right : right + 1); };
    list.add(
        "ears", kEarId, {kHead, twin(kRightEar), twin(kRightEarTip)}, {16, 14}, kEarPatch, paint_ear,
        on_side(
            {{{0.42, 1.44, -0.04, 0.14}, {0.72, 1.7, -0.06, 0.42}, {1.02, 1.78, -0.08, 0.26}, {1.3, 1.66, -0.04, 0.04}},
             {0.1, -0.1, 1},
             0.24F,
             0.42F},
            side));
    list.add(
        "head", kHeadId, {kHead}, {8, 7}, kFluffPatch, paint_fluff,
        on_side({{{0.36, 1.14, 0.14, 0.19}, {0.66, 1.08, 0.14, 0.15}, {0.84, 1.22, 0.06, 0}}, {0, 0, 1}, 0.9F}, side));
    list.add(
        "head", kHeadId, {kHead}, {8, 7}, kFluffPatch, paint_fluff,
        on_side({{{0.32, 1.1, 0.14, 0.17}, {0.6, 0.98, 0.14, 0.13}, {0.77, 1.04, 0.08, 0}}, {0, 0, 1}, 0.9F}, side));
    list.add("horns", kHornId, {kHead}, {10, 7}, kHornPatch, paint_horn,
             on_side({{{0.27, 1.6, 0.1, 0.17}, {0.42, 1.84, 0.1, 0.09}, {0.4, 2.06, -0.02, 0.045}}}, side));
    list.add("arms", kArmId, {twin(kRightArm)}, {12, 10}, kArmPatch, paint_arm,
             on_side({{{0.14, 0.7, 0.08, 0.15}, {0.5, 0.58, 0.14, 0.06}, {0.74, 0.68, 0.26, 0.19}}, {0, 0, 1}, 0.85F},
                     side));
    list.add(
        "legs", kLegId, {kHips, kRoot}, {12, 8}, kLegPatch, paint_leg,
        on_side({{{0.2, 0.5, -0.03, 0.2}, {0.31, 0.28, 0, 0.2}, {0.29, 0.04, 0.02, 0.15}}, {0, 0, 1}, 1.2F}, side));
    list.add("legs", kFootId, {kRoot}, {12, 8}, kFootPatch, paint_foot,
             on_side({{{0.26, 0.095, -0.1, 0.12}, {0.36, 0.095, 0.4, 0.175}}, {0, 1, 0}, 0.66F}, side));
}

void add_ruff(PieceList& list) {
    constexpr int kPetals = 8;
    for (int i = 0; i < kPetals; ++i) {
        const glm::vec2 out = on_circle(static_cast<float>(i) / kPetals);
        const float droop = 0.07F * out.x * out.x;
        const auto knot = [&](float radius, float y, float width) {
            return Knot(out.y * radius, y, out.x * radius, width);
        };
        list.add("ruff", i % 2 == 0 ? kRuffId : kOtherRuffId, {kChest}, {8, 7}, kPetalPatch, paint_petal,
                 {{knot(0.1F, 0.86F, 0.12F), knot(0.36F, 0.85F - droop / 2, 0.2F),
                   knot(0.47F - droop, 0.68F - 2 * droop, 0.05F)},
                  {out.y, 1, out.x},
                  0.36F,
                  -0.2F});
    }
}

void add_tail(PieceList& list) {
    list.add("tail", kTailId, {kHips, kTailBase, kTailMiddle, kTailTip}, {10, 28}, kTailPatch, paint_tail,
             {{{0, 0.42, -0.05, 0.32},
               {0.3, 0.1, -0.6, 0.2},
               {1.3, 0.12, -0.55, 0.22},
               {0.4, 1.2, -0.45, 0.02},
               {1.2, 1.5, -0.35, 0.05},
               {1.24, 0.98, -0.3, 0.1}},
              {0.1, 0, 1}});
    list.add("lantern", kHornId, {kLantern}, {14, 10}, kLanternPatch, paint_lantern,
             {{{1.24, 1.04, -0.3, 0.2}, {1.24, 0.84, -0.3, 0.24}, {1.24, 0.58, -0.3, 0.06}}});
    constexpr int kSepals = 4;
    for (int i = 0; i < kSepals; ++i) {
        const glm::vec2 out = on_circle((static_cast<float>(i) + 0.5F) / kSepals);
        const auto knot = [&](float radius, float y, float width) {
            return Knot(1.24F + out.y * radius, y, -0.3F + out.x * radius, width);
        };
        list.add("lantern", kRuffId, {kLantern}, {6, 6}, kPetalPatch, paint_petal,
                 {{knot(0, 1.06F, 0.07F), knot(0.17F, 1.06F, 0.12F), knot(0.23F, 0.9F, 0.02F)},
                  {out.y, 1, out.x},
                  0.35F,
                  -0.3F});
    }
}

void add_blossom(PieceList& list) {
    constexpr int kPetals = 5;
    constexpr glm::vec3 kCentre{0.38, 1.7, 0.34};
    const glm::vec3 facing = glm::normalize(glm::vec3(0.45, 0.5, 0.75));
    const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(0, 1, 0), facing));
    for (int i = 0; i < kPetals; ++i) {
        const glm::vec2 turn = on_circle(static_cast<float>(i) / kPetals);
        const glm::vec3 out = right * turn.y + glm::cross(facing, right) * turn.x;
        list.add("blossom", static_cast<u8>(kRuffId - 16 * i), {kHead}, {4, 7}, kPetalPatch, paint_petal,
                 {{Knot(kCentre, 0.05), Knot(kCentre + out * 0.3F + facing * 0.05F, 0.16)}, facing, 0.3F, 0.2F});
    }
    list.add("blossom", kHornId, {kHead}, {8, 2}, kLanternPatch, paint_lantern,
             {{Knot(kCentre - facing * 0.02F, 0.065), Knot(kCentre + facing * 0.08F, 0.065)}, right});
}

}  // namespace

glm::vec3 head_point(glm::vec3 direction) {
    glm::vec3 point = direction * kHeadRadii;
    point.x *= 1 + 0.1F * hump((direction.y + 0.35F) / 0.8F);  // cheeks
    point.y += 0.05F * hump((direction.y + 1) / 0.7F);         // a flatter chin
    if (direction.z > 0)
        point.z += 0.075F * direction.z * hump(direction.x / 0.55F) * hump((direction.y + 0.34F) / 0.5F);  // muzzle
    return kHeadCentre + point;
}

glm::vec3 styled_normal(u8 outline_id, glm::vec3 position, glm::vec3 normal) {
    if (outline_id != kHeadId) return normal;
    const glm::vec3 local = (position - kHeadCentre) / kHeadRadii;
    const glm::vec3 round = glm::normalize(local / kHeadRadii);
    if (glm::dot(round, normal) < -0.8F && glm::length(local) < 1) return normal;  // a root, buried in the head
    const float sticking_out = glm::smoothstep(1.02F, 1.4F, glm::length(local));
    // The lower face looks ahead rather than down, which keeps the shadow off the smile.
    const float lower_face = glm::smoothstep(0.0F, 0.7F, round.z) * glm::smoothstep(-0.1F, 0.7F, -round.y);
    return glm::normalize(glm::mix(round, normal, 0.85F * sticking_out) + glm::vec3(0, 0.5, 0.25) * lower_face);
}

std::vector<Piece> body_pieces() {
    PieceList list;
    add_head(list);
    list.add("body", kTorsoId, {kHips, kHips, kChest}, {22, 12}, kTorsoPatch, paint_torso,
             {{{0, 0.11, 0.04, 0.5}, {0, 0.55, 0.06, 0.35}, {0, 1.02, 0, 0.22}}, {0, 0, 1}, 0.98F});
    add_side(list, -1);
    add_side(list, 1);
    add_ruff(list);
    add_tail(list);
    add_blossom(list);
    return std::move(list.pieces);
}

}  // namespace pica200::mascot
