#include "pica200/assets/builtin/mascot/anatomy.h"

namespace pica200::mascot {
namespace {

/// About a texel of the face, in model units.
constexpr float kFaceBorder = 0.008F;

/// 0 down the front of a piece, and 1 down its back.
float from_front(const Spot& spot) { return glm::abs(2 * spot.uv.x - 1); }

/// The nearer of two distances, with the corner between the shapes filled in.
float smooth_union(float a, float b, float radius) {
    const float overlap = glm::max(radius - glm::abs(a - b), 0.0F);
    return glm::min(a, b) - overlap * overlap / (4 * radius);
}

void paint_mouth(Paint& paint, glm::vec2 at, const Palette& palette) {
    // The lip is two arcs that meet under the nose.
    const float arc = (at.x - 0.052F) / 0.052F;
    const float lip = -0.218F + 0.017F * arc * arc;
    const float open = inside(glm::max(oval(at, {0, -0.215}, {0.078, 0.115}), at.y - lip), kFaceBorder);
    paint.add(kInk, inside(glm::max(oval(at, {0, -0.215}, {0.09, 0.128}), at.y - lip), kFaceBorder));
    paint.add({{150, 48, 72}, {128, 40, 70}}, open);
    paint.add(palette.blush, open * inside(oval(at, {0, -0.32}, {0.066, 0.056}), kFaceBorder));
    paint.add(kInk, inside(glm::max(glm::abs(at.y - lip) - 0.008F, at.x - 0.118F), kFaceBorder));
    paint.add(kInk, inside(oval({at.x * (1 - 14 * (at.y + 0.15F)), at.y}, {0, -0.15}, {0.03, 0.02}), kFaceBorder));
}

}  // namespace

Paint paint_head(const Spot& spot, const Palette& palette) {
    const glm::vec3 local = spot.position - kHeadCentre;
    const glm::vec2 at(glm::abs(local.x), local.y);
    Paint paint = palette.coat;
    if (local.z < 0) {  // two chevrons on the back of the head
        const float stripe = glm::abs(glm::abs(local.y - 0.5F * at.x + 0.02F) - 0.1F);
        paint.add(palette.marking, inside(stripe - 0.05F + 0.15F * at.x, 2 * kFaceBorder));
    }
    // A cream mask: a round lobe about each eye, which leaves a peak of coat between them, and the whole jaw.
    const float lobes = glm::max(oval(at, {0.265, -0.06}, {0.268, 0.33}), -local.z);
    const float jaw = local.y + 0.06F + 0.6F * glm::max(0.1F - local.z, 0.0F);
    paint.add(palette.cream, inside(smooth_union(lobes, jaw, 0.06F), kFaceBorder));
    if (local.z < 0.1F) return paint;

    paint.add(palette.gold, inside(at.x * 1.5F + glm::abs(at.y - 0.27F) - 0.07F, 1.5F * kFaceBorder));
    paint.add(palette.blush, 0.75F * inside(oval(at, {0.43, -0.225}, {0.085, 0.05}), 0.035F));
    if (at.x < 0.15F && at.y < -0.1F) paint_mouth(paint, at, palette);
    return paint;
}

Paint paint_torso(const Spot& spot, const Palette& palette) {
    const glm::vec2 at(spot.position.x, spot.position.y);
    const float belly = spot.position.z > 0 ? inside(oval(at, {0, 0.41}, {0.24, 0.27}), 0.014F) : 0;
    Paint paint = palette.coat;
    paint.add(palette.cream, belly);
    const float stripes = glm::abs(within_cell(5 * at.y - 2 * glm::abs(at.x))) - 0.45F + 2 * glm::abs(at.x);
    if (spot.position.z < 0) paint.add(palette.marking, inside(stripes, 0.15F));
    return paint.shadow(inside(0.66F - at.y, 0.03F));
}

Paint paint_ear(const Spot& spot, const Palette& palette) {
    const float across = from_front(spot);
    const float along = spot.uv.y;
    Paint paint = palette.coat;
    paint.add(palette.marking, inside(0.64F + 0.035F * glm::abs(within_cell(across * 4)) - along, 0.012F));
    const float inner = inside(oval({across, along}, {0, 0.42}, {0.27, 0.29}), 0.016F);
    Paint lining = palette.accent;
    lining.add(palette.blush, inside(0.42F - along, 0.4F));
    lining.add(palette.cream,
               inside(along - 0.42F + 0.4F * across + 0.07F * glm::abs(within_cell(across * 7 + 0.5F)), 0.016F));
    paint.height -= 0.2F * inner;
    return paint.add(lining, inner);
}

Paint paint_tail(const Spot& spot, const Palette& palette) {
    const float along = spot.uv.y;
    const float bands = inside(glm::abs(within_cell(along * 12)) - 0.4F, 0.12F) * inside(0.333F - along, 0.005F);
    Paint paint = palette.coat;
    paint.height += 0.15F * bands;
    return paint.add(palette.marking, glm::max(bands, inside(0.608F - along, 0.006F)));
}

Paint paint_arm(const Spot& spot, const Palette& palette) {
    const float across = from_front(spot);
    const float along = spot.uv.y;
    Paint paint = palette.coat;
    paint.add(palette.marking, inside(0.56F + 0.04F * glm::abs(within_cell(across * 3)) - along, 0.02F));
    paint.add(palette.blush, inside(oval({across, along}, {0, 0.69}, {0.16, 0.062}), 0.012F));
    const float fingers =
        inside(glm::abs(glm::abs(across - 0.5F) - 0.36F) - 0.016F, 0.02F) * inside(0.79F - along, 0.03F);
    return paint.add(kInk, 0.8F * fingers);
}

Paint paint_leg(const Spot& spot, const Palette& palette) {
    return Paint(palette.coat)
        .add(palette.marking, inside(0.6F + 0.05F * glm::abs(within_cell(spot.uv.x * 7)) - spot.uv.y, 0.02F));
}

Paint paint_foot(const Spot& spot, const Palette& palette) {
    const float across = glm::abs(spot.position.x) - 0.28F - 0.2F * spot.position.z;  // from the foot's axis
    const float toes =
        inside(glm::abs(glm::abs(across) - 0.045F) - 0.006F, 0.012F) * inside(0.28F - spot.position.z, 0.02F);
    Paint paint = palette.marking;
    paint.height -= 0.3F * toes;
    return paint.add(kInk, 0.8F * toes);
}

Paint paint_crest(const Spot& spot, const Palette& palette) {
    return Paint(palette.coat).add(palette.marking, inside(0.58F - spot.uv.y, 0.3F));
}

Paint paint_fluff(const Spot& /*spot*/, const Palette& palette) { return palette.cream; }

Paint paint_petal(const Spot& spot, const Palette& palette) {
    Paint paint = palette.accent;
    paint.height -= 0.2F * hump(from_front(spot) / 0.1F);
    return paint.add(palette.blush, inside(0.7F - spot.uv.y, 0.4F));
}

Paint paint_horn(const Spot& spot, const Palette& palette) {
    const float groove = hump(within_cell(spot.uv.y * 7) / 0.35F) * inside(spot.uv.y - 0.7F, 0.05F);
    Paint paint = palette.gold;
    paint.height -= 0.08F * groove;
    return paint.shadow(0.6F * groove);
}

Paint paint_lantern(const Spot& spot, const Palette& palette) {
    constexpr Paint kGlow{{255, 250, 196}, {255, 232, 150}, 1, 1};
    const float rib = hump(within_cell(spot.uv.x * 6) / 0.3F);
    Paint paint = palette.gold;
    paint.add(kGlow, hump((spot.uv.y - 0.5F) / 0.34F) * (1 - 0.7F * rib));
    paint.height -= 0.25F * rib * hump((spot.uv.y - 0.5F) / 0.45F);
    return paint;
}

}  // namespace pica200::mascot
