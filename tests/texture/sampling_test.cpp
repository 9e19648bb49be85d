#include <algorithm>
#include <cmath>

#include "support/catch.h"
#include "texture/by_the_book.h"

namespace pica200::test {
namespace {

constexpr Rgba8 kBorderColor{200, 100, 50, 25};

/// Levels of 64, 32, 16 and 8 texels a side, whose red is 0, 80, 160 and 240.
TextureUnit& bind_levels(Rig& rig) {
    std::vector<Rgba8> texels;
    for (u32 level = 0; level < 4; ++level)
        texels.insert(texels.end(), 4096 >> (2 * level), {static_cast<u8>(80 * level), 0, 0, 255});
    return rig.bind(0, 64, 64, texels);
}

/// On a target of 16 pixels, so that u advances by `texels` of 64 for each pixel and v by fewer.
void cover_minified(Rig& rig, float texels) {
    rig.cover([=](float x, float y) { return RigVertex{.uv0 = {x * texels / 4, y / 8}}; });
}

}  // namespace

TEST_CASE("Nearest and bilinear samples follow the formulas in all eight wrap modes") {
    Dice dice(1);
    for (u32 setting = 0; setting < 32; ++setting) {
        Rig rig;
        const u32 width = setting < 16 ? 16 : 24;
        const std::vector<Rgba8> texels = random_texels(dice, width * 8);
        TextureUnit& unit = rig.bind(0, width, 8, texels);
        unit.magnify = unit.minify = static_cast<Filter>(setting / 8 % 2);
        unit.wrap_u = static_cast<Wrap>(setting % 8);
        unit.wrap_v = static_cast<Wrap>(setting < 16 ? setting % 8 : (setting + 3) % 8);
        unit.border = kBorderColor;
        std::vector<RigVertex> points(256);
        for (RigVertex& point : points) point.uv0 = {dice.between(-2.5F, 2.5F), dice.between(-1.25F, 2.25F)};
        points[0].uv0 = {-1.0F / 1024, -1.0F / 1024};
        points[1].uv0 = {1, 0};
        rig.dot_each(points);
        for (std::size_t n = 0; n < points.size(); ++n) {
            CAPTURE(setting, points[n].uv0);
            REQUIRE(rig.dot(n) == sample_by_the_book(texels, unit, points[n].uv0[0], points[n].uv0[1]));
        }
    }
}

TEST_CASE("A very far coordinate is clamped to its own side, and one that is not finite counts as 0") {
    Dice dice(2);
    Rig rig;
    const std::vector<Rgba8> texels = random_texels(dice, 64);
    rig.bind(0, 8, 8, texels).wrap_u = Wrap::ClampToBorder;
    rig.textures.units[0].border = kBorderColor;
    rig.dot_each(std::array{RigVertex{.uv0 = {0.5F, 0x1p40F}}, RigVertex{.uv0 = {0.5F, -0x1p40F}},
                            RigVertex{.uv0 = {std::numeric_limits<float>::quiet_NaN(), 0.5F}}});
    CHECK(std::array{rig.dot(0), rig.dot(1), rig.dot(2)} == std::array{texels[60], texels[4], texels[32]});
}

TEST_CASE("A large texture is filtered across every pair of rows") {
    Dice dice(4);
    const std::vector<Rgba8> texels = random_texels(dice, 512 * 128);
    Rig rig;
    TextureUnit& unit = rig.bind(0, 512, 128, texels);
    unit.magnify = unit.minify = Filter::Linear;
    std::vector<RigVertex> points(129);
    for (u32 row = 0; row < points.size(); ++row) points[row].uv0 = {0.5F, static_cast<float>(row) / 128};
    rig.dot_each(points);
    for (u32 row = 0; row < points.size(); ++row)
        REQUIRE(rig.dot(row) == sample_by_the_book(texels, unit, 0.5, row / 128.0));
}

TEST_CASE("A cube map shows the face that each direction points at") {
    Rig rig;
    std::vector<RigVertex> points(6);
    for (u8 face = 6; face-- > 0;) {
        const u32 address = rig.bind(0, 8, 8, std::vector(64, Rgba8{face, 0, 0, 255})).address;
        if (face > 0) rig.textures.cube_faces[face - 1] = address;
        points[face].uv0[face / 2] = face % 2 == 0 ? 1 : -1;
    }
    rig.textures.units[0].kind = TextureKind::Cube;
    rig.dot_each(points);
    for (u32 face = 0; face < 6; ++face) CHECK(rig.dot(face).r == face);
}

TEST_CASE("The level of detail chooses and mixes mipmaps") {
    struct Case {
        float texels_per_pixel;
        Filter mip_filter;
        float bias;
        u8 min_level;
        u8 max_level;
        int red;
    };
    // log2(3) = 1.585, so three texels a pixel take 149/256 of level 2: (80 * 107 + 160 * 149 + 128) / 256 = 127.
    const Case given = GENERATE(Case{1, Filter::Nearest, 0, 0, 3, 0}, Case{2, Filter::Nearest, 0, 0, 3, 80},
                                Case{2.75F, Filter::Nearest, 0, 0, 3, 80}, Case{3, Filter::Nearest, 0, 0, 3, 160},
                                Case{3, Filter::Linear, 0, 0, 3, 127}, Case{2, Filter::Linear, 0.25F, 0, 3, 100},
                                Case{8, Filter::Linear, -2, 0, 3, 80}, Case{64, Filter::Linear, 0, 0, 3, 240},
                                Case{8, Filter::Linear, 0, 0, 1, 80}, Case{1, Filter::Nearest, 0, 2, 3, 160});
    Rig rig;
    TextureUnit& unit = bind_levels(rig);
    unit.mip_filter = given.mip_filter;
    unit.lod_bias = given.bias;
    unit.min_level = given.min_level;
    unit.max_level = given.max_level;
    cover_minified(rig, given.texels_per_pixel);
    for (u32 n = 0; n < 256; ++n) REQUIRE(rig.dot(n).r == given.red);
}

TEST_CASE("A lone pixel takes its level of detail from its aligned group of four") {
    Rig rig;
    bind_levels(rig);
    rig.raster.scissor = {ScissorMode::KeepInside, 5, 9, 5, 9};
    cover_minified(rig, 4);
    CHECK(rig.pixel(5, 9) == Rgba8{160, 0, 0, 255});
    CHECK(rig.pixel(4, 9) == Rgba8{});
}

TEST_CASE("In perspective, each group of four pixels has its own level of detail") {
    const bool top_row_first = GENERATE(true, false);
    const auto [along_u, along_v] = GENERATE(table<float, float>({{12, 1}, {1, 14}, {9, 16}}));
    Rig rig(64, 64);
    rig.target.top_row_first = top_row_first;
    bind_levels(rig).mip_filter = Filter::Linear;
    rig.cover([along = std::array{along_u, along_v}](float x, float y) {
        const float w = 1 / (1 + x + 2 * y);
        return RigVertex{.position = {0, 0, -w / 2, w}, .uv0 = {along[0] * x * w, along[1] * y * w}};
    });
    const auto texels_at = [along = std::array{along_u, along_v}](u32 column, u32 row, u32 axis) {
        const std::array place{(column + 0.5) / 64, (row + 0.5) / 64};
        return 64 * along[axis] * place[axis] / (1 + place[0] + 2 * place[1]);
    };
    const auto model = [&](u32 x, u32 y) {
        double step = 1;
        for (u32 axis = 0; axis < 2; ++axis) {
            const double here = texels_at(x & ~1U, y & ~1U, axis);
            step = std::max({step, std::abs(texels_at(x | 1, y & ~1U, axis) - here),
                             std::abs(texels_at(x & ~1U, y | 1, axis) - here)});
        }
        return Rgba8{static_cast<u8>(std::lround(80 * std::min(std::log2(step), 3.0))), 0, 0, 255};
    };
    CHECK(rig.difference_from(model, 1) == kNoDifference);
    const std::vector<Rgba8> singly = rig.pixels_when_watched();
    CHECK(rig.difference_from([&](u32 x, u32 y) { return singly[64 * y + x]; }) == kNoDifference);
}

TEST_CASE("The level of detail chooses between the two filters, even without mipmaps") {
    std::vector<Rgba8> stripes(4096);
    for (std::size_t n = 1; n < stripes.size(); n += 2) stripes[n].r = 200;
    const float texels = GENERATE(0.5F, 2.0F);
    Rig rig;
    rig.bind(0, 64, 64, stripes).minify = Filter::Linear;
    cover_minified(rig, texels);
    // Pixel 2 is at texel 1.25, where nearest gives the stripe, or at texel 5, half way between two centres.
    CHECK(rig.pixel(2, 0).r == (texels < 1 ? 200 : 100));
}

TEST_CASE("A shadow map compares four texels and then filters") {
    // Bytes A, B and G hold the depth and R the intensity. The left half is near, and the right half far.
    std::vector<Rgba8> texels(64);
    for (std::size_t n = 0; n < texels.size(); ++n) texels[n] = {200, 0, 0, static_cast<u8>(n % 8 < 4 ? 0x40 : 0xC0)};
    Rig rig;
    TextureUnit& unit = rig.bind(0, 8, 8, texels);
    unit.kind = TextureKind::Shadow;
    unit.magnify = Filter::Linear;
    rig.dot_each(std::array{RigVertex{.uv0 = {3.75F / 8, 0.5F, 0.5F}}, RigVertex{.uv0 = {3.75F / 8, 0.5F, 0.125F}},
                            RigVertex{.uv0 = {3.75F / 8, 0.5F, 0.875F}}});
    CHECK(rig.dot(0) == Rgba8{50, 50, 50, 50});
    CHECK(rig.dot(1) == Rgba8{200, 200, 200, 200});
    CHECK(rig.dot(2) == Rgba8{});
}

TEST_CASE("A texture follows its memory, and a draw sees it as it was when the draw began") {
    Rig rig;
    rig.textures.units[0] = {.enabled = true, .address = rig.target.color_address, .width = 16, .height = 16};
    rig.combiners.stages[0].rgb = {CombinerOp::Add, {CombinerSource::Texture0, CombinerSource::VertexColor}};
    RigVertex adder = colored({10, 0, 0, 255});
    adder.uv0 = {0.1F, 0.1F};
    rig.cover(adder);
    rig.cover(adder);
    u8 expected = 20;
    SECTION("drawn") {}
    SECTION("filled") {
        rig.clear_color(rig.target, {100, 0, 0, 0});
        rig.cover(adder);
        expected = 110;
    }
    SECTION("copied") {
        rig.copy(rig.load(SharedBytes(Bytes(1024, 70))), rig.target.color_address, 1024);
        rig.cover(adder);
        expected = 80;
    }
    for (u32 n = 0; n < 256; ++n) REQUIRE(rig.dot(n).r == expected);
}

TEST_CASE("Nothing is left of the textures that had the same address before") {
    Dice dice(3);
    Rig rig(64, 64);
    std::vector<Rgba8> expected(4096);
    for (u32 cell = 0; cell < 16; ++cell) {
        const u32 width = 8 << dice.below(2);
        const std::vector<Rgba8> texels = random_texels(dice, 128);
        TextureUnit& unit = rig.bind(0, width, 128 / width, texels);
        rig.copy(unit.address, kVramStart + 0x100000, 512);
        unit.address = kVramStart + 0x100000;
        unit.magnify = unit.minify = Filter::Linear;
        unit.wrap_u = static_cast<Wrap>(dice.below(4));
        unit.wrap_v = static_cast<Wrap>(dice.below(4));
        unit.border = dice.color();
        rig.raster.scissor = {ScissorMode::KeepInside, 0, static_cast<u16>(4 * cell), 63,
                              static_cast<u16>(4 * cell + 3)};
        const auto bottom = static_cast<float>(cell) * 2 + 0.5F;
        rig.cover([=](float x, float y) { return RigVertex{.uv0 = {2 * x - 0.5F, 32 * y - bottom}}; });
        for (u32 n = 256 * cell; n < 256 * (cell + 1); ++n) {
            const u32 row = n / 64;
            expected[n] = sample_by_the_book(texels, unit, (n % 64 + 0.5) / 32 - 0.5, (row + 0.5) / 2 - bottom);
        }
    }
    CHECK(rig.difference_from([&](u32 x, u32 y) { return expected[64 * y + x]; }) == kNoDifference);
}

TEST_CASE("The procedural unit's level of detail adds the two axes and multiplies by its factor") {
    // 128 colours times a factor of 1/2 times (1/32 + 1/32) a pixel is 4, which is level 2. Three times that is 3.585.
    const auto [filter, stretch, red] =
        GENERATE(table<ProceduralFilter, float, int>({{ProceduralFilter::Nearest, 1, 0},
                                                      {ProceduralFilter::NearestMipNearest, 1, 60},
                                                      {ProceduralFilter::NearestMipNearest, 3, 120},
                                                      {ProceduralFilter::NearestMipLinear, 3, 108}}));
    std::array<u32, 256> colors{};
    for (u32 level = 1; level < 8; ++level) std::fill(colors.end() - (256 >> level), colors.end(), 30 * level);
    Rig rig;
    rig.set(ProceduralState{.filter = filter, .lod_factor = 0.5F});
    rig.set_procedural_table(ProceduralTable::Color, colors);
    rig.textures.procedural_enabled = true;
    rig.show_source(CombinerSource::Texture3);
    rig.cover([reach = stretch / 2](float x, float y) { return RigVertex{.uv0 = {x * reach, y * reach}}; });
    CHECK(rig.pixel(3, 3).r == red);
}

}  // namespace pica200::test
