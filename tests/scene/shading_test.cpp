// The creature material and cel shading, against geometry worked out here.
#include <fmt/core.h>

#include <cmath>

#include "easel.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/base/exact_math.h"

namespace pica200::test {
namespace {

constexpr std::string_view kLinearTable = R"("set": {"light_table": {"points": [[-1, 0], [1, 1]]}})";

bool on_sphere(int x, int y) { return sphere_normal(x, y).has_value(); }

u8 level_of(double share) { return static_cast<u8>(std::lround(255 * share)); }

TEST_CASE("The creature's six stages give the worked example", "[scene][techniques]") {
    Easel easel;
    easel.fill("color.png", {200, 100, 30, 255});
    easel.fill("shadow.png", {120, 50, 40, 255});
    easel.fill("normal.png", kFlatNormal);
    // Level tables make secondary (192, 255, 128), and an ambient light makes primary (10, 0, 0).
    const Drawn drawn = easel.draw({kPlainCreature, R"(
        "preset": {"extends": "creature", "passes": {"surface": {"lighting": {"ambient": "#0a0000"}}}},
        "set": {"color_map": "color.png", "shadow_map": "shadow.png", "normal_map": "normal.png",
                "light_table": {"points": [[0, 0.753]]}, "specular_table": {"points": [[0, 1]]},
                "rim_table": {"points": [[0, 0.502]]}, "recolor": 0.502, "tint": "#4080ff",
                "specular": "#3c3c3c", "rim": "#002850"})"});
    CHECK(hex_color(drawn.color.at(80, 80)) == hex_color({173, 148, 166, 255}));
}

TEST_CASE("A sphere with n bands has exactly n colours", "[scene][techniques]") {
    Easel easel;
    for (const int bands : {2, 3, 5}) {
        std::string steps = "[-1, 0]";
        for (int i = 1; i < bands; ++i) steps += fmt::format(", [{}, {}]", 0.9 * i / bands, i / (bands - 1.0));
        const std::string set = fmt::format(R"("set": {{"specular": "#000000", "bands": {{"steps": [{}]}}}})", steps);
        CHECK(easel.draw({R"("preset": "cel")", set}).histogram().size() == static_cast<std::size_t>(bands));
    }
}

TEST_CASE("A sphere's pixels retrace the light table's strip", "[scene][techniques]") {
    const auto strip = [](double texel) { return 127.5 + 127 * std::sin(texel / 18); };
    Easel easel;
    easel.paint("strip.png", 256, 1, [&](double u, double /*v*/) {
        const u8 grey = level_of(strip(u * 256 - 0.5) / 255);
        return Rgba8{grey, grey, grey, 255};
    });
    const Drawn drawn =
        easel.draw({kPlainCreature, kBlackShade, R"("set": {"light_table": "strip.png"})", light_from(80, 20)});
    CHECK(count_pixels([&](int x, int y) {
              const auto normal = sphere_normal(x, y);
              if (!normal) return false;
              const double texel = 128 * (glm::dot(*normal, direction_of(80, 20)) + 1);
              const auto [low, high] = std::minmax({strip(texel - 1), strip(texel), strip(texel + 1)});
              return drawn.color.at(x, y).g < low - 2 || drawn.color.at(x, y).g > high + 2;
          }) == 0);
}

TEST_CASE("Painted shadow is not darkened again, as it is by a fixed shade", "[scene][techniques]") {
    Easel easel;
    easel.fill("both.png", {90, 140, 201, 255});
    for (const double yaw : {-100, 0, 60, 180}) {
        const std::string light = light_from(yaw, 30);
        const Drawn painted =
            easel.draw({kPlainCreature, R"("set": {"color_map": "both.png", "shadow_map": "both.png"})", light});
        CHECK(painted.histogram().size() == 1);
        CHECK(painted.color.at(80, 80) == Rgba8{90, 140, 201, 255});
    }
    CHECK(easel.draw({kPlainCreature, R"("preset": "crowd", "set": {"color_map": "both.png"})"}).histogram().size() >
          1);
}

TEST_CASE("A highlight map of length s leaves 1 - (0.4 / s)^2 of a sphere lit", "[scene][techniques]") {
    Easel easel;
    for (const double length : {1.0, 0.75, 0.5, 0.25}) {
        const u8 grey = level_of(length);
        easel.fill(fmt::format("{}.png", grey), {grey, grey, grey, 255});
        const std::string set = fmt::format(
            R"("set": {{"highlight_map": "{}.png", "light_table": {{"steps": [[-1, 0], [0.398, 1]]}}}})", grey);
        std::map<u32, int> counts = easel.draw({kPlainCreature, kBlackShade, set, light_from(0, 0)}).histogram();
        const double lit = 1.0 * counts[kWhite.word()] / (counts[kWhite.word()] + counts[kBlack.word()]);
        CHECK(lit == Approx(std::max(0.0, 1 - std::pow(0.4 / length, 2))).margin(0.01));
    }
}

TEST_CASE("A flat normal map shades as no map does", "[scene][techniques]") {
    Easel easel;
    easel.fill("flat.png", kFlatNormal);
    const Drawn plain = easel.draw({kPlainCreature, kBlackShade, kLinearTable});
    const Drawn mapped =
        easel.draw({kPlainCreature, kBlackShade, kLinearTable, R"("set": {"normal_map": "flat.png"})"});
    CHECK(worst_difference(plain.color, mapped.color) <= 2);
}

TEST_CASE("A bump's bright side faces the light on mirrored and unmirrored islands", "[scene][techniques]") {
    Easel easel;
    easel.paint("dome.png", 64, 64,
                [](double u, double v) { return encode_normal(glm::normalize(glm::vec3(u - 0.5, v - 0.5, 0.5))); });
    easel.folder().write("mirrored.obj",
                         "v -0.5 0 0\nv 0 0 0\nv 0.5 0 0\nv -0.5 1 0\nv 0 1 0\nv 0.5 1 0\n"
                         "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 5/3 4/4\nf 2/2 3/1 6/4 5/3\n");
    const auto draw = [&](double yaw, double pitch) {
        return easel
            .draw({kPlainCreature, kBlackShade, kLinearTable, light_from(yaw, pitch),
                   R"("model": "mirrored.obj", "set": {"normal_map": "dome.png"})"})
            .color;
    };
    const Image from_right = draw(60, 0);
    const Image from_above = draw(0, 60);
    for (const int middle : {48, 112}) {
        CHECK(from_right.at(middle + 20, 80).g > from_right.at(middle - 20, 80).g + 60);
        CHECK(from_above.at(middle, 40).g > from_above.at(middle, 120).g + 60);
    }
}

/// A sphere of flat faces, mapped by longitude and latitude.
std::string faceted_sphere(int sides, int rings) {
    std::string text;
    for (int ring = 0; ring <= rings; ++ring) {
        for (int side = 0; side <= sides; ++side) {
            const glm::dvec3 point = direction_of(360.0 * side / sides, 180.0 * ring / rings - 90) / 2.0;
            text += fmt::format("v {:f} {:f} {:f}\nvt {:f} {:f}\n", point.x, point.y, point.z, 1.0 * side / sides,
                                1.0 * ring / rings);
        }
    }
    for (int face = 0; face < sides * rings; ++face) {
        const int corner = 1 + face + face / sides;
        const glm::dvec3 normal =
            direction_of(360 * (face % sides + 0.5) / sides, 180 * (std::floor(1.0 * face / sides) + 0.5) / rings - 90);
        text += fmt::format("vn {:f} {:f} {:f}\nf", normal.x, normal.y, normal.z);
        for (const int step : {0, 1, sides + 2, sides + 1})
            text += fmt::format(" {0}/{0}/{1}", corner + step, face + 1);
        text += "\n";
    }
    return text;
}

TEST_CASE("An object-space map makes a faceted sphere shade as an ideal one, however it is turned",
          "[scene][techniques]") {
    Easel easel;
    easel.folder().write("facets.obj", faceted_sphere(32, 16));
    easel.paint("ideal.png", 256, 128,
                [](double u, double v) { return encode_normal(direction_of(360 * u, 180 * v - 90)); });
    const auto worst_error = [&](std::string_view patch) {
        const Drawn drawn = easel.draw({kPlainCreature, kBlackShade, kLinearTable, light_from(70, 20),
                                        R"("model": "facets.obj", "maps": {"mipmaps": false})", patch});
        double worst = 0;
        count_pixels([&](int x, int y) {
            const auto normal = sphere_normal(x, y, 0.85);
            const double cosine = normal ? glm::dot(*normal, direction_of(70, 20)) : 1;
            if (std::abs(cosine) > 0.7) return false;  // eight bits of a cosine say little about small angles
            const double error = std::acos(drawn.color.at(x, y).g / 127.5 - 1) - std::acos(cosine);
            worst = std::max(worst, std::abs(exact::degrees(error)));
            return true;
        });
        return worst;
    };
    CHECK(worst_error(R"("rotation": 0)") > 4);
    // A model's matrix reaches the shader as part of each bone's.
    for (const int turn : {0, 77, 180}) {
        CHECK(worst_error(fmt::format(R"("rotation": {}, "set": {{"normal_space": "object",
                                      "normal_map": {{"file": "ideal.png", "wrap": "clamp"}}}})",
                                      turn)) <= 2);
    }
}

TEST_CASE("The glint, the rim and the back light each follow their own direction", "[scene][techniques]") {
    Easel easel;
    const auto only = [&](std::string_view set, double yaw) {
        return easel.draw({kPlainCreature, R"("set": {"color": "#000000"})", set, light_from(yaw, 25)}).color;
    };
    SECTION("the glint peaks where N = H") {
        const Image glint = only(R"("set": {"specular": "#ffffff", "specular_table": {"power": 60}})", 40);
        const glm::dvec3 half = glm::normalize(direction_of(40, 25) + glm::dvec3(0, 0, 1));
        const glm::dvec2 peak = centroid([&](int x, int y) { return glint.at(x, y).g > 200; });
        CHECK(glm::distance(peak, 64.0 * glm::dvec2(half)) < 1);
    }
    SECTION("the rim stays put when the key light moves") {
        const Image rim = only(R"("set": {"rim": "#ffffff"})", -40);
        CHECK(rim == only(R"("set": {"rim": "#ffffff"})", 120));
        CHECK(rim.at(80, 80) == kBlack);
        CHECK(rim.at(17, 80).g > 128);
    }
    SECTION("the back light adds nothing to what faces away from it") {
        const Image glow = only(R"("set": {"back_light": "#ffffff", "back_direction": [110, 10]})", 0);
        const auto facing = [](int x, int y) { return glm::dot(*sphere_normal(x, y), direction_of(110, 10)); };
        CHECK(count_pixels(
                  [&](int x, int y) { return on_sphere(x, y) && facing(x, y) < -0.01 && glow.at(x, y).g > 0; }) == 0);
        CHECK(count_pixels(
                  [&](int x, int y) { return on_sphere(x, y) && facing(x, y) > 0.1 && glow.at(x, y).g == 0; }) == 0);
    }
}

/// The ids of the registers whose writes differ.
std::vector<std::string> changed_registers(const Scene& first, const Scene& second) {
    std::array<std::map<u32, std::vector<u32>>, 2> writes;
    for (std::size_t i = 0; i < 2; ++i) {
        Gpu().replay(compile(i == 0 ? first : second),
                     {.on_register = [&](u32 id, u32 value, u32 /*mask*/) { writes[i][id].push_back(value); }});
    }
    std::vector<std::string> names;
    for (const auto& [id, values] : writes[0]) {
        if (values != writes[1][id]) names.push_back(register_name(id));
    }
    return names;
}

TEST_CASE("Recolouring goes through the mean of the channels, and changes only constants", "[scene][techniques]") {
    Easel easel;
    constexpr std::string_view kOrange = R"("set": {"color": "#e08020", "tint": "#ffffff"})";
    const Image own = easel.draw({kPlainCreature, kOrange}).color;
    const Image grey = easel.draw({kPlainCreature, kOrange, R"("set": {"recolor": 1})"}).color;
    CHECK(count_pixels([&](int x, int y) {
              const Rgba8 a = own.at(x, y);
              const Rgba8 b = grey.at(x, y);
              return b.r != b.g || b.g != b.b || std::abs(b.r - (a.r + a.g + a.b) / 3.0) > 2;
          }) == 0);
    CHECK(own == easel.draw({kPlainCreature, kOrange, R"("set": {"recolor": 0, "tint": "#0000ff"})"}).color);
    CHECK(own.at(60, 60) == Rgba8{0xE0, 0x80, 0x20, 255});
    CHECK(changed_registers(easel.scene({R"("set": {"recolor": 0.2})"}), easel.scene({R"("set": {"recolor": 0.7})"})) ==
          std::vector<std::string>{"TEXENV1_COLOR", "TEXENV3_COLOR"});
}

}  // namespace
}  // namespace pica200::test
