#include <utility>

#include "pica200/assets/builtin/builtin.h"
#include "pica200/assets/builtin/surface.h"
#include "pica200/assets/model_space.h"
#include "pica200/assets/pose.h"

namespace pica200 {
namespace {

Model swatch_model(const std::string& name, Rgba8 color, Mesh mesh) {
    Bounds box;
    for (const glm::vec3 position : mesh.positions) box.add(position);
    Model model{.name = name, .nodes = {{.name = "root"}}, .materials = {{.name = name, .color = color}}};
    fit_to_model_space(model, box.low, box.high);
    const glm::mat4 fit(std::exchange(model.nodes[0].local, glm::dmat4(1)));
    for (glm::vec3& position : mesh.positions) position = fit * glm::vec4(position, 1);
    mesh.bones = {Bone{}};
    model.parts.push_back({.name = name, .meshes = {std::move(mesh)}});
    return model;
}

glm::vec3 knot_centre(float along) {
    const glm::vec2 once = on_circle(along);
    const glm::vec2 twice = on_circle(2 * along);
    return {once.y + 2 * twice.y, 2 * twice.x - once.x, on_circle(3 * along).y};
}

}  // namespace

Model make_sphere() {
    Mesh mesh = grid_mesh(96, 48, [](glm::vec2 uv) {
        const glm::vec2 round = on_circle(uv.x);
        const glm::vec2 up = on_circle(uv.y / 2);
        return glm::vec3(-round.y * up.y, -up.x, -round.x * up.y);
    });
    mesh.normals = mesh.positions;
    return swatch_model("sphere", {238, 126, 92, 255}, std::move(mesh));
}

Model make_cube() {
    constexpr glm::vec3 kX{1, 0, 0};
    constexpr glm::vec3 kY{0, 1, 0};
    constexpr glm::vec3 kZ{0, 0, 1};
    const std::array<std::array<glm::vec3, 2>, 6> faces{
        {{kX, kY}, {-kZ, kY}, {-kX, kY}, {kZ, kY}, {kX, -kZ}, {kX, kZ}}};
    Mesh mesh;
    for (const auto& face : faces) {
        append_mesh(mesh, grid_mesh(1, 1, [&](glm::vec2 uv) {
                        return glm::cross(face[0], face[1]) + face[0] * (2 * uv.x - 1) + face[1] * (2 * uv.y - 1);
                    }));
    }
    return swatch_model("cube", {104, 164, 232, 255}, std::move(mesh));
}

Model make_knot() {
    constexpr float kTubeRadius = 0.56F;
    constexpr float kStep = 1.0F / 1024;
    constexpr int kSides = 20;
    constexpr int kRings = 168;
    std::vector<glm::mat3> rings;  // centre, then two axes across the tube
    for (int ring = 0; ring < kRings; ++ring) {
        const float along = static_cast<float>(ring) / kRings;
        const glm::vec3 forward = glm::normalize(knot_centre(along + kStep) - knot_centre(along - kStep));
        const glm::vec3 side = glm::normalize(glm::cross(forward, glm::vec3(0, 0, 1)));
        rings.emplace_back(knot_centre(along), side, glm::cross(forward, side));
    }
    return swatch_model("knot", {250, 190, 76, 255}, grid_mesh(kSides, kRings, [&](glm::vec2 uv) {
                            const glm::mat3& ring = rings[static_cast<int>(uv.y * kRings + 0.5F) % kRings];
                            return ring * glm::vec3(1, on_circle(uv.x) * kTubeRadius);
                        }));
}

}  // namespace pica200
