#include <algorithm>

#include "pica200/base/tiling.h"
#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

int factor_by_the_book(BlendFactor factor, std::size_t channel, Rgba8 source, Rgba8 stored, Rgba8 constant) {
    const auto code = static_cast<std::size_t>(factor);
    if (code >= 14) return channel == 3 ? 255 : std::min<int>(source.a, 255 - stored.a);
    const int value = std::array<int, 7>{0,        source[channel],   stored[channel], source.a,
                                         stored.a, constant[channel], constant.a}[code / 2];
    return code % 2 == 1 ? 255 - value : value;
}

Rgba8 blend_by_the_book(const MergerState& state, Rgba8 source, Rgba8 stored) {
    const auto channel = [&](std::size_t c) {
        const BlendFunction& function = c == 3 ? state.alpha : state.rgb;
        const int p = product8(source[c], factor_by_the_book(function.source, c, source, stored, state.blend_color));
        const int q =
            product8(stored[c], factor_by_the_book(function.destination, c, source, stored, state.blend_color));
        const std::array results{p + q, p - q, q - p, std::min(p, q), std::max(p, q), p + q, p + q, p + q};
        return state.write_channel[c]
                   ? static_cast<u8>(std::clamp(results[static_cast<std::size_t>(function.equation)], 0, 255))
                   : stored[c];
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

/// Triangles that all cover pixel (0, 0) and nothing else.
void draw_pile(Rig& rig, const std::vector<RigVertex>& layers) {
    std::vector<RigVertex> corners;
    for (const RigVertex& layer : layers)
        corners.insert(corners.end(), {rig.at(0, 0, layer), rig.at(1, 0, layer), rig.at(0.5F, 1, layer)});
    rig.draw(corners);
}

RigVertex at_nearness(Rgba8 color, float nearness) {
    RigVertex vertex = colored(color);
    vertex.position[2] = -nearness;
    return vertex;
}

/// The next draws reach only these two rows.
void keep_to_strip(Rig& rig, u32 strip) {
    rig.raster.scissor = {ScissorMode::KeepInside, 0, static_cast<u16>(2 * strip), 1023,
                          static_cast<u16>(2 * strip + 1)};
}

}  // namespace

TEST_CASE("All eight equations and sixteen factors blend in submission order, in every format") {
    Dice dice(5);
    for (u32 round = 0; round < 160; ++round) {
        const auto format = static_cast<ColorFormat>(round < 128 ? 0 : round % 5);
        Rig rig(8, 8, format);
        const auto narrowed = [&](Rgba8 color) { return unpack_pixel(format, pack_pixel(format, color)); };
        const auto factor = [&] { return static_cast<BlendFactor>(dice.below(16)); };
        rig.merger.rgb = {static_cast<BlendEquation>(round % 8), static_cast<BlendFactor>(round / 8 % 16), factor()};
        rig.merger.alpha = {static_cast<BlendEquation>(dice.below(8)), factor(), factor()};
        rig.merger.blend_color = dice.color();
        rig.merger.write_channel[round % 4] = round % 7 != 0;
        Rgba8 expected = narrowed(dice.color());
        rig.clear_color(rig.target, expected);
        std::vector<RigVertex> layers;
        for (u32 layer = 0; layer <= round % 3; ++layer) {
            const Rgba8 color = dice.color();
            layers.push_back(colored(color));
            expected = narrowed(blend_by_the_book(rig.merger, color, expected));
        }
        draw_pile(rig, layers);
        CAPTURE(round);
        REQUIRE(rig.pixel() == expected);
    }
}

TEST_CASE("Whole rows blend by the book with every pair of factors") {
    enum Variant { SameForAlpha, OwnAlpha, OwnEquation, Masked, Unread };
    constexpr u32 kWidth = 16;
    constexpr u32 kHeight = 512;
    const Variant variant = GENERATE(SameForAlpha, OwnAlpha, OwnEquation, Masked, Unread);
    Dice dice(variant);
    Rig rig(kWidth, kHeight);
    std::vector<Rgba8> expected = random_texels(dice, kWidth * kHeight);
    rig.copy(rig.bind(0, kWidth, kHeight, expected).address, rig.target.color_address, 4 * kWidth * kHeight);
    // A quarter of each row is clear, and a quarter opaque.
    std::vector<Rgba8> sources = random_texels(dice, kWidth * kHeight);
    for (u32 n = 0; n < sources.size(); ++n) sources[n].a = n % kWidth < 4 ? 0 : n % kWidth < 8 ? 255 : sources[n].a;
    rig.bind(0, kWidth, kHeight, sources);
    rig.target.color_read = variant != Unread;
    for (u32 pair = 0; pair < 256; ++pair) {
        MergerState& merger = rig.merger;
        merger.alpha = merger.rgb = {static_cast<BlendEquation>(variant == OwnEquation ? 1 + dice.below(4) : 0),
                                     static_cast<BlendFactor>(pair / 16), static_cast<BlendFactor>(pair % 16)};
        if (variant == OwnAlpha)
            merger.alpha = {{}, static_cast<BlendFactor>(dice.below(8)), static_cast<BlendFactor>(dice.below(8))};
        merger.blend_color = dice.color();
        merger.write_channel.fill(true);
        merger.write_channel[dice.below(4)] = variant != Masked;
        keep_to_strip(rig, pair);
        rig.cover([](float x, float y) { return RigVertex{.uv0 = {x, y}}; });
        for (u32 n = 2 * kWidth * pair; n < 2 * kWidth * (pair + 1); ++n)
            expected[n] = blend_by_the_book(merger, sources[n], variant == Unread ? Rgba8{} : expected[n]);
    }
    CAPTURE(variant);
    CHECK(rig.difference_from([&](u32 x, u32 y) { return expected[kWidth * y + x]; }) == kNoDifference);
}

TEST_CASE("Whole rows are tested against depth by the book, with and without the stencil") {
    constexpr u32 kWidth = 16;
    constexpr u32 kHeight = 512;
    constexpr u32 kDepth = 0x7FFFFF;
    Dice dice(9);
    Rig rig(kWidth, kHeight);
    std::vector<u32> stored(kWidth * kHeight);
    for (u32& word : stored)
        word = dice.word() << 24 | (dice.below(4) == 0 ? dice.word() >> 8 : kDepth - 1 + dice.below(3));
    rig.copy(rig.load(SharedBytes::copy_of(raw_bytes(stored))), rig.target.depth_address, 4 * kWidth * kHeight);
    std::vector<Rgba8> colors(stored.size());
    for (u32 strip = 0; strip < kHeight / 2; ++strip) {
        const auto operation = [&](u32 choices) { return static_cast<StencilOp>(dice.below(choices)); };
        const DepthTest depth = rig.merger.depth = {true, static_cast<Compare>(strip % 8), strip % 16 < 8};
        const StencilTest stencil = rig.merger.stencil = {.enabled = strip >= 32,
                                                          .function = strip < 192 ? Compare::Always : Compare::Less,
                                                          .reference = dice.color().a,
                                                          .write_mask = dice.below(2) == 0 ? u8{255} : dice.color().a,
                                                          .on_depth_fail = operation(strip < 128 ? 1 : 3),
                                                          .on_pass = operation(4)};
        keep_to_strip(rig, strip);
        rig.cover(Rgba8{1, 2, 3, 4});
        for (u32 n = 2 * kWidth * strip; n < 2 * kWidth * (strip + 1); ++n) {
            u32& word = stored[tiled_index(n % kWidth, kHeight - 1 - n / kWidth, kWidth)];
            const u32 old = word >> 24;
            if (!holds(stencil.function, stencil.reference, old)) continue;
            const bool passes = holds(depth.function, kDepth, word & 0xFFFFFF);
            const std::array<u32, 4> results{old, 0, stencil.reference, std::min(old + 1, 255U)};
            const u32 result = results[static_cast<u32>(passes ? stencil.on_pass : stencil.on_depth_fail)];
            if (stencil.enabled) word ^= ((old ^ result) & stencil.write_mask) << 24;
            if (passes && depth.write) word = (word & 0xFF000000) | kDepth;
            if (passes) colors[n] = {1, 2, 3, 4};
        }
    }
    CHECK(rig.difference_from([&](u32 x, u32 y) { return colors[kWidth * y + x]; }) == kNoDifference);
    CHECK(std::ranges::equal(rig.gpu().memory(rig.target.depth_address, 4 * kWidth * kHeight), raw_bytes(stored)));
}

TEST_CASE("Fragments of one batch on one pixel are tested one after the other") {
    Dice dice(6);
    Rig rig;
    rig.merger.depth = {};
    rig.merger.stencil = {.enabled = true, .on_depth_fail = StencilOp::IncrementWrap};
    std::vector<RigVertex> layers;
    float nearest = 0;
    Rgba8 color;
    u32 failures = 0;
    for (u32 layer = 0; layer < 300; ++layer) {
        const Rgba8 own = dice.color();
        const float nearness = dice.between(0, 1);
        layers.push_back(at_nearness(own, nearness));
        failures += nearness > nearest ? 0 : 1;
        if (nearness > nearest) color = own;
        nearest = std::max(nearest, nearness);
    }
    draw_pile(rig, layers);
    CHECK(rig.pixel() == color);
    CHECK(rig.depth_and_stencil() == (failures << 24 | static_cast<u32>(double{nearest} * 0xFFFFFF)));
}

TEST_CASE("A fragment that fails the alpha test leaves depth and stencil alone") {
    Rig rig;
    rig.merger.depth = {};
    rig.merger.alpha_test = {true, Compare::Greater, 100};
    rig.merger.stencil = {.enabled = true, .on_depth_fail = StencilOp::Invert, .on_pass = StencilOp::Increment};
    draw_pile(
        rig, {at_nearness({1, 1, 1, 100}, 0.75F), at_nearness({2, 2, 2, 101}, 0.5F), at_nearness({3, 3, 3, 0}, 0.25F)});
    CHECK(rig.pixel() == Rgba8{2, 2, 2, 101});
    CHECK(rig.depth_and_stencil() == 0x017FFFFF);
    rig.pixels_when_watched();
    CHECK(rig.gpu().history().back().outcome == FragmentOutcome::FailedAlpha);
}

TEST_CASE("With its read switch off, a buffer counts as zero") {
    Rig rig;
    rig.clear_color(rig.target, {100, 100, 100, 100});
    rig.clear_depth(rig.target, 0xFFFFFF, 0x55);
    rig.target.color_read = rig.target.depth_read = false;
    rig.merger.depth = {};
    rig.merger.stencil = {
        .enabled = true, .function = Compare::Equal, .write_mask = 0x0F, .on_pass = StencilOp::Increment};
    rig.merger.rgb.destination = BlendFactor::One;
    rig.merger.write_channel[2] = false;
    rig.cover(Rgba8{1, 2, 3, 4});
    CHECK(rig.pixel() == Rgba8{1, 2, 0, 4});
    CHECK(rig.depth_and_stencil() == 0x017FFFFF);
}

TEST_CASE("Depth that may not be read counts as zero without a stencil test too") {
    Rig rig;
    rig.clear_depth(rig.target, 0xFFFFFF);
    rig.target.depth_read = false;
    rig.merger.depth = {};
    rig.cover(Rgba8{1, 2, 3, 4});
    CHECK(rig.pixel() == Rgba8{1, 2, 3, 4});
    CHECK(rig.depth_and_stencil() == 0x7FFFFF);
}

TEST_CASE("The early depth test rejects nothing") {
    Rig rig;
    rig.cover(Rgba8{1, 1, 1, 1});
    for (const auto [id, value] : {RegisterValue{0x061, 3},
                                   {0x06A, 0},
                                   {reg::kEarlyDepthClear, 1},
                                   {reg::kEarlyDepthTest1, 1},
                                   {reg::kEarlyDepthTest2, 1}})
        rig.write_register(id, value);
    rig.cover(Rgba8{9, 9, 9, 9});
    CHECK(rig.pixel().r == 9);
}

TEST_CASE("Where the two buffers share bytes, colour is kept") {
    Rig rig;
    rig.target.depth_address = rig.target.color_address;
    rig.merger.depth = {};
    rig.cover(Rgba8{1, 2, 3, 4});
    CHECK(rig.pixel(7, 7) == Rgba8{1, 2, 3, 4});
}

}  // namespace pica200::test
