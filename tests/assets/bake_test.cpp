#include <tbb/task_arena.h>

#include <cmath>
#include <numbers>
#include <random>

#include "model_files.h"
#include "pica200/assets/bake/coarsening.h"
#include "pica200/assets/bake/diffusion.h"
#include "pica200/assets/bake/light_table.h"
#include "pica200/assets/bake/normals.h"
#include "pica200/assets/builtin/surface.h"
#include "pica200/assets/export/glb_writer.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/texture/maps.h"

namespace pica200::test {
namespace {

constexpr glm::vec3 kBallCentre{0, 0.5, 0};

glm::vec3 ball_direction(glm::vec2 uv) {
    const glm::vec2 round = on_circle(uv.x);
    const glm::vec2 up = on_circle(uv.y / 2);
    return {-round.y * up.y, -up.x, -round.x * up.y};
}

/// With ripples of this height.
Model ball(int columns, float ripple) {
    Mesh mesh = grid_mesh(columns, columns / 2, [&](glm::vec2 uv) {
        const glm::vec3 out = ball_direction(uv);
        return kBallCentre +
               out * (0.5F + ripple * std::sin(25 * out.x) * std::sin(23 * out.y + 1) * std::cos(21 * out.z));
    });
    mesh.bones = {Bone{}};
    return {.nodes = {Node{}}, .parts = {{.name = "ball", .meshes = {mesh}}}, .materials = {Material{}}};
}

double degrees_between(glm::vec3 a, glm::vec3 b) {
    return glm::degrees(std::acos(std::min(glm::dot(glm::normalize(a), glm::normalize(b)), 1.0F)));
}

double worst_lean(const Mesh& mesh) {
    double worst = 0;
    for (std::size_t i = 0; i < mesh.normals.size(); ++i)
        worst = std::max(worst, degrees_between(mesh.normals[i], mesh.positions[i] - kBallCentre));
    return worst;
}

TEST_CASE("A bumpy ball gets a ball's normals, and keeps its shape", "[assets][bake]") {
    Model model = ball(96, 0.01F);
    const std::vector<glm::vec3> shape = corners(model);
    CHECK(worst_lean(first_mesh(model)) > 20);
    bake_vertex_normals(model, smoothed_proxies(model, {true}, 0.1F));
    CHECK(worst_lean(first_mesh(model)) < 2);
    CHECK((corners(model) == shape));
}

/// The unit square.
ProxySurface flat_sheet(int cells) {
    ProxySurface sheet;
    sheet.add(grid_mesh(cells, cells, [](glm::vec2 uv) { return glm::vec3(uv, 0); }));
    return sheet;
}

TEST_CASE("Diffusion flattens a wave as three implicit steps of the heat equation do", "[assets][bake]") {
    constexpr double kRadius = 0.1;
    const double frequency = std::numbers::pi * GENERATE(1, 3, 6);
    const ProxySurface sheet = flat_sheet(80);  // enough for several tasks
    const auto wave = [&](glm::vec3 at) {
        return glm::dvec3(std::cos(frequency * at.x), std::cos(frequency * at.y), 1);
    };
    std::vector<glm::vec3> values(sheet.positions.size());
    std::ranges::transform(sheet.positions, values.begin(), wave);
    Diffusion(sheet).spread(values, kRadius);
    const double left = std::pow(1 + frequency * frequency * kRadius * kRadius / 12, -3);
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        worst =
            std::max(worst, glm::distance(glm::dvec3(values[i]), wave(sheet.positions[i]) * glm::dvec3(left, left, 1)));
    CHECK(worst < 0.01);  // the grid is least true at its corners
}

TEST_CASE("A proxy keeps the rim of an opening, and is the same on any number of threads", "[assets][bake]") {
    const Part tent{.meshes = {grid_mesh(
                        40, 40, [](glm::vec2 uv) { return glm::vec3(uv, uv.x * (1 - uv.x) * uv.y * (1 - uv.y)); })}};
    const ProxySurface proxy = smoothed_proxy(tent, 0.2F);
    const auto on_rim = [](glm::vec3 at) { return std::min({at.x, at.y, 1 - at.x, 1 - at.y}) < 1e-4F; };
    CHECK(proxy.triangles.size() == 4 * 2 * 40 * 40);
    CHECK(proxy.positions.size() == 81 * 81);
    CHECK(std::ranges::count_if(proxy.positions, on_rim) == 4 * 80);
    const ProxySurface alone = tbb::task_arena(1).execute([&] { return smoothed_proxy(tent, 0.2F); });
    CHECK((alone.positions == proxy.positions && alone.normals == proxy.normals));
}

TEST_CASE("Coarsening loses only short edges, and keeps the rim and the area", "[assets][bake]") {
    ProxySurface sheet = flat_sheet(60);
    std::vector<u32> rim;
    for (u32 i = 0; i < sheet.positions.size(); ++i)
        if (glm::fract(sheet.positions[i].x) == 0 || glm::fract(sheet.positions[i].y) == 0) rim.push_back(i);
    coarsen(sheet, rim, 0.9F / 60, 0);
    CHECK(sheet.triangles.size() == 2 * 60 * 60);
    coarsen(sheet, rim, 0.2F, 2000);
    CHECK(sheet.triangles.size() <= 2000);
    CHECK(sheet.triangles.size() > 1000);  // a round halves them at most
    double twice_area = 0;
    for (const Triangle& triangle : sheet.triangles) twice_area += area_normal(sheet.positions, triangle).z;
    CHECK(twice_area == Approx(2));
}

TEST_CASE("Coarsening joins an edge at its middle", "[assets][bake]") {
    ProxySurface surface{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 9, 0}, {9, 9, 0}},
                         .triangles = {{0, 1, 2}, {1, 3, 2}}};
    coarsen(surface, {}, 2, GENERATE(0, 1));  // it ends too when no short edge is left
    REQUIRE(surface.triangles.size() == 1);
    CHECK(surface.positions[surface.triangles[0][0]] == glm::vec3(0.5, 0, 0));
}

TEST_CASE("A very fine sheet keeps its rim, and all its triangles if the radius is as fine", "[assets][bake]") {
    const Part sheet{.meshes = {grid_mesh(257, 256, [](glm::vec2 uv) { return glm::vec3(uv, 0); })}};
    CHECK(smoothed_proxy(sheet, 0.001F).triangles.size() == 2 * 257 * 256);
    // Euler's formula for a disc, which fails if there are spare vertices or fewer on the rim.
    const ProxySurface coarse = smoothed_proxy(sheet, 0.04F);
    CHECK(coarse.triangles.size() < 131072);
    CHECK(2 * coarse.positions.size() == coarse.triangles.size() + std::size_t{2} * (257 + 256) + 2);
}

TEST_CASE("A very fine bumpy ball gets a ball's normals from a smaller proxy", "[assets][bake]") {
    Model model = ball(384, 0.01F);
    const ProxySurface proxy = smoothed_proxy(model.parts[0], 0.1F);
    CHECK(proxy.triangles.size() <= 131072);
    bake_vertex_normals(model, {std::make_shared<Proxy>(proxy)});
    CHECK(worst_lean(first_mesh(model)) < 2);
}

TEST_CASE("The tree finds the nearest point of a proxy", "[assets][bake]") {
    ProxySurface surface;
    surface.add(first_mesh(load_model("sphere")));
    const Proxy proxy(surface);
    std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    const auto number = [&] { return static_cast<float>(random() % 1000) / 1000; };
    for (int i = 0; i < 200; ++i) {
        const glm::vec3 out = ball_direction({number(), number()});
        CHECK(degrees_between(proxy.normal_near(kBallCentre + out * (0.45F + number() / 10), out), out) < 0.5);
    }
}

TEST_CASE("Each side of a thin plate keeps its own normal", "[assets][bake]") {
    Model model = ball(32, 0);
    Mesh& mesh = model.parts[0].meshes[0];
    for (glm::vec3& position : mesh.positions) position.z *= 0.01F;
    bake_vertex_normals(model, smoothed_proxies(model, {true}, 0.1F));
    for (std::size_t i = 0; i < mesh.normals.size(); ++i)
        if (std::abs(mesh.positions[i].z) > 0.003F) CHECK(mesh.normals[i].z * mesh.positions[i].z > 0.0027F);
}

TEST_CASE("An object-space map holds the ball's direction at each texel", "[assets][bake]") {
    const Model model = ball(96, 0.01F);
    const BakedNormalMap baked =
        bake_normal_map(model, smoothed_proxies(model, {true}, 0.1F), {.side = 32, .space = NormalSpace::Object});
    double worst = 0;
    for (int y = 0; y < 32; ++y)
        for (int x = 0; x < 32; ++x)
            worst = std::max(worst, degrees_between(decode_normal(baked.image.at(x, y)),
                                                    ball_direction(glm::vec2(x + 0.5, 31.5 - y) / 32.0F)));
    CHECK(worst < 2.5);
    CHECK(baked.misfit == 0);
}

TEST_CASE("The user's proxy tilts a tangent-space map, on mirrored islands too", "[assets][bake]") {
    const ScratchFolder folder;
    const auto quad = [&](const std::string& uvs) {
        return load_model(
            folder.write("a.obj", "v 10 0 0\nv 12 0 0\nv 12 2 0\nv 10 2 0\n" + uvs + "f 1/1 2/2 3/3 4/4\n").string());
    };
    const auto proxy = [&](const std::string& corners) {
        return load_model(folder.write("b.obj", corners + "vn 0.36 0.48 0.8\nf 1//1 2//1 3//1\n").string());
    };
    const Model near = proxy("v 9 -1 0\nv 16 -1 0\nv 9 6 0\n");
    const auto baked = [&](const Model& model) {
        return bake_normal_map(model, given_proxies(model, {true}, near), {.side = 8}).image;
    };
    // The island fills a quarter of the map, and padding the rest.
    const Model plain = quad("vt 0 0\nvt 0.5 0\nvt 0.5 0.5\nvt 0 0.5\n");
    CHECK((baked(plain) == Image(8, 8, {173, 189, 230, 255})));
    CHECK((baked(quad("vt 1 0\nvt 0 0\nvt 0 1\nvt 1 1\n")) == Image(8, 8, {82, 189, 230, 255})));
    CHECK_THAT(error_from([&] { given_proxies(plain, {true}, proxy("v 0 0 0\nv 2 0 0\nv 0 2 0\n")); }),
               has_text("does not lie on"));
}

TEST_CASE("UVs that cannot hold a map are refused", "[assets][bake]") {
    Model model = load_model("cube");  // each face has the whole map
    const auto refusal = [&] {
        return error_from([&] { bake_normal_map(model, {nullptr}, {.side = 8, .space = NormalSpace::Object}); });
    };
    CHECK_THAT(refusal(), has_text("wrong on 83% of its surface") && has_text("vertex normals"));
    model.parts[0].meshes[0].uvs[0].clear();
    CHECK_THAT(refusal(), has_text("no UV set 0"));
}

TEST_CASE("A light table has its borders where they were asked for", "[assets][bake]") {
    const Image soft = light_table_strip({.edge = 0.5, .softness = 0.25});
    CHECK(std::vector<int>{soft.at(176, 0).g, soft.at(184, 0).g, soft.at(208, 0).g} == std::vector{0, 64, 255});
    const Image banded = light_table_strip({.edge = 0.25, .softness = 0, .bands = 3});
    CHECK(std::vector<int>{banded.at(159, 0).g, banded.at(160, 0).g, banded.at(191, 0).g, banded.at(192, 0).g} ==
          std::vector{0, 128, 128, 255});
}

Model through_glb(const Model& model) {
    const ScratchFolder folder;
    return load_model(folder.write("a.glb", encode_glb(model)).string());
}

TEST_CASE("A skinned model comes back from a GLB file as it went in", "[assets][export]") {
    Model model = load_model("mascot");
    for (Part& part : model.parts) part.hidden = false;
    const Model copy = through_glb(model);
    CHECK(names_in(copy.parts) == names_in(model.parts));
    CHECK(copy.file_size == Approx(model.file_size).epsilon(1e-4));
    CHECK((Near{corners(copy, &copy.clips.at(0), 1.3)} == Near{corners(model, &model.clips.at(0), 1.3)}));
    CHECK(first_mesh(copy).colors.at(0) == first_mesh(model).colors.at(0));
    CHECK((copy.materials.at(0).map(MapRole::Color).image->pixels() ==
           model.materials[0].map(MapRole::Color).image->pixels()));
}

TEST_CASE("So does a mirrored, morphed one with a moved texture", "[assets][export]") {
    GltfDraft file;
    file.attribute("TEXCOORD_0", 2, {0, 0, 1, 0, 0, 1}).patch(R"({"nodes": [{"mesh": 0, "scale": [-2, 3, 1]}]})");
    file.patch_primitive(R"({"targets": [{"POSITION": )" + file.floats(3, {1, 0, 2, 0, 0, 0, 0, 0, 0}) + "}]}");
    Model model = file.material(R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [0.3, 0.02, 1, 1],
        "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [0.1, 0.2], "rotation": 0.5, "scale": [2, 3]}}}}})")
                      .load();
    model.clips = {{.name = "jump", .duration = 1, .morphs = {{0, {{0, 1, 1}, {{0}, {0.5}, {1}}}}}}};
    const Model copy = through_glb(model);
    for (const double time : {0.5, 1.0})
        CHECK(Near{corners(copy, &copy.clips.at(0), time)} == Near{corners(model, model.clips.data(), time)});
    CHECK(copy.materials.at(0).color == model.materials[0].color);
    CHECK(copy.materials[0].alpha_mode == AlphaMode::Cutout);
    const auto columns = [](const Model& from) {
        const glm::mat3 transform(from.materials[0].map(MapRole::Color).transform);
        return Near{{transform[0], transform[1], transform[2]}};
    };
    CHECK(columns(copy) == columns(model));
}

}  // namespace
}  // namespace pica200::test
