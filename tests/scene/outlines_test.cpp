#include <fmt/core.h>

#include <cmath>

#include "easel.h"

namespace pica200::test {
namespace {

constexpr Rgba8 kRedInk{255, 0, 0, 255};
constexpr std::string_view kWhiteUnlit = R"("preset": "unlit", "set": {"color": "#ffffff"})";

std::string outlined(std::string_view outline, std::string_view set = R"("opacity": 1)") {
    return fmt::format(R"("outline": "{}", "set": {{"ink": "#ff0000", {}}})", outline, set);
}

TEST_CASE("A hull's ring is as wide as asked at any distance, and leaves the inside alone", "[scene][techniques]") {
    Easel easel;
    for (const double distance : {3.5, 8.0}) {
        const std::string camera = fmt::format(R"("camera": {{"fov": 24, "distance": {}}})", distance);
        const Drawn bare = easel.draw({kWhiteUnlit, camera});
        const Drawn inked = easel.draw({kWhiteUnlit, camera, outlined("hull", R"("ink_width": 4)")});
        const auto radius = [](const Drawn& drawn) {
            return std::sqrt(count_pixels([&](int x, int y) { return drawn.covers(x, y); }) / 3.14159);
        };
        CHECK(radius(inked) - radius(bare) == Approx(4).margin(0.25));
        CHECK(worst_difference(bare.color, inked.color, [&](int x, int y) { return bare.covers(x, y); }) == 0);
    }
}

TEST_CASE("A jittered outline is the union of eight shifted silhouettes", "[scene][techniques]") {
    Easel easel;
    const auto cube = [](double x, double y) {
        return fmt::format(R"("model": "cube", "camera": {{"yaw": 30, "pitch": 20, "zoom": 0.6, "pan": [{:f}, {:f}]}})",
                           x / kEaselSide, y / kEaselSide);
    };
    std::vector<Drawn> shifted;
    for (int step = 0; step < 8; ++step) {
        const glm::dvec3 way = direction_of(45 * step, 0);
        shifted.push_back(easel.draw({kWhiteUnlit, cube(4 * way.x, 4 * way.z)}));
    }
    const Drawn inked = easel.draw({kWhiteUnlit, cube(0, 0), outlined("jitter", R"("ink_width": 4)")});
    const auto in_union = [&](int x, int y) {
        return std::ranges::any_of(shifted, [&](const Drawn& drawn) { return drawn.covers(x, y); });
    };
    CHECK(count_pixels([&](int x, int y) { return inked.color.at(x, y) == kRedInk; }) > 1000);
    CHECK(count_pixels([&](int x, int y) { return in_union(x, y) != inked.covers(x, y); }) == 0);
}

TEST_CASE("A jittered outline leaves a sheet alone that is seen almost edge-on", "[scene][techniques]") {
    Easel easel;
    constexpr std::string_view kSheet = R"("model": "quad.obj", "camera": {"yaw": 86})";
    const Drawn bare = easel.draw({kWhiteUnlit, kSheet});
    const Drawn inked = easel.draw({kWhiteUnlit, kSheet, outlined("jitter", R"("ink_width": 1)")});
    CHECK(count_pixels([&](int x, int y) { return bare.covers(x, y); }) > 500);
    CHECK(count_pixels([&](int x, int y) { return inked.color.at(x, y) == kRedInk; }) > 100);
    CHECK(worst_difference(bare.color, inked.color, [&](int x, int y) { return bare.covers(x, y); }) == 0);
}

TEST_CASE("The edge buffer holds a quarter of the larger Sobel gradient", "[scene][techniques]") {
    Easel easel;
    const auto buffer = [&](std::string_view name) {
        return easel
            .draw({fmt::format(R"("model": "knot", "outline": null, "preset": {{"extends": "cel-sobel", "passes": {{
                "sobel_ink": {{"geometry": "screen", "textures": {{"texture0": {{"buffer": "{}"}}}}, "alpha_test": false, "blend": false,
                               "stages": [{{"rgb": "texture0", "alpha": "texture0.a"}}]}}}}}})",
                               name)})
            .color;
    };
    const Image normals = buffer("normals");
    const Image edges = buffer("edges");
    double worst = 0;
    double strongest = 0;
    for (int i = 0; i < 4 * 158 * 158; ++i) {
        const auto channel = static_cast<std::size_t>(i % 4);
        const int x = 1 + i / 4 % 158;
        const int y = 1 + i / 4 / 158;
        const auto at = [&](int dx, int dy) { return normals.at(x + dx, y + dy)[channel]; };
        const int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
        const int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
        const double sobel = std::max(std::abs(across), std::abs(down)) / 4.0;
        worst = std::max(worst, std::abs(edges.at(x, y)[channel] - sobel));
        strongest = std::max(strongest, sobel);
    }
    CHECK(strongest > 200);
    CHECK(worst <= 2);
}

constexpr std::string_view kAlphaPlates = R"(ply
format ascii 1.0
element vertex 8
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
property uchar alpha
element face 2
property list uchar int vertex_indices
end_header
-0.5 0 0 255 255 255 100
0 0 0 255 255 255 100
0 1 0 255 255 255 100
-0.5 1 0 255 255 255 100
0 0 0 255 255 255 132
0.5 0 0 255 255 255 132
0.5 1 0 255 255 255 132
0 1 0 255 255 255 132
4 0 1 2 3
4 4 5 6 7
)";

TEST_CASE("Each of the three edge detectors inks one pixel of its own edge and none of the others'",
          "[scene][techniques]") {
    Easel easel;
    easel.folder().write("alpha.ply", kAlphaPlates);
    easel.folder().write("ids.mtl", "newmtl left\nKd 1 1 1\nnewmtl right\nKd 1 1 0\n");
    easel.folder().write("ids.obj",
                         "mtllib ids.mtl\no plates\nv -0.5 0 0\nv 0 0 0\nv 0.5 0 0\nv -0.5 1 0\nv 0 1 0\nv 0.5 1 0\n"
                         "usemtl left\nf 1 2 5 4\nusemtl right\nf 2 3 6 5\n");
    const std::array<std::string_view, 3> scenes{R"("model": "cube", "camera": {"yaw": 45, "zoom": 0.8})",
                                                 R"("model": "alpha.ply")", R"("model": "ids.obj")"};
    const auto line_widths = [&](std::string_view passes, std::string_view set = R"("opacity": 1)") {
        const std::string preset = fmt::format(
            R"("outline": null, "preset": {{"extends": ["unlit", "outlines/edges"], "passes": {{{}}}}},
               "set": {{"ink": "#ff0000", {}}})",
            passes, set);
        std::array<int, 3> widths{};
        for (std::size_t i = 0; i < scenes.size(); ++i) {
            const Image color = easel.draw({preset, scenes[i]}).color;
            widths[i] = count_pixels(
                [&](int x, int y) { return y == 80 && std::abs(x - 80) < 40 && color.at(x, y) == kRedInk; });
        }
        return widths;
    };
    constexpr std::string_view kNoIds = R"("id_edges": {"enabled": false})";
    CHECK(line_widths("") == std::array{1, 1, 1});
    CHECK(line_widths(R"("normal_edges": {"enabled": false})") == std::array{0, 0, 1});
    CHECK(line_widths(fmt::format(R"({}, "normals": {{"stages": [{{"rgb": "vertex", "alpha": "0"}}]}})", kNoIds)) ==
          std::array{1, 0, 0});
    CHECK(line_widths(fmt::format(R"({}, "normals": {{"stages": [{{"rgb": "0", "alpha": "vertex.a"}}]}})", kNoIds)) ==
          std::array{0, 1, 0});
    CHECK(line_widths("", R"("inner_ink": false)") == std::array{0, 0, 1});
    CHECK(line_widths("", R"("id": 5)") == std::array{1, 1, 0});
}

TEST_CASE("Every outline is closed", "[scene]") {
    Easel easel;
    for (const std::string_view outline : {"edges", "hull", "jitter", "sobel"}) {
        const Drawn drawn = easel.draw({kWhiteUnlit, outlined(outline), R"("model": "knot", "camera": null)"});
        const auto leaks = [&](int x, int y) {
            return drawn.color.at(x, y) == kWhite && !(drawn.covers(x - 1, y) && drawn.covers(x + 1, y) &&
                                                       drawn.covers(x, y - 1) && drawn.covers(x, y + 1));
        };
        INFO(outline);
        CHECK(count_pixels(leaks) == 0);
    }
}

TEST_CASE("Two models keep their own ink", "[scene]") {
    Easel easel;
    for (const std::string_view outline : {"edges", "hull", "sobel"}) {
        const Drawn drawn = easel.draw({kWhiteUnlit, outlined(outline), R"("camera": null, "models": {
            "left": {"position": [-0.7, 0, 0]}, "right": {"position": [0.7, 0, 0], "set": {"ink": "#0000ff"}}})"});
        const auto ink = [&](Rgba8 color, bool on_left) {
            return count_pixels([&](int x, int y) { return (x < 80) == on_left && drawn.color.at(x, y) == color; });
        };
        INFO(outline);
        CHECK(ink(kRedInk, true) > 150);
        CHECK(ink({0, 0, 255, 255}, false) > 150);
        CHECK(ink(kRedInk, false) + ink({0, 0, 255, 255}, true) == 0);
    }
}

}  // namespace
}  // namespace pica200::test
