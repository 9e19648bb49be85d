#include <algorithm>
#include <cmath>

#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

constexpr Rgba8 kBorderColor{200, 100, 50, 25};

std::vector<Rgba8> random_texels(Dice& dice, u32 count) {
    std::vector<Rgba8> texels(count);
    std::generate(texels.begin(), texels.end(), [&] { return dice.color(); });
    return texels;
}

/// The index that a wrap mode gives, or -1 for the border.
int wrapped(u32 mode, int i, int size) {
    const auto modulo = [](int a, int b) { return (a % b + b) % b; };
    if (i >= 0 && i < size) return i;
    if (mode == 0 || (mode == 4 && i > 0)) return std::clamp(i, 0, size - 1);
    if (mode == 1 || (mode == 5 && i > 0)) return -1;
    return mode == 3 ? std::min(modulo(i, 2 * size), 2 * size - 1 - modulo(i, 2 * size)) : modulo(i, size);
}

Rgba8 sample_by_the_book(const std::vector<Rgba8>& texels, const TextureUnit& unit, double u, double v) {
    const auto width = static_cast<int>(unit.width);
    const auto height = static_cast<int>(unit.height);
    const auto texel = [&](int i, int j) {
        i = wrapped(static_cast<u32>(unit.wrap_u), i, width);
        j = wrapped(static_cast<u32>(unit.wrap_v), j, height);
        return i < 0 || j < 0 ? kBorderColor : texels[j * width + i];
    };
    const auto whole = [](double x) { return static_cast<int>(std::floor(x)); };
    if (unit.magnify == Filter::Nearest) return texel(whole(u * width), whole(v * height));
    const int i = whole(u * width - 0.5);
    const int j = whole(v * height - 0.5);
    const int a = whole(256 * (u * width - 0.5 - i));
    const int b = whole(256 * (v * height - 0.5 - j));
    const auto channel = [&](std::size_t c) {
        return static_cast<u8>((texel(i, j)[c] * (256 - a) * (256 - b) + texel(i + 1, j)[c] * a * (256 - b) +
                                texel(i, j + 1)[c] * (256 - a) * b + texel(i + 1, j + 1)[c] * a * b + 32768) /
                               65536);
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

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
