// Each eye is a low dome on the face. Both share one cell of an atlas of moods, and within its half of the cell an eye
// is the unit disc, with +X to the viewer's right.
#include "pica200/assets/builtin/mascot/layers.h"
#include "pica200/assets/builtin/surface.h"
#include "pica200/assets/texture/rows.h"

namespace pica200::mascot {
namespace {

constexpr std::array<std::string_view, kMoodCount> kMoodNames{"open", "half", "closed", "happy", "angry", "sad"};
constexpr int kMoodColumns = 2;
constexpr int kMoodRows = 3;
constexpr glm::vec2 kMoodCell{1.0F / kMoodColumns, 1.0F / kMoodRows};

/// Half the extent of an eye's half of the cell. What lies beyond the disc keeps cells from bleeding together.
constexpr float kEyeReach = 1.12F;
constexpr float kEyeBorder = 0.04F;

struct EyeSpot {
    glm::vec2 at;
    float side;  ///< -1 for the eye on the viewer's left

    static EyeSpot in_cell(glm::vec2 uv) {
        return {glm::vec2(within_cell(2 * uv.x), 2 * uv.y - 1) * kEyeReach, uv.x < 0.5F ? -1.0F : 1.0F};
    }
    [[nodiscard]] glm::vec2 cell_uv() const {
        return {0.5F + (side + at.x / kEyeReach) / 4, 0.5F + at.y / kEyeReach / 2};
    }
};

struct Layer {
    Paint paint;
    float cover;
};

Layer iris_layer(const EyeSpot& eye, const Palette& palette) {
    const glm::vec2 at = eye.at - glm::vec2(-0.13F * eye.side, -0.02F);
    const float edge = oval(at, {0, 0}, {0.8, 0.88});
    Paint paint = kInk;
    paint.add(palette.iris, inside(edge + 0.08F, kEyeBorder) * inside(at.y - 0.1F, 1.1F));
    paint.add(palette.gold, inside(oval(at, {0, -0.56}, {0.46, 0.2}), 0.2F) * inside(edge + 0.1F, kEyeBorder));
    paint.add(kInk, inside(oval(at, {0, 0.08}, {0.4, 0.48}), kEyeBorder));
    paint.add(kWhite, inside(oval(at, {-0.27, 0.36}, {0.29, 0.25}), kEyeBorder));
    paint.add(kWhite, inside(oval(at, {0.34, -0.3}, {0.13, 0.11}), kEyeBorder));
    return {paint, inside(edge, kEyeBorder)};
}

/// The height of the upper lid's edge.
float lid_height(const EyeSpot& eye, Mood mood) {
    const float outward = eye.at.x * eye.side;
    const float bow = eye.at.x * eye.at.x;
    switch (mood) {
        case kHalf: return 0.1F - 0.1F * bow;
        case kClosed: return -0.5F + 0.35F * bow;
        case kHappy: return 0.15F - 0.65F * bow;
        case kAngry: return 0.42F + 0.42F * outward;
        case kSad: return 0.45F - 0.36F * outward;
        default: return 2;
    }
}

Layer lid_layer(const EyeSpot& eye, Mood mood, const Palette& palette) {
    constexpr float kLash = 0.09F;
    const bool shut = mood == kClosed || mood == kHappy;
    const float above = eye.at.y - lid_height(eye, mood);
    const float skin = shut ? 1 : inside(-above, kEyeBorder);
    // The rim is heavy at the top and the outer corner, and fine below.
    const float rim = inside(-oval(eye.at, {-0.03F * eye.side, -0.06F}, {0.92, 0.9}), kEyeBorder) * (1 - skin);
    const float ink = glm::max(rim, inside(glm::abs(above) - kLash, kEyeBorder));
    return {Paint(kInk).add(palette.cream, skin * (1 - ink)), glm::max(skin, ink)};
}

Paint whole_eye(const EyeSpot& eye, const Layer& lid, const Palette& palette) {
    if (lid.cover >= 1) return lid.paint;
    const Layer iris = iris_layer(eye, palette);
    return Paint(kWhite).add(iris.paint, iris.cover).add(lid.paint, lid.cover);
}

/// `paint(eye, mood, texel)` sets `texel(layer)` for each layer of the image.
template <class PaintTexel>
SharedImage eye_image(std::string name, glm::ivec2 cells, glm::ivec2 size, int layers, PaintTexel paint) {
    return lazy_image(std::move(name), [=] {
        Image image(size.x, layers * size.y);
        for_each_row(size.y, size.x, [&](int y) {
            for (int x = 0; x < size.x; ++x) {
                const glm::vec2 place = (glm::vec2(x, y) + 0.5F) / glm::vec2(size) * glm::vec2(cells);
                const auto mood = static_cast<Mood>(static_cast<int>(place.y) * cells.x + static_cast<int>(place.x));
                const auto texel = [&](int layer) -> Rgba8& { return image.at(x, (layer + 1) * size.y - 1 - y); };
                paint(EyeSpot::in_cell(glm::fract(place)), mood, texel);
            }
        });
        return image;
    });
}

glm::vec3 eye_point(const EyeSpot& eye) {
    constexpr glm::vec2 kCentre{0.43, -0.04};
    constexpr glm::vec2 kRadii{0.2, 0.305};
    const float taper = 1 - 0.08F * eye.at.y;
    const glm::vec2 flat(eye.side * kCentre.x + eye.at.x * kRadii.x * taper, kCentre.y + eye.at.y * kRadii.y);
    const glm::vec3 direction(flat, std::sqrt(1 - glm::dot(flat, flat)));
    return head_point(direction) + direction * (0.002F + 0.014F * (1 - glm::dot(eye.at, eye.at)));
}

}  // namespace

Mesh eye_mesh() {
    Mesh mesh{.material = kEyeSheet};
    for (const float side : {-1.0F, 1.0F}) {
        const auto spot = [side](glm::vec2 uv) { return EyeSpot{on_circle(uv.x) * (1 - uv.y), side}; };
        Mesh eye = grid_mesh(24, 3, [&](glm::vec2 uv) { return eye_point(spot(uv)); });
        for (glm::vec2& uv : eye.uvs[0]) uv = spot(uv).cell_uv() * kMoodCell;
        append_mesh(mesh, eye);
    }
    return mesh;
}

Material eye_material(const Palette& palette) {
    constexpr glm::ivec2 kCells{kMoodColumns, kMoodRows};
    constexpr glm::ivec2 kAtlas{kSheetSide, kSheetSide};
    Material material{.name = "eyes", .seamless_with = kFaceSheet};
    for (int mood = 0; mood < kMoodCount; ++mood) {
        const glm::ivec2 cell(mood % kMoodColumns, mood / kMoodColumns);
        material.expressions.push_back({std::string(kMoodNames[mood]), glm::vec2(cell) * kMoodCell});
    }
    const auto paint_eye = [palette](EyeSpot eye, Mood mood, const auto& texel) {
        const Layer lid = lid_layer(eye, mood, palette);
        const Paint paint = whole_eye(eye, lid, palette);
        texel(0) = texel_of(paint.lit);
        texel(1) = texel_of(paint.shade, 0);
        texel(2) = texel_of(lid.paint.lit, lid.cover);
    };
    const SharedImage layers = eye_image("eyes", kCells, kAtlas, 3, paint_eye);
    const auto layer = [&](std::string name, std::size_t index) {
        return lazy_image(
            std::move(name), [layers, index] { return layer_of(layers, index); }, kLayerBytes);
    };
    material.map(MapRole::Color).image = layer("eyes color", 0);
    material.map(MapRole::Shadow).image = layer("eyes shadow", 1);
    material.map(MapRole::Lid).image = layer("eyes lid", 2);
    const auto paint_iris = [palette](EyeSpot eye, Mood /*mood*/, const auto& texel) {
        const Layer iris = iris_layer(eye, palette);
        texel(0) = texel_of(iris.paint.lit, iris.cover);
    };
    material.map(MapRole::Iris) = {.image = eye_image("eyes iris", {1, 1}, {kSheetSide, kSheetSide / 2}, 1, paint_iris),
                                   .wrap_u = MapWrap::Border,
                                   .wrap_v = MapWrap::Border,
                                   .transform = {kMoodColumns, 0, 0, kMoodRows, 0, 0}};
    return material;
}

}  // namespace pica200::mascot
