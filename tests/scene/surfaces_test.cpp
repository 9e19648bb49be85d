// Reflections, flame, gas and eyes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "easel.h"
#include "pica200/base/exact_math.h"

namespace pica200::test {
namespace {

bool inside_sphere(int x, int y) { return sphere_normal(x, y, 0.9).has_value(); }

/// An unlit preset that shows one map with these coordinates.
std::string showing(std::string_view coordinates, std::string_view file) {
    return fmt::format(R"("preset": {{"extends": "unlit", "passes": {{"surface": {{"textures":
        {{"texture0": {{"coordinates": "{}"}}}}}}}}}}, "set": {{"color": "#ffffff", "color_map": "{}"}})",
                       coordinates, file);
}

TEST_CASE("A sphere map is read at normal / 2 + 1 / 2, so turning a sphere changes nothing", "[scene][techniques]") {
    Easel easel;
    easel.paint("ramp.png", 64, 64, [](double u, double v) {
        return Rgba8{static_cast<u8>(255 * u), static_cast<u8>(255 * v), 0, 255};
    });
    const std::string sphere_map = showing("sphere", "ramp.png");
    const Image front = easel.draw({sphere_map}).color;
    CHECK(worst_difference(front, easel.draw({sphere_map, R"("rotation": 133)"}).color, inside_sphere) <= 2);
    CHECK(front.at(112, 80).r == Approx(191).margin(2));
    CHECK(front.at(80, 112).g == Approx(63).margin(2));
}

TEST_CASE("Front coordinates are centred on the top square of a tall model", "[scene]") {
    Easel easel;
    easel.paint("ramp.png", 64, 64, [](double /*u*/, double v) { return Rgba8{0, static_cast<u8>(255 * v), 0, 255}; });
    easel.folder().write("door.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nf 1 2 3 4\n");
    const std::string from_front = showing("front", "ramp.png");
    CHECK(easel.draw({from_front, R"("model": "quad.obj")"}).color.at(80, 80).g == Approx(127).margin(3));
    CHECK(easel.draw({from_front, R"("model": "door.obj")"}).color.at(80, 48).g == Approx(127).margin(3));
}

TEST_CASE("A mirrored sphere's centre shows the cube face behind the camera", "[scene][techniques]") {
    const std::array<Rgba8, 6> faces{{{255, 0, 0, 255},
                                      {0, 255, 255, 255},
                                      {0, 255, 0, 255},
                                      {255, 0, 255, 255},
                                      {0, 0, 255, 255},
                                      {255, 255, 0, 255}}};
    const std::array<glm::ivec2, 6> cameras{{{90, 0}, {-90, 0}, {0, 89}, {0, -89}, {0, 0}, {180, 0}}};
    Easel easel;
    easel.paint("cube.png", 48, 8, [&](double u, double /*v*/) { return faces[static_cast<std::size_t>(6 * u)]; });
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const std::string camera =
            fmt::format(R"("camera": {{"yaw": {}, "pitch": {}}})", cameras[face].x, cameras[face].y);
        CHECK(easel.draw({showing("reflection", "cube.png"), camera}).color.at(80, 80) == faces[face]);
    }
}

TEST_CASE("A projected marker lands where the projector's ray meets a slanted quad", "[scene][techniques]") {
    Easel easel;
    easel.folder().write("slant.obj", "v -0.5 0 0.4\nv 0.5 0 -0.4\nv 0.5 1 -0.4\nv -0.5 1 0.4\nf 1 2 3 4\n");
    easel.paint("marker.png", 256, 256,
                [](double u, double v) { return std::hypot(u - 0.6875, v - 0.625) < 0.02 ? kWhite : kBlack; });
    const Drawn drawn = easel.draw({showing("projection", "marker.png"), light_from(0, 0), R"("model": "slant.obj")"});

    // The projector has a 24-degree beam, of which the quad's bounding sphere fills 88%.
    const double tangent = std::tan(exact::radians(12));
    const double distance = std::sqrt(0.66) / std::sin(std::atan(0.88 * tangent));
    const glm::dvec2 slope = tangent * glm::dvec2(0.375, 0.25);
    const glm::dvec2 expected = slope * distance / (1 - 0.8 * slope.x);
    CHECK(glm::distance(centroid([&](int x, int y) { return drawn.color.at(x, y).g > 127; }),
                        expected * kPixelsInUnit) < 1);
}

TEST_CASE("Moving the light moves a metal's glints and leaves its streaks", "[scene][techniques]") {
    Easel easel;
    const auto metal = [&](std::string_view set, double yaw) {
        return easel.draw({R"("preset": "metal", "set": {"color": "#000000", "bare": 0})", set, light_from(yaw, 0)})
            .color;
    };
    constexpr std::string_view kStreaks = R"("set": {"glint": "#000000"})";
    CHECK(metal(kStreaks, -60) == metal(kStreaks, 60));
    CHECK(worst_difference(metal(kStreaks, 0), metal(R"("set": {"glint": "#000000", "sheen": "#000000"})", 0)) > 40);
    for (const double yaw : {-60, 60}) {
        const Image glints = metal(R"("set": {"sheen": "#000000"})", yaw);
        CHECK(centroid([&](int x, int y) { return glints.at(x, y).g > 20; }).x * yaw > 25 * 60);
    }
}

TEST_CASE("A flame has two colours under any light, and changes shape with time", "[scene][techniques]") {
    Easel easel;
    for (const double yaw : {-40, 10, 170}) {
        std::vector<int> counts;
        const Drawn drawn = easel.draw({R"("preset": "flame")", light_from(yaw, 20)});
        for (const auto& [color, count] : drawn.histogram()) counts.push_back(count);
        std::ranges::sort(counts, std::greater());
        const int covered = count_pixels([&](int x, int y) { return drawn.covers(x, y); });
        REQUIRE(counts.size() >= 2);
        CHECK(counts.size() <= 2 + 16);  // the ramp between them
        CHECK(counts[1] > covered / 8);
        CHECK(counts[0] + counts[1] > covered * 8 / 10);
    }
    const Drawn early = easel.draw({R"("preset": "flame")"});
    const Drawn late = easel.draw({R"("preset": "flame", "time": 0.3)"});
    CHECK(count_pixels([&](int x, int y) { return early.covers(x, y) != late.covers(x, y); }) > 100);
}

TEST_CASE("Gas is two triangles an emitter, and fills only the pixels that hold its ID", "[scene][techniques]") {
    Easel easel;
    const auto without = [](std::string_view pass) {
        return fmt::format(R"("preset": {{"extends": "gas", "passes": {{"{}": {{"enabled": false}}}}}})", pass);
    };
    constexpr std::string_view kCube = R"("model": "cube", "camera": {"zoom": 0.6})";
    CHECK(easel.draw({R"("preset": "gas")", kCube}).counters.triangles -
              easel.draw({without("puffs"), kCube}).counters.triangles ==
          2 * 8);

    constexpr std::string_view kId = R"("set": {"gas_id": 9}, "camera": {"zoom": 0.8})";
    const Drawn cloud = easel.draw({R"("preset": "gas")", kId});
    const Drawn unfilled = easel.draw({without("gas_fill"), kId});
    const auto is_gas = [&](int x, int y) { return cloud.id(x, y) % 128 == 9; };
    CHECK(count_pixels(is_gas) > 500);
    CHECK(count_pixels(
              [&](int x, int y) { return is_gas(x, y) != (cloud.color.at(x, y) != unfilled.color.at(x, y)); }) == 0);

    const Drawn dense = easel.draw({R"("preset": "gas", "set": {"puff_spacing": 0.03})", kId});
    CHECK(worst_difference(cloud.color, dense.color,
                           [&](int x, int y) { return is_gas(x, y) && dense.id(x, y) == cloud.id(x, y); }) == 0);
}

TEST_CASE("The iris moves in proportion to the gaze, and never over the lid", "[scene][techniques]") {
    Easel easel;
    easel.paint("lid.png", 64, 64, [](double /*u*/, double v) {
        return Rgba8{0, 200, 0, static_cast<u8>(v > 0.75 ? 255 : 0)};
    });
    easel.paint("iris.png", 64, 64, [](double u, double v) {
        return Rgba8{0, 0, 0, static_cast<u8>(std::hypot(u - 0.5, v - 0.5) < 0.1 ? 255 : 0)};
    });
    const auto look = [&](double x, double y) {
        return easel.draw({kPlainCreature, fmt::format(R"("model": "quad.obj", "set": {{"lid_map": "lid.png",
                                                       "iris_map": "iris.png", "gaze": [{}, {}]}})",
                                                       x, y)});
    };
    for (const glm::dvec2 gaze : {glm::dvec2(0, 0), glm::dvec2(0.1, 0.05), glm::dvec2(-0.3, -0.2)}) {
        const Drawn eye = look(gaze.x, gaze.y);
        const glm::dvec2 iris = centroid([&](int x, int y) { return eye.covers(x, y) && eye.color.at(x, y).g < 64; });
        CHECK(glm::distance(iris, gaze * kPixelsInUnit) < 0.5);
    }
    CHECK(worst_difference(look(0, 0).color, look(0, 0.35).color, [](int /*x*/, int y) { return y < 46; }) == 0);
}

constexpr std::string_view kMascotFace = R"("model": "mascot", "camera": null)";

TEST_CASE("An expression changes only the eyes, and a timeline never mixes two", "[scene][techniques]") {
    Easel easel;
    constexpr std::string_view kEyeId = R"("materials": {"eyes": {"set": {"id": 77}}})";
    const auto wearing = [&](std::string_view name) {
        return easel.draw({kMascotFace, kEyeId, fmt::format(R"("set": {{"expression": "{}"}})", name)});
    };
    const Drawn open = wearing("open");
    const Drawn closed = wearing("closed");
    CHECK(open.color != closed.color);
    CHECK(worst_difference(open.color, closed.color, [&](int x, int y) { return open.id(x, y) != 77; }) == 0);
    constexpr std::string_view kBlink = R"("timeline": {"set/expression": [[0, "open"], [1, "closed"]]})";
    CHECK(easel.draw({kMascotFace, kEyeId, kBlink, R"("time": 0.7)"}).color == open.color);
    CHECK(easel.draw({kMascotFace, kEyeId, kBlink, R"("time": 1)"}).color == closed.color);
}

TEST_CASE("A colour variant leaves depth and stencil as they were", "[scene][techniques]") {
    Easel easel;
    const Drawn day = easel.draw({kMascotFace});
    const Drawn dusk = easel.draw({kMascotFace, R"("variant": "dusk")"});
    CHECK(day.color != dusk.color);
    CHECK(day.depth == dusk.depth);
    CHECK(day.stencil == dusk.stencil);
    CHECK(day.depth != easel.draw({kMascotFace, R"("variant": "bloom")"}).depth);
}

TEST_CASE("The low tier shades half the vertices and covers the same pixels", "[scene][techniques]") {
    Easel easel;
    constexpr std::string_view kFive =
        R"("preset": "crowd", "outline": null, "camera": null, "model": "knot", "models": {
        "a": {"position": [-2, 0, 0]}, "b": {"position": [-1, 0, 0]}, "c": {}, "d": {"position": [1, 0, 0]},
        "e": {"position": [2, 0, 0]}})";
    const Drawn full = easel.draw({kFive, R"("set": {"tier": "full"})"});
    const Drawn low = easel.draw({kFive, R"("set": {"tier": "low"})"});
    CHECK(2.0 * static_cast<double>(low.counters.vertices) == Approx(full.counters.vertices).epsilon(0.001));
    CHECK(low.depth == full.depth);
    const auto units = [&](std::string_view tier) {
        const auto shot = easel.scene({kFive, tier}).at(0);
        const std::vector<Pass>& passes = *shot->instances[0].looks[0].passes;
        const auto& bound = std::ranges::find(passes, "surface", &Pass::name)->copies[0].textures.units;
        return std::ranges::count_if(bound, [](const auto& unit) { return unit.has_value(); });
    };
    CHECK(units(R"("set": {"tier": "low", "normal_map": "black.png"})") == 1);
    CHECK(units(R"("set": {"tier": "reduced", "normal_map": "black.png"})") == 2);
    CHECK(units(R"("set": {"tier": "full", "normal_map": "black.png"})") == 3);
}

}  // namespace
}  // namespace pica200::test
