#include <cmath>

#include "pica200/lut/table.h"
#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

void enable_table(Rig& rig, LightTable table, TableSettings settings, const LightTableEntries& entries) {
    settings.enabled = true;
    rig.lighting.table(table) = settings;
    rig.set_light_table(table_number(table), entries);
}

LightTableEntries flat_table(u32 value) {
    LightTableEntries entries{};
    entries.fill(value);
    return entries;
}

void show_secondary(Rig& rig) {
    rig.lighting.enabled = true;
    rig.lighting.configuration = 8;
    rig.lighting.clamp_highlights = false;
    rig.show_source(CombinerSource::Secondary);
}

}  // namespace

TEST_CASE("Red's reflection table stands in for the other two where they are off") {
    const auto [red, green, blue, expected] =
        GENERATE(table<bool, bool, bool, Rgba8>({{true, false, false, {51, 51, 51, 255}},
                                                 {true, true, false, {51, 102, 51, 255}},
                                                 {true, false, true, {51, 51, 153, 255}},
                                                 {false, true, false, {255, 102, 255, 255}},
                                                 {true, true, true, {51, 102, 153, 255}}}));
    Rig rig;
    show_secondary(rig);
    rig.lighting.lights[0].specular1 = {255, 255, 255};
    if (red) enable_table(rig, LightTable::ReflectRed, {}, flat_table(819));
    if (green) enable_table(rig, LightTable::ReflectGreen, {}, flat_table(1638));
    if (blue) enable_table(rig, LightTable::ReflectBlue, {}, flat_table(2457));
    rig.cover();
    CHECK(rig.pixel() == expected);
}

TEST_CASE(
    "A negative input reads entry 0 of an unsigned table, its magnitude if two-sided, or the upper half of a signed "
    "one") {
    // L.N is -0.6, which is entry 153 by magnitude and entry 256 - 77 when signed.
    const auto [is_signed, two_sided, entry] =
        GENERATE(table<bool, bool, int>({{false, false, 0}, {false, true, 153}, {true, false, 179}}));
    LightTableEntries numbers{};
    for (u32 n = 0; n < 256; ++n) numbers[n] = (n * 4095 + 127) / 255;
    Rig rig;
    show_secondary(rig);
    rig.lighting.lights[0] = {.specular0 = {255, 255, 255}, .position = {4, 0, -3}, .two_sided = two_sided};
    enable_table(rig, LightTable::D0, {.input = TableInput::LN, .signed_input = is_signed}, numbers);
    rig.cover();
    CHECK(rig.pixel().r == entry);
}

TEST_CASE("Point lights give the diffuse and highlight terms of the lighting equation") {
    using Vector = std::array<double, 3>;
    const auto dot = [](Vector a, Vector b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; };
    const auto unit_sum = [&](Vector a, Vector b) {
        const Vector sum{a[0] + b[0], a[1] + b[1], a[2] + b[2]};
        const double length = std::sqrt(dot(sum, sum));
        return Vector{sum[0] / length, sum[1] / length, sum[2] / length};
    };
    Rig rig;
    show_secondary(rig);
    rig.combiners.stages[0].alpha = {.sources = {CombinerSource::Primary}, .operands = {AlphaOperand::Red}};
    rig.lighting.ambient = {10, 0, 0};
    rig.lighting.light_count = 8;
    Dice dice(2);
    const auto place = [&] { return static_cast<float>(dice.below(9)) - 4; };
    for (Light& light : rig.lighting.lights)
        light = {.specular0 = {40, 0, 0},
                 .diffuse = {45, 0, 0},
                 .position = {place(), place(), place()},
                 .directional = false};
    enable_table(rig, LightTable::D0, {.signed_input = false}, pack_light_table([](double x) { return x * x; }, false));
    std::vector<RigVertex> points(256);
    for (RigVertex& point : points) {
        point.quaternion = {dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1), dice.between(0.25F, 1)};
        point.view = {dice.between(-2, 2), dice.between(-2, 2), dice.between(5, 8)};
    }
    rig.dot_each(points);
    for (std::size_t n = 0; n < points.size(); ++n) {
        const auto [x, y, z, w] = points[n].quaternion;
        const Vector normal = unit_sum({2 * (x * z + y * w), 2 * (y * z - x * w), w * w + z * z - x * x - y * y}, {});
        const Vector eye{points[n].view[0], points[n].view[1], points[n].view[2]};
        double diffuse = 10;
        double highlight = 0;
        for (const Light& light : rig.lighting.lights) {
            const Vector to_light = unit_sum({light.position[0], light.position[1], light.position[2]}, eye);
            diffuse += 45 * std::max(dot(to_light, normal), 0.0);
            highlight += 40 * std::pow(std::max(dot(unit_sum(to_light, unit_sum(eye, {})), normal), 0.0), 2);
        }
        REQUIRE(std::abs(rig.dot(n).a - std::min(diffuse, 255.0)) < 0.51);
        REQUIRE(std::abs(rig.dot(n).r - std::min(highlight, 255.0)) < 0.7);  // the table's 12 bits, eight times
    }
}

TEST_CASE("The shadow's alpha dims the Fresnel term, though no combiner reads that texture") {
    Rig rig;
    TextureUnit& unit = rig.bind(0, 8, 8, std::vector(64, Rgba8{0, 0, 0, 100}));
    unit.magnify = unit.minify = Filter::Linear;
    show_secondary(rig);
    rig.lighting.fresnel_secondary_alpha = true;
    rig.lighting.shadow = {.enabled = true, .on_alpha = true};
    rig.cover();
    CHECK(rig.pixel().a == 100);
}

}  // namespace pica200::test
