// Quads that put one texel on each pixel, and others that must not be taken for them.
#include "pica200/base/tiling.h"
#include "pica200/lut/table.h"
#include "support/catch.h"
#include "texture/by_the_book.h"

namespace pica200::test {
namespace {

/// An image, and how it lies on the target: the corner of pixel (x, y) is at texel `offset + scale * (x, y)`.
struct Layer {
    u32 width = 0;
    u32 height = 0;
    std::vector<Rgba8> texels;
    std::array<double, 2> offset{};
    std::array<double, 2> scale{1, 1};
    double shear = 0;  ///< texels along u for each row

    [[nodiscard]] std::array<double, 2> uv(double x, double y) const {
        return {(offset[0] + scale[0] * x + shear * y) / width, (offset[1] + scale[1] * y) / height};
    }
    [[nodiscard]] Rgba8 seen_at(const TextureUnit& unit, u32 x, u32 y) const {
        const auto [u, v] = uv(x + 0.5, y + 0.5);
        return sample_by_the_book(texels, unit, u, v);
    }
};

Layer noise_layer(Dice& dice, u32 width, u32 height, std::array<double, 2> offset = {}) {
    return {width, height, random_texels(dice, width * height), offset};
}

/// A rendered image lies in the chip's own memory, where a loaded one is shared with the trace.
TextureUnit& bind_layer(Rig& rig, u32 number, const Layer& layer, bool as_if_rendered = true) {
    TextureUnit& unit = rig.bind(number, layer.width, layer.height, layer.texels);
    if (!as_if_rendered) return unit;
    const u32 size = 4 * layer.width * layer.height;
    const u32 loaded = std::exchange(unit.address, rig.allocate(size, MemoryKind::Vram));
    rig.copy(loaded, unit.address, size);
    return unit;
}

/// Gives unit n the coordinates of layer n.
void cover_with_layers(Rig& rig, std::span<const Layer> layers, const RigVertex& rest = {}) {
    rig.cover([&](float x, float y) {
        RigVertex vertex = rest;
        for (std::size_t n = 0; n < layers.size(); ++n) {
            const auto uv = layers[n].uv(double{x} * rig.target.width, double{y} * rig.target.height);
            std::copy(uv.begin(), uv.end(), n == 0 ? &vertex.uv0[0] : &vertex.uv12[2 * n - 2]);
        }
        return vertex;
    });
}

std::string difference_from_layer(Rig& rig, const Layer& layer) {
    cover_with_layers(rig, {&layer, 1});
    return rig.difference_from([&](u32 x, u32 y) { return layer.seen_at(rig.textures.units[0], x, y); });
}

void set_both_halves(CombinerStage& stage, CombinerOp op, CombinerSource a, CombinerSource b) {
    stage.rgb = {op, {a, b}};
    stage.alpha = {op, {a, b}};
}

void add_source(Rig& rig, CombinerSource source) {
    rig.combiners.stages[1].rgb = {CombinerOp::AddSigned, {CombinerSource::Previous, source}};
}

}  // namespace

TEST_CASE("A screen quad shows the nearest texel at any offset, and the edge texel beyond each border") {
    // A pixel's centre meets a texel's edge at an offset of one half.
    constexpr std::array kBesideEdge{-1.0 / 256, 1.0 / 256, -1.0 / 64, 1.0 / 64, -1.0 / 8, 1.0 / 8, -0.25, 0.5, 0.5};
    constexpr std::array<std::array<u32, 2>, 5> kSizes{{{48, 32}, {64, 64}, {8, 8}, {32, 16}, {56, 40}}};
    Dice dice(11);
    for (u32 round = 0; round < 90; ++round) {
        const auto offset = [&](u32 part) { return dice.below(19) - 9.5 + kBesideEdge[part % 9]; };
        const auto [width, height] = kSizes[round % 5];
        const Layer layer = noise_layer(dice, width, height, {offset(round), offset(dice.word())});
        Rig rig(48, 32);
        rig.target.top_row_first = round % 2 == 0;
        bind_layer(rig, 0, layer, round % 7 != 0);
        CAPTURE(round, layer.offset);
        REQUIRE(difference_from_layer(rig, layer) == kNoDifference);
    }
}

TEST_CASE("On a texel's edge, a screen quad rounds as single fragments do") {
    Dice dice(12);
    for (const double beside : {0.0, -0x1p-10, 0x1p-10, -0x1p-12, 0x1p-12}) {
        for (const u32 side : {32, 40, 56}) {
            const Layer layer = noise_layer(dice, side, 40, {beside + 0.5, beside - 1.5});
            Rig rig(side, 40);
            bind_layer(rig, 0, layer);
            cover_with_layers(rig, {&layer, 1});
            const std::vector<Rgba8> singly = rig.pixels_when_watched();
            CAPTURE(beside, side);
            REQUIRE(rig.difference_from([&](u32 x, u32 y) { return singly[side * y + x]; }) == kNoDifference);
        }
    }
}

TEST_CASE("Slivers close to a texel's edge round as single fragments do") {
    // With the sharp corner first, rounding moves their coordinates by far more than a quad's.
    Dice dice(19);
    const Layer layer = noise_layer(dice, 64, 64, {0.5 - 0x1p-11, 0});
    Rig rig(64, 64);
    bind_layer(rig, 0, layer);
    for (u32 column = 1; column < 16; ++column) {
        const auto corner = [&](double x, double y) {
            RigVertex vertex = rig.at(static_cast<float>(column + x), static_cast<float>(y));
            std::ranges::copy(layer.uv(column + x, y), vertex.uv0.begin());
            return vertex;
        };
        rig.draw(std::array{corner(47, 47), corner(1 + (1 + dice.below(7)) / 256.0, 1),
                            corner(1, 1 + (1 + dice.below(7)) / 256.0)});
    }
    const std::vector<Rgba8> singly = rig.pixels_when_watched();
    REQUIRE(rig.gpu().history().size() == 15 * 46);
    CHECK(rig.difference_from([&](u32 x, u32 y) { return singly[64 * y + x]; }) == kNoDifference);
}

TEST_CASE("A coordinate that is not a number spoils its triangles, and a watched pixel tells its texel") {
    Dice dice(20);
    const Layer layer = noise_layer(dice, 16, 16);
    const float last_u = GENERATE(1.0F, std::numeric_limits<float>::quiet_NaN());
    Rig rig;
    bind_layer(rig, 0, layer);
    rig.cover([=](float x, float y) { return RigVertex{.uv0 = {x + y == 2 ? last_u : x, y}}; });
    CHECK(rig.pixel(15, 15) == layer.texels[last_u == 1 ? 255 : 240]);
    rig.pixels_when_watched();
    CHECK(rig.gpu().history().at(0).texels[0].has_value());
}

TEST_CASE("Screen quads follow every wrap mode, filter, scale and shear") {
    const std::vector<std::function<void(Layer&, TextureUnit&, Rig&)>> changes{
        [](auto&, auto& unit, auto&) { unit.wrap_u = Wrap::Repeat; },
        [](auto&, auto& unit, auto&) { unit.wrap_v = Wrap::Mirror; },
        [](auto&, auto& unit, auto&) { unit.wrap_u = unit.wrap_v = Wrap::Repeat; },
        [](auto&, auto& unit, auto&) { unit.wrap_u = unit.wrap_v = Wrap::ClampToBorder; },
        [](auto& layer, auto&, auto&) { layer.scale[0] = 1 + 1.0 / 64; },
        [](auto& layer, auto&, auto&) { layer.scale[1] = 1 - 1.0 / 32; },
        [](auto& layer, auto&, auto&) {
            layer.scale = {2, 0.5};
        },
        [](auto& layer, auto&, auto&) { layer.scale[1] = -1, layer.offset[1] += 32; },
        [](auto& layer, auto&, auto&) { layer.shear = 1.0 / 32; },
        [](auto&, auto&, auto& rig) { rig.target.blocks_of_32 = true; },
        [](auto&, auto&, auto&) {}};
    const CombinerOp with_white = GENERATE(CombinerOp::Replace, CombinerOp::Modulate);
    Dice dice(13);
    for (u32 round = 0; round < 2 * changes.size(); ++round) {
        Layer layer = noise_layer(dice, 32, 32, {-3.25 + 1.0 / 512, 2.25 + 1.0 / 512});
        Rig rig(64, 32);
        TextureUnit& unit = bind_layer(rig, 0, layer);
        unit.magnify = unit.minify = static_cast<Filter>(round % 2);
        unit.border = dice.color();
        set_both_halves(rig.combiners.stages[0], with_white, CombinerSource::Texture0, CombinerSource::VertexColor);
        changes[round / 2](layer, unit, rig);
        CAPTURE(with_white, round);
        REQUIRE(difference_from_layer(rig, layer) == kNoDifference);
    }
}

TEST_CASE("Screen quads in other states draw what single fragments do") {
    const std::vector<std::function<void(TextureUnit&, Rig&)>> changes{
        [](auto& unit, auto&) { unit.format = TextureFormat::Rgb8; },
        [](auto& unit, auto&) { unit.format = TextureFormat::Rgba4; },
        [](auto& unit, auto&) { unit.kind = TextureKind::Projection; },
        [](auto& unit, auto&) { unit.kind = TextureKind::Shadow; },
        [](auto& unit, auto&) { unit.minify = Filter::Linear, unit.lod_bias = 1; },
        [](auto& unit, auto&) { unit.magnify = Filter::Linear, unit.lod_bias = -1; },
        [](auto& unit, auto&) { unit.max_level = 1, unit.lod_bias = 1; },
        [](auto& unit, auto&) { unit.max_level = unit.min_level = 1; },
        [](auto& unit, auto&) { unit.width = 36; },
        [](auto& unit, auto&) { unit.height = 36; },
        [](auto&, auto& rig) { rig.target.color_format = ColorFormat::Rgb565; },
        [](auto&, auto& rig) {
            rig.raster.scissor = {ScissorMode::KeepOutside, 5, 6, 26, 18};
        },
        [](auto&, auto& rig) { rig.raster.viewport.x = 3, rig.raster.viewport.y = -5; },
        [](auto&, auto& rig) {
            rig.raster.clip_plane_enabled = true, rig.raster.clip_plane = {1, 0.75F, 0, 0.5F};
        },
        [](auto&, auto& rig) { rig.target.height = 37, rig.raster.viewport = whole_viewport(rig.target); },
        [](auto&, auto& rig) {
            add_source(rig, CombinerSource::Primary), rig.lighting = {true, {30, 40, 50}};
        },
        [](auto&, auto& rig) { add_source(rig, CombinerSource::Texture3), rig.textures.procedural_enabled = true; },
        [](auto&, auto& rig) { rig.combiners.fog_mode = FogMode::Fog; },
        [](auto&, auto& rig) {
            rig.combiners.fog_mode = FogMode::Gas, rig.combiners.gas.attenuation = 1.0F / 256;
            rig.set_fog_table(pack_fog_table([](double density) { return density; }));
            rig.show_source(CombinerSource::Constant), rig.merger.alpha_test = {true, Compare::Greater, 200};
        },
        [](auto&, auto& rig) { rig.merger.mode = MergerMode::ShadowMap; }};
    const bool as_if_rendered = GENERATE(false, true);
    Dice dice(14);
    std::array<u32, 256> colors{};
    for (u32& color : colors) color = dice.word();
    for (u32 round = 0; round < changes.size(); ++round) {
        Layer layer = noise_layer(dice, 64, 64, {1.25, -2});
        Rig rig(48, 40);
        TextureUnit& unit = bind_layer(rig, 0, layer, as_if_rendered);
        rig.set(ProceduralState{});
        rig.set_procedural_table(ProceduralTable::Color, colors);
        rig.merger.alpha_test = {true, Compare::NotEqual, 77};
        changes[round](unit, rig);
        layer.width = unit.width;
        layer.height = unit.height;
        cover_with_layers(rig, {&layer, 1}, {.uv0 = {0, 0, 0.75F}});
        const std::vector<Rgba8> singly = rig.pixels_when_watched();
        CAPTURE(as_if_rendered, round);
        REQUIRE(rig.difference_from([&](u32 x, u32 y) { return singly[48 * y + x]; }) == kNoDifference);
    }
}

TEST_CASE("Corners that lie texel on pixel still get perspective between them") {
    Dice dice(15);
    Rig rig(64, 64);
    bind_layer(rig, 0, noise_layer(dice, 64, 64));
    rig.cover([](float x, float y) { return RigVertex{.position = {0, 0, -0.5F, 1 + x / 4}, .uv0 = {x, y}}; });
    const std::vector<Rgba8> singly = rig.pixels_when_watched();
    CHECK(rig.difference_from([&](u32 x, u32 y) { return singly[64 * y + x]; }) == kNoDifference);
}

TEST_CASE("Each unit of a screen quad has its own image and shift") {
    Dice dice(16);
    for (u32 round = 0; round < 12; ++round) {
        const auto shift = [&] { return std::array{dice.below(9) - 4.0, dice.below(9) - 4.0}; };
        std::array layers{noise_layer(dice, 64, 32, shift()), noise_layer(dice, 32, 64, shift()), Layer{}};
        layers[2] = layers[0];
        layers[2].offset = shift();
        if (round % 4 == 3) layers[round / 4].scale[0] = 0.5;
        Rig rig(64, 32);
        auto& units = rig.textures.units;
        units[2] = bind_layer(rig, 0, layers[0]);
        bind_layer(rig, 1, layers[1]);
        rig.target.top_row_first = round % 2 == 0;
        rig.textures.unit2_uses_set1 = round == 4;
        set_both_halves(rig.combiners.stages[0], CombinerOp::Add, CombinerSource::Texture0, CombinerSource::Texture1);
        set_both_halves(rig.combiners.stages[1], CombinerOp::Subtract, CombinerSource::Previous,
                        CombinerSource::Texture2);
        cover_with_layers(rig, layers);
        if (round == 4) layers[2] = {32, 64, layers[0].texels, layers[1].offset};
        CAPTURE(round);
        REQUIRE(rig.difference_from([&](u32 x, u32 y) {
            const std::array seen{layers[0].seen_at(units[0], x, y), layers[1].seen_at(units[1], x, y),
                                  layers[2].seen_at(units[2], x, y)};
            return from_channels([&](std::size_t c) { return std::min(seen[0][c] + seen[1][c], 255) - seen[2][c]; });
        }) == kNoDifference);
    }
}

TEST_CASE("Over a nearly uniform image, just the fragments that pass the alpha test reach depth and stencil") {
    constexpr Rgba8 kPlain{90, 100, 110, 120};
    Dice dice(17);
    for (u32 round = 0; round < 48; ++round) {
        // Odd texels differ by one, in one channel. The alpha that is tested may come from another.
        Layer layer{64, 32, std::vector(2048, kPlain), {1, -1}};
        for (u32 odd = 0; odd < (round < 8 ? 0 : 8); ++odd) {
            const u32 step = 1U << 8 * (odd % 4);
            layer.texels[dice.below(2048)] = Rgba8::from_word(odd < 4 ? kPlain.word() + step : kPlain.word() - step);
        }
        if (round >= 40) {
            // Blocks of pixels that are each uniform, but not all alike.
            layer.offset = {};
            for (u32 n = 0; n < 2048; ++n)
                layer.texels[n] = Rgba8::from_word(kPlain.word() + (n % 64 / 4 + n / 256) % 3 * 0x101 - 0x101);
        }
        const u32 tested = round / 8 % 4;
        Rig rig(64, 32);
        const TextureUnit& unit = bind_layer(rig, 0, layer);
        rig.combiners.stages[0].alpha.operands[0] = static_cast<AlphaOperand>((2 * tested + 2) % 8);
        const AlphaTest test = rig.merger.alpha_test = {true, static_cast<Compare>(round % 8), kPlain[tested]};
        rig.merger.depth = {};
        rig.merger.stencil = {.enabled = true, .on_pass = StencilOp::Increment};
        cover_with_layers(rig, {&layer, 1});
        std::vector<u32> depths(2048);
        CAPTURE(round);
        REQUIRE(rig.difference_from([&](u32 x, u32 y) {
            Rgba8 color = layer.seen_at(unit, x, y);
            color.a = color[tested];
            if (!holds(test.function, color.a, test.reference)) return Rgba8{};
            depths[tiled_index(x, 31 - y, 64)] = 0x017FFFFF;
            return color;
        }) == kNoDifference);
        REQUIRE(std::ranges::equal(rig.gpu().memory(rig.target.depth_address, 4 * 2048), raw_bytes(depths)));
        REQUIRE(rig.gpu().counters().fragments == 2048);
        REQUIRE(static_cast<i64>(rig.gpu().counters().fragments_passed) == std::ranges::count(depths, 0x017FFFFFU));
    }
}

TEST_CASE("The one texel that passes the alpha test is found under any pixel, at any shift") {
    const u32 height = GENERATE(32U, 30U);
    const u32 number = GENERATE(0U, 1U);
    const u32 place = GENERATE(32U, 35U);
    Layer layer{64, 64, std::vector<Rgba8>(4096)};
    layer.texels[64 * place + place].a = 255;
    Rig rig(32, 32);
    rig.target.height = height;
    rig.raster.viewport = whole_viewport(rig.target);
    bind_layer(rig, number, layer);
    rig.merger.alpha_test = {true, Compare::Greater, 0};
    for (u32 pixel = 0; pixel < 2 * height; ++pixel) {
        layer.offset = {place - 4.0, place - 4.0};
        layer.offset[pixel % 2] = static_cast<i32>(place - pixel / 2);
        cover_with_layers(rig, std::array{layer, layer});
    }
    CAPTURE(height, number, place);
    CHECK(rig.gpu().counters().fragments_passed == 2 * height);
}

TEST_CASE("A uniform image does not make the vertex colour uniform") {
    Rig rig(64, 32);
    bind_layer(rig, 0, {64, 32, std::vector(2048, Rgba8{255, 255, 255, 255})});
    set_both_halves(rig.combiners.stages[0], CombinerOp::Modulate, CombinerSource::Texture0,
                    CombinerSource::VertexColor);
    rig.merger.alpha_test = {true, Compare::Greater, 74};
    rig.cover([](float x, float y) { return RigVertex{.color = {1, 1, 1, x / 2 + 1.0F / 512}, .uv0 = {x, y}}; });
    CHECK(rig.difference_from([](u32 x, u32 /*y*/) {
        return x < 37 ? Rgba8{} : Rgba8{255, 255, 255, static_cast<u8>(2 * x + 1)};
    }) == kNoDifference);
}

TEST_CASE("A screen quad samples a buffer as the draw before it left it, even while it writes that buffer") {
    enum Source { OwnColor, OwnDepth, OverlappingColor, EarlierTarget };
    const Source source = GENERATE(OwnColor, OwnDepth, OverlappingColor, EarlierTarget);
    const double shift = GENERATE(-5, 5);
    Dice dice(18);
    Layer layer = noise_layer(dice, 64, 64);
    Rig rig(64, 64);
    TextureUnit& unit = bind_layer(rig, 0, layer);
    rig.target.color_address = kVramStart + 0x100000;
    cover_with_layers(rig, {&layer, 1});

    unit.address = rig.target.color_address;
    if (source != OwnColor) rig.target.color_address += source == OverlappingColor ? 4096 : 0x10000;
    if (source == OwnDepth) rig.target.depth_address = unit.address;
    rig.merger.depth = {true, Compare::Always};
    rig.merger.alpha_test = {true, Compare::GreaterEqual, 0};
    layer.offset = {shift, shift};
    CAPTURE(source, shift);
    CHECK(difference_from_layer(rig, layer) == kNoDifference);
}

}  // namespace pica200::test
