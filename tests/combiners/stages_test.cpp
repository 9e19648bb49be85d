#include <algorithm>
#include <cmath>

#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

int combine_by_the_book(CombinerOp op, int a, int b, int c) {
    switch (op) {
        case CombinerOp::Replace: return a;
        case CombinerOp::Modulate: return product8(a, b);
        case CombinerOp::Add: return a + b;
        case CombinerOp::AddSigned: return a + b - 128;
        case CombinerOp::Interpolate: return product8(a, c) + product8(b, 255 - c);
        case CombinerOp::Subtract: return a - b;
        case CombinerOp::MultiplyAdd: return product8(a, b) + c;
        default: return product8(std::min(a + b, 255), c);
    }
}

}  // namespace

TEST_CASE("Each operation rounds its products, then scales, then saturates") {
    using enum CombinerOp;
    const CombinerOp op = GENERATE(Replace, Modulate, Add, AddSigned, Interpolate, Subtract, MultiplyAdd, AddMultiply);
    const int shift = GENERATE(0, 1, 2);
    Dice dice(3);
    std::vector<Rgba8> colors(256);
    std::vector<RigVertex> points;
    points.reserve(colors.size());
    for (Rgba8& color : colors) points.push_back(colored(color = dice.color()));
    Rig rig;
    rig.combiners.stages[0].rgb = {
        op, {}, {RgbOperand::Red, RgbOperand::OneMinusGreen, RgbOperand::Blue}, static_cast<CombinerScale>(shift)};
    rig.dot_each(points);
    for (std::size_t n = 0; n < colors.size(); ++n) {
        REQUIRE(
            rig.dot(n).g ==
            std::clamp(combine_by_the_book(op, colors[n].r, 255 - colors[n].g, colors[n].b) * (1 << shift), 0, 255));
    }
}

TEST_CASE("Stage 0 has no previous result and no buffer") {
    Rig rig;
    rig.combiners.stages[0] = {
        .rgb = {.sources = {CombinerSource::Previous, CombinerSource::VertexColor, CombinerSource::Constant}},
        .alpha = {.sources = {CombinerSource::Buffer}},
        .constant = {1, 2, 3, 4}};
    rig.cover(Rgba8{50, 60, 70, 80});
    CHECK(rig.pixel() == Rgba8{1, 2, 3, 0});
}

TEST_CASE("The buffer lags one stage") {
    const auto [reader, red] = GENERATE(table<u32, int>({{1, 7}, {2, 50}}));
    Rig rig;
    rig.combiners.buffer_color = {7, 7, 7, 7};
    rig.combiners.stages[0].rgb.update_buffer = true;
    rig.combiners.stages[reader].rgb.sources[0] = CombinerSource::Buffer;
    rig.cover(Rgba8{50, 60, 70, 80});
    CHECK(rig.pixel().r == red);
}

TEST_CASE("Gas particles add up two densities, the second weighted by depth") {
    Rig rig;
    rig.clear_depth(rig.target, 0x400000);
    rig.merger = {.mode = MergerMode::GasDensity, .gas_weight = GasDepthWeight::Greater, .gas_depth_scale = 2};
    rig.cover(Rgba8{200, 0, 0, 0}, 0.5F);    // a quarter in front: half its density
    rig.cover(Rgba8{150, 0, 0, 0}, 0.125F);  // behind: none
    rig.cover(Rgba8{30, 0, 0, 0}, 1);        // far in front: all
    CHECK(rig.stored(rig.target.color_address, 4, 3, 4) == (130 << 16 | 380));
    CHECK(rig.depth_and_stencil() == 0x400000);
    CHECK(rig.gpu().registers()[reg::kGasMaxFeedback] == 380);
}

TEST_CASE("Gas is shaded from its density through the colour and fog tables") {
    // A plain density of 306 = 1.2 * 255, over a maximum of 4, is 0.3: entry 2 and 0.4 of its step.
    // A depth density of 255 with an attenuation of 1/2 is fog entry 64.
    Rig rig;
    rig.bind(0, 8, 8, std::vector<Rgba8>(64, {0, 255, 1, 50}));
    std::array<u32, 16> colors{};
    colors[2] = 0x00FF7F;
    colors[10] = 0x30C810;
    std::array<u32, 128> fog{};
    fog[64] = 1228 << 13;
    rig.set_gas_table(colors);
    rig.set_fog_table(fog);
    rig.combiners.fog_mode = FogMode::Gas;
    rig.combiners.gas = {.attenuation = 0.5F, .inverse_max_density = 0.25F};
    rig.cover();
    CHECK(rig.pixel() == Rgba8{16 + 102, 200 - 102, 48, 153});
}

TEST_CASE("Fog mixes by an entry's value and step, and leaves alpha alone") {
    const bool flipped = GENERATE(false, true);
    Dice dice(4);
    std::array<u32, 128> entries{};
    for (u32& entry : entries) entry = dice.word() >> 8;
    const std::vector<Rgba8> texels = random_texels(dice, 64 * 32);
    const Rgba8 fog = dice.color();
    Rig rig(64, 32);
    rig.bind(0, 64, 32, texels);
    rig.set_fog_table(entries);
    rig.combiners.fog_mode = FogMode::Fog;
    rig.combiners.flip_fog_depth = flipped;
    rig.combiners.fog_color = fog;
    const auto depth_at = [](float x, float y) { return x * 31 / 32 + y / 32; };
    rig.cover([&](float x, float y) { return RigVertex{.position = {0, 0, -depth_at(x, y), 1}, .uv0 = {x, y}}; });
    CHECK(rig.difference_from([&](u32 x, u32 y) {
        const float depth = depth_at((static_cast<float>(x) + 0.5F) / 64, (static_cast<float>(y) + 0.5F) / 32);
        const float position = 128 * (flipped ? 1 - depth : depth);
        const u32 entry = entries[static_cast<u32>(position)];
        const float value = static_cast<float>(entry >> 13) +
                            static_cast<float>(sign_extend(entry & 0x1FFF, 13)) * (position - std::floor(position));
        const float clear = std::clamp(value / 2047, 0.0F, 1.0F);
        const Rgba8 own = texels[64 * y + x];
        return from_channels(
            [&](std::size_t c) { return c == 3 ? own.a : clear * own[c] + (1 - clear) * fog[c] + 0.5F; });
    }) == kNoDifference);
}

}  // namespace pica200::test
