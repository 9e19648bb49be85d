#include <algorithm>

#include "pica200/assets/builtin/builtin.h"
#include "pica200/assets/builtin/mascot/layers.h"
#include "pica200/assets/builtin/surface.h"
#include "pica200/assets/load.h"
#include "pica200/assets/model_space.h"
#include "pica200/assets/pose.h"
#include "pica200/assets/selection.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/assets/texture/rows.h"

namespace pica200::mascot {
namespace {

constexpr Palette kDayPalette{.coat = {{88, 206, 196}, {52, 150, 172}, 0.15F},
                              .marking = {{44, 134, 168}, {36, 92, 140}, 0.15F},
                              .cream = {{252, 240, 214}, {232, 198, 184}, 0, 0.9F},
                              .accent = {{255, 116, 104}, {208, 74, 98}, 0.1F},
                              .blush = {{255, 164, 144}, {228, 120, 128}},
                              .gold = {{255, 204, 78}, {226, 146, 62}, 1, 1},
                              .iris = {{226, 112, 48}, {206, 96, 52}}};

constexpr Palette kDuskPalette{.coat = {{164, 140, 236}, {112, 92, 196}, 0.15F},
                               .marking = {{92, 74, 172}, {62, 48, 134}, 0.15F},
                               .cream = {{248, 232, 234}, {222, 192, 214}, 0, 0.9F},
                               .accent = {{255, 170, 72}, {216, 112, 70}, 0.1F},
                               .blush = {{255, 190, 150}, {228, 140, 132}},
                               .gold = {{150, 240, 232}, {84, 180, 212}, 1, 1},
                               .iris = {{48, 150, 206}, {44, 126, 190}}};

/// Texels round each patch that repeat its edge, against filtering.
constexpr float kPatchMargin = 2;

/// A piece with the points of its grid, between which its painter is placed.
struct Canvas {
    Piece piece;
    std::vector<glm::vec3> grid;

    [[nodiscard]] Spot spot_at(glm::ivec2 texel) const {
        const glm::vec2 inner = glm::vec2(piece.patch.size) - 2 * kPatchMargin;
        const glm::vec2 uv = glm::clamp((glm::vec2(texel) + 0.5F - kPatchMargin) / inner, 0.0F, 0.9999F);
        const glm::vec2 place = uv * glm::vec2(piece.quads);
        const glm::ivec2 cell(place);
        const glm::vec2 blend = place - glm::vec2(cell);
        const glm::vec3* below = &grid[cell.y * (piece.quads.x + 1) + cell.x];
        const glm::vec3* above = below + piece.quads.x + 1;
        // The same two triangles as the mesh, so that a painted line stays smooth on it.
        const glm::vec3 middle = blend.x > blend.y ? below[1] : above[0];
        return {uv, below[0] + (middle - below[0]) * std::max(blend.x, blend.y) +
                        (above[1] - middle) * std::min(blend.x, blend.y)};
    }
};

using Canvases = std::shared_ptr<const std::vector<Canvas>>;

/// Three sheets, one above another: colour, shadow colour, and brightness in red with height in green.
Image painted_layers(const std::vector<Canvas>& canvases, Sheet sheet, const Palette& palette) {
    Image layers(kSheetSide, 3 * kSheetSide);
    for (const Canvas& canvas : canvases) {
        if (canvas.piece.patch.sheet != sheet) continue;
        const Patch patch = canvas.piece.patch;
        for_each_row(patch.size.y, patch.size.x, [&](int y) {
            const int row = kSheetSide - 1 - patch.corner.y - y;
            for (int x = 0; x < patch.size.x; ++x) {
                const Paint paint = canvas.piece.painter(canvas.spot_at({x, y}), palette);
                const int column = patch.corner.x + x;
                layers.at(column, row) = texel_of(paint.lit);
                layers.at(column, row + kSheetSide) = texel_of(paint.shade, paint.gloss);
                layers.at(column, row + 2 * kSheetSide) =
                    texel_of(glm::vec3(paint.brightness, paint.height, 0) * 255.0F);
            }
        });
    }
    return layers;
}

Material sheet_material(const std::string& name, Sheet sheet, const Canvases& canvases, const Palette& palette) {
    constexpr float kRelief = 1.5F;
    constexpr int kSmall = kSheetSide / 2;
    const SharedImage layers = lazy_image(name, [=] { return painted_layers(*canvases, sheet, palette); });
    Material material{.name = name};
    const auto set = [&](MapRole role, std::function<Image()> make) {
        const std::string_view role_name = names_of(role)[static_cast<std::size_t>(role)];
        material.map(role) = {.image = lazy_image(name + " " + std::string(role_name), std::move(make), kLayerBytes),
                              .wrap_u = MapWrap::Clamp,
                              .wrap_v = MapWrap::Clamp};
    };
    set(MapRole::Color, [layers] { return layer_of(layers, 0); });
    set(MapRole::Shadow, [layers] { return layer_of(layers, 1); });
    set(MapRole::Normal,
        [layers] { return normals_from_heights(resized(layer_of(layers, 2), kSmall, kSmall), kRelief); });
    set(MapRole::Highlight, [layers] {
        Image image = resized(layer_of(layers, 2), kSmall, kSmall);
        for (Rgba8& texel : image.pixels) texel = {texel.r, texel.r, texel.r, 255};
        return image;
    });
    return material;
}

std::vector<Material> materials_in(const Palette& palette, const Canvases& canvases) {
    return {sheet_material("face", kFaceSheet, canvases, palette),
            sheet_material("body", kBodySheet, canvases, palette), eye_material(palette)};
}

/// Hands the piece over from joint to joint along its length.
SkinWeights chain_weights(const std::vector<Joint>& joints, float along) {
    const float place = std::clamp(along * 1.4F - 0.15F, 0.0F, 1.0F) * static_cast<float>(joints.size() - 1);
    const auto first = static_cast<std::size_t>(place);
    const float share = glm::smoothstep(0.0F, 1.0F, place - static_cast<float>(first));
    if (share == 0 || joints[first] == joints[first + 1]) return {.bones = {joints[first]}};
    if (share > 0.5F) return {{joints[first + 1], joints[first]}, {share, 1 - share}};
    return {{joints[first], joints[first + 1]}, {1 - share, share}};
}

void style_normals(u8 outline_id, Mesh& mesh) {
    mesh.colors.assign(mesh.positions.size(), {255, 255, 255, outline_id});
    for (std::size_t i = 0; i < mesh.normals.size(); ++i)
        mesh.normals[i] = styled_normal(outline_id, mesh.positions[i], mesh.normals[i]);
}

void dress_piece(const Piece& piece, Mesh& mesh) {
    const glm::vec2 inner = glm::vec2(piece.patch.size) - 2 * kPatchMargin;
    mesh.material = piece.patch.sheet;
    style_normals(piece.outline_id, mesh);
    for (glm::vec2& uv : mesh.uvs[0]) {
        mesh.skin.push_back(chain_weights(piece.joints, uv.y));
        uv = (glm::vec2(piece.patch.corner) + kPatchMargin + uv * inner) / float{kSheetSide};
    }
}

void add_to_part(Model& model, std::string_view name, const Mesh& piece) {
    auto part = std::find_if(model.parts.begin(), model.parts.end(), [&](const Part& p) { return p.name == name; });
    if (part == model.parts.end()) part = model.parts.insert(part, {.name = std::string(name)});
    if (part->meshes.empty() || part->meshes.back().material != piece.material)
        part->meshes.push_back({.material = piece.material});
    append_mesh(part->meshes.back(), piece);
}

/// Moves the vertices into model space and binds them to the skeleton there.
void bind_in_model_space(Model& model) {
    const auto bind = [&](const glm::dmat4& to_modelled) {
        std::vector<Bone> bones;
        for (u32 joint = 0; joint < kJointCount; ++joint) {
            glm::dmat4 to_joint(1);
            to_joint[3] = glm::dvec4(-joint_position(static_cast<Joint>(joint)), 1);
            bones.push_back({joint, to_joint * to_modelled});
        }
        for (Part& part : model.parts)
            for (Mesh& mesh : part.meshes) mesh.bones = bones;
    };
    bind(glm::dmat4(1));
    const Bounds bounds = bounds_of(model);
    fit_to_model_space(model, bounds.low, bounds.high);
    bind(glm::inverse(model.nodes[0].local));
    const glm::mat4 fit(model.nodes[0].local);
    for (Part& part : model.parts)
        for (Mesh& mesh : part.meshes)
            for (glm::vec3& position : mesh.positions) position = fit * glm::vec4(position, 1);
}

Model assembled_mascot() {
    Model model{.name = std::string(kMascotName), .nodes = skeleton(), .clips = {idle_clip()}};
    const auto canvases = std::make_shared<std::vector<Canvas>>();
    for (const Piece& piece : body_pieces()) {
        Mesh mesh = grid_mesh(piece.quads.x, piece.quads.y, piece.shape);
        const auto painted = [&](const Canvas& canvas) { return canvas.piece.painter == piece.painter; };
        if (std::none_of(canvases->begin(), canvases->end(), painted)) canvases->push_back({piece, mesh.positions});
        dress_piece(piece, mesh);
        add_to_part(model, piece.part, mesh);
    }
    Mesh eyes = eye_mesh();
    style_normals(kHeadId, eyes);
    eyes.skin.assign(eyes.positions.size(), {.bones = {kHead}});
    add_to_part(model, "eyes", eyes);
    bind_in_model_space(model);

    const u32 blossom = find_part(model, "blossom");
    model.parts[blossom].hidden = true;
    model.materials = materials_in(kDayPalette, canvases);
    model.variants = {{.name = "dusk", .materials = materials_in(kDuskPalette, canvases)},
                      {.name = "bloom", .shown_parts = {blossom}, .hidden_parts = {find_part(model, "horns")}}};
    return model;
}

}  // namespace
}  // namespace pica200::mascot

namespace pica200 {

Model make_mascot() { return mascot::assembled_mascot(); }

}  // namespace pica200
