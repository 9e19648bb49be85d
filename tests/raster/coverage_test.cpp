#include <cmath>

#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

struct GridPoint {
    i64 x;
    i64 y;
};

i64 edge_function(GridPoint a, GridPoint b, GridPoint p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

bool covers_by_the_book(std::array<GridPoint, 3> corners, i64 i, i64 j) {
    const i64 area = edge_function(corners[0], corners[1], corners[2]);
    if (area < 0) std::swap(corners[1], corners[2]);
    for (u32 k = 0; k < 3; ++k) {
        const GridPoint a = corners[k];
        const GridPoint b = corners[(k + 1) % 3];
        const i64 side = edge_function(a, b, {256 * i + 128, 256 * j + 128});
        if (side < 0 || (side == 0 && !(b.y < a.y || (b.y == a.y && b.x > a.x)))) return false;
    }
    return area != 0;
}

/// Each fragment adds its colour to the pixel.
void count_fragments(Rig& rig) { rig.merger.rgb.destination = BlendFactor::One; }

const RigVertex kOneCount = colored({1, 0, 0, 0});

}  // namespace

TEST_CASE("Triangles of every size cover exactly the pixels of the edge functions, on a grid of 1/256") {
    const u32 reach = GENERATE(2, 9, 64);
    const u32 step = GENERATE(1, 128);
    Dice dice(reach + step);
    Rig rig(64, 64);
    rig.target.top_row_first = step == 1;
    count_fragments(rig);
    std::vector<std::array<GridPoint, 3>> triangles(200);
    std::vector<RigVertex> vertices;
    for (auto& triangle : triangles) {
        const GridPoint start{i64{256} * dice.below(65 - reach), i64{256} * dice.below(65 - reach)};
        for (GridPoint& corner : triangle) {
            // Never on a whole column, where diagonals have a rule of their own.
            corner = {start.x + (step * dice.below(reach * 256 / step) | step),
                      start.y + i64{step} * dice.below(reach * 256 / step)};
            vertices.push_back(
                rig.at(static_cast<float>(corner.x) / 256, static_cast<float>(corner.y) / 256, kOneCount));
        }
    }
    rig.draw(vertices);
    for (u32 n = 0; n < 64 * 64; ++n) {
        REQUIRE(rig.dot(n).r == std::count_if(triangles.begin(), triangles.end(), [&](const auto& corners) {
                    return covers_by_the_book(corners, n % 64, n / 64);
                }));
    }
}

TEST_CASE("On a rising diagonal of a power of two, every fourth tie goes to the other triangle") {
    // Measured by coffeepot's pica-lab, for runs of 8 and 12.
    const float run = GENERATE(8.0F, 12.0F);
    Rig rig;
    rig.draw(std::array{rig.at(0, 0), rig.at(run, run), rig.at(0, run)});
    for (u32 i = 0; i < 8; ++i) CHECK((rig.pixel(i, i).r != 0) == (run == 8 && i % 4 == 3));
}

TEST_CASE("A clipped fan has no gap and no double hit") {
    Dice dice(4);
    Rig rig(64, 64);
    count_fragments(rig);
    std::vector<RigVertex> fan{rig.at(30.3F, 20.7F, kOneCount)};
    for (int spoke = 0; spoke < 24; ++spoke) {
        RigVertex vertex = kOneCount;
        vertex.position = {0, 0, -0.25F, dice.between(0.5F, 4)};
        const float radius = dice.between(100, 5000);
        const float angle = static_cast<float>(spoke) * 0.2618F;
        fan.push_back(rig.at(30 + radius * std::cos(angle), 20 + radius * std::sin(angle), vertex));
    }
    fan.push_back(fan[1]);
    rig.draw(fan, Topology::Fan);
    for (u32 n = 0; n < 64 * 64; ++n) REQUIRE(rig.dot(n).r == 1);
    CHECK(rig.gpu().counters().triangles_clipped == 24);
}

TEST_CASE("Among vertices well inside the volume, the clip plane still cuts, and one that is not finite is dropped") {
    Rig rig;
    std::vector<RigVertex> corners;
    for (u32 n = 0; n < 16; ++n) corners.insert(corners.end(), {rig.at(4, 4), rig.at(12, 4), rig.at(4, 8)});
    u32 expected = 0;  // a whole triangle has rows of 7, 5, 3 and 1
    SECTION("a plane") {
        rig.raster.clip_plane_enabled = true;
        rig.raster.clip_plane = {1, 0, 0, 0};
        expected = 16 * (3 + 1);
    }
    SECTION("not finite") {
        corners[0].position[0] = std::numeric_limits<float>::quiet_NaN();
        corners[18].position[3] = std::numeric_limits<float>::infinity();
        expected = 14 * 16;
    }
    rig.draw(corners);
    CHECK(rig.gpu().counters().fragments == expected);
}

TEST_CASE("Attributes are interpolated in perspective and depth on the screen") {
    Rig rig;
    rig.merger.depth = {.function = Compare::Always};
    rig.cover([](float x, float /*y*/) {
        return RigVertex{.position = {0, 0, -3 * x, 1 + 2 * x}, .color = {x, 0, 0, 1}};
    });
    for (u32 i = 0; i < 16; ++i) {
        const double share = (i + 0.5) / 16;
        CHECK(rig.pixel(i, 5).r == static_cast<int>(256 * (share / 3) / (1 - share + share / 3)));
        CHECK(std::abs(rig.depth_and_stencil(i, 5) - share * 0xFFFFFF) < 3);
    }
}

TEST_CASE("The scissor keeps the inside or the outside of its box") {
    const ScissorMode mode = GENERATE(ScissorMode::KeepInside, ScissorMode::KeepOutside);
    Rig rig(64, 64);
    count_fragments(rig);
    rig.raster.scissor = {mode, 3, 6, 41, 58};
    rig.cover(kOneCount);
    for (u32 n = 0; n < 64 * 64; ++n) {
        const bool inside = n % 64 >= 3 && n % 64 <= 41 && n / 64 >= 6 && n / 64 <= 58;
        REQUIRE(rig.dot(n).r == (inside == (mode == ScissorMode::KeepInside) ? 1 : 0));
    }
}

TEST_CASE("A pixel lies where the row order, the format and the block size put it") {
    struct Layout {
        bool top_row_first;
        bool blocks_of_32;
        ColorFormat format;
        u32 offset;
        Bytes bytes;
    };
    // Pixel (45, 2) of 64x64 is in row 61 or row 2. Interleaved, the low bits of 45 give 17 or 81, of 61 give 34 or
    // 674, and of 2 give 8.
    const Layout layout = GENERATE(Layout{true, false, ColorFormat::Rgba8, 4 * (64 * 61 + 51), {4, 3, 2, 1}},
                                   Layout{false, false, ColorFormat::Rgba8, 4 * (64 * 5 + 25), {4, 3, 2, 1}},
                                   Layout{true, false, ColorFormat::Rgb8, 3 * (64 * 61 + 51), {3, 2, 1}},
                                   Layout{true, true, ColorFormat::Rgba8, 4 * (1024 * 3 + 755), {4, 3, 2, 1}});
    Rig rig(64, 64, layout.format);
    rig.target.top_row_first = layout.top_row_first;
    rig.target.blocks_of_32 = layout.blocks_of_32;
    rig.raster.scissor = {ScissorMode::KeepInside, 45, 2, 45, 2};
    rig.cover(Rgba8{1, 2, 3, 4});
    const Surface linear = rig.allocate_surface(64, 64, layout.format);
    rig.transfer(color_surface(rig.target), linear);

    Bytes expected(layout.bytes.size() * 64 * 64);
    std::copy(layout.bytes.begin(), layout.bytes.end(), expected.begin() + layout.offset);
    const ByteView memory = rig.gpu().memory(rig.target.color_address, static_cast<u32>(expected.size()));
    CHECK(std::equal(memory.begin(), memory.end(), expected.begin()));
    CHECK(rig.gpu().read_surface(linear).at(45, layout.top_row_first ? 61 : 2).b == 3);
}

TEST_CASE("A colour channel can be flat in one triangle and vary in the next") {
    const u32 side = GENERATE(2U, 8U, 32U);
    const u32 rarity = GENERATE(2U, 16U);
    Dice dice(side);
    Rig rig(64, 64);
    std::vector<RigVertex> corners;
    std::vector<Rgba8> expected(4096);
    for (u32 left = 0; left < 64; left += side) {
        for (u32 bottom = 0; bottom < 64; bottom += side) {
            // At most one channel rises, by two for each pixel along one axis.
            const Rgba8 start = dice.color();
            const u32 rising = dice.below(rarity) == 0 ? dice.below(4) : 4;
            const bool along_x = dice.below(2) == 0;
            const auto value = [&](std::size_t c, u32 x, u32 y) {
                return c == rising ? start[c] / 2 + 2 * (along_x ? x : y) : start[c];
            };
            for (const u32 corner : {0, 1, 2, 2, 1, 3}) {
                const u32 x = corner % 2 * side;
                const u32 y = corner / 2 * side;
                corners.push_back(rig.at(static_cast<float>(left + x), static_cast<float>(bottom + y),
                                         colored(from_channels([&](std::size_t c) { return value(c, x, y); }))));
            }
            for (u32 n = 0; n < side * side; ++n) {
                expected[64 * (bottom + n / side) + left + n % side] =
                    from_channels([&](std::size_t c) { return value(c, n % side, n / side) + (c == rising ? 1 : 0); });
            }
        }
    }
    rig.draw(corners);
    CHECK(rig.difference_from([&](u32 x, u32 y) { return expected[64 * y + x]; }) == kNoDifference);
}

}  // namespace pica200::test
