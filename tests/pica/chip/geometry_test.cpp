#include "pica200/base/floats.h"
#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

const std::string kPointShader =
    ".out clip position\n.out tint color\n.proc main\nmov clip, v0\nmov tint, v1\nend\n.end";

/// Covers the pixel above and right of `place`, on a target of 16. `before` runs first and sets r1 to the colour.
std::string dot_emitter(const std::string& mode, const std::string& place, const std::string& before) {
    return ".gsh " + mode + R"(
        .constf right(0.125, 0, 0, 0)
        .constf up(0.0625, 0.125, 0, 0)
        .constf step(0.00390625, 0, 0, 0)
        .out clip position
        .out tint color
        .entry dot
        .proc dot
        )" +
           before + "\nmov r0, " + place + R"(
            setemit 0
            mov clip, r0
            mov tint, r1
            emit
            setemit 1
            add clip, right, r0
            mov tint, r1
            emit
            setemit 2, prim
            add clip, up, r0
            mov tint, r1
            emit
            end
        .end)";
}

std::vector<RigVertex> numbered_points(const Rig& rig, u32 count) {
    std::vector<RigVertex> points;
    for (u32 n = 0; n < count; ++n) {
        const u32 row = n / 16;
        points.push_back(
            rig.at(static_cast<float>(n % 16), static_cast<float>(row), colored({static_cast<u8>(n), 0, 0, 255})));
    }
    return points;
}

}  // namespace

TEST_CASE("A geometry shader runs on many primitives at once, from inputs or from uniforms") {
    const bool fixed = GENERATE(false, true);
    Rig rig;
    rig.use_shader(kPointShader, fixed ? dot_emitter("fixed c20 c4 1", "c4", "mov r1, c5")
                                       : dot_emitter("point c0", "v0", "mov r1, v1"));
    rig.draw(numbered_points(rig, 200));
    for (u32 n = 0; n < 200; ++n) REQUIRE(rig.dot(n) == Rgba8{static_cast<u8>(n), 0, 0, 255});
    CHECK(rig.gpu().diagnostics().empty());
}

TEST_CASE("A geometry shader keeps its registers from one run and one draw to the next") {
    Rig rig;
    rig.use_shader(kPointShader, dot_emitter("point c0", "v0", "add r1, step, r1"));
    const std::vector<RigVertex> points = numbered_points(rig, 200);
    rig.draw(std::span(points).first(130));
    rig.draw(std::span(points).subspan(130));
    for (u32 n = 0; n < 200; ++n) REQUIRE(rig.dot(n).r == n + 1);
}

TEST_CASE("Vertices that were emitted once serve any number of later triangles") {
    Rig rig;
    std::string shader = dot_emitter("point c0", "v0", ".consti times(99, 0, 1, 0)\nmov r1, v1");
    shader.replace(shader.rfind("end\n"), 0, ".end\n.end\n");
    shader.replace(shader.find("setemit 2"), 0, "for times\nfor times\n");
    rig.use_shader(kPointShader, shader);
    rig.draw(numbered_points(rig, 1));
    CHECK(rig.gpu().counters().fragments == 10000);
}

TEST_CASE("One run of a geometry shader can emit any number of triangles, which are drawn in order") {
    // Each point draws its pixel 100 x 100 times, in a red that rises with each hundred.
    Rig rig;
    std::string shader = dot_emitter("point c0", "v0",
                                     ".consti times(99, 0, 1, 0)\n.constf start(0, 0.00390625, 0, 1)\n"
                                     "mov r1, start\nfor times\nadd r1, step, r1\nfor times");
    shader.replace(shader.rfind("end\n"), 0, ".end\n.end\n");
    rig.use_shader(kPointShader, shader);
    std::vector<RigVertex> points = numbered_points(rig, 3);
    points[0] = rig.at(-5, 0);  // its triangles keep their numbers, though clipping drops them
    rig.draw(points);
    Gpu gpu({.threads = GENERATE(1U, 3U)});
    gpu.replay(rig.finish(), {.watch = {{0, 2, 15}}});
    CHECK(gpu.counters().triangles == 30000);
    CHECK(gpu.counters().fragments == 20000);
    CHECK(gpu.diagnostics().empty());
    REQUIRE(gpu.history().size() == 10000);
    for (u32 n = 0; n < 10000; ++n) {
        const FragmentRecord& record = gpu.history()[n];
        REQUIRE((record.triangle == 20000 + n && record.after.color.r == 1 + n / 100));
    }
}

TEST_CASE("Only a restart ends a strip, so it goes on in the next draw") {
    Rig rig;
    rig.raster.cull = CullMode::Clockwise;
    rig.send_state();
    rig.set_mesh(std::array{rig.at(0, 0), rig.at(16, 0), rig.at(0, 16), rig.at(16, 16)});
    rig.draw_arrays(0, 3, Topology::Strip);
    const bool restarts = GENERATE(false, true);
    if (restarts) rig.write_register(reg::kRestartPrimitive, 1);
    for (const auto [id, value] : {RegisterValue{reg::kFirstVertex, 3}, {reg::kVertexCount, 1}, {reg::kDrawArrays, 0}})
        rig.write_register(id, value);
    CHECK(rig.pixel(1, 1).r == 255);
    CHECK(rig.pixel(14, 14).r == (restarts ? 0 : 255));
}

TEST_CASE("Immediate vertices are drawn with the state that they were sent under") {
    Rig rig;
    rig.show_source(CombinerSource::Constant);
    rig.cover(RigVertex{.position = {0, 0, 5, 1}});  // sends the state, and is clipped away
    rig.write_register(reg::kPrimitiveConfig, 0, 0b0010);
    rig.write_register(reg::kFixedAttributeIndex, 15);
    for (const float x : {0.0F, 8.0F}) {
        rig.write_register(0x0C3, x == 0 ? 11 : 22);
        for (const RigVertex& vertex : {rig.at(x, 0), rig.at(x + 8, 0), rig.at(x, 8)}) {
            for (const Floats4& attribute : std::bit_cast<std::array<Floats4, 6>>(vertex)) {
                const std::array raw{Float24::encode(attribute[0]), Float24::encode(attribute[1]),
                                     Float24::encode(attribute[2]), Float24::encode(attribute[3])};
                for (const u32 word : pack_float24_vector(raw)) rig.write_register(reg::kFixedAttributeData, word);
            }
        }
    }
    CHECK(rig.pixel(1, 1).r == 11);
    CHECK(rig.pixel(9, 1).r == 22);
}

TEST_CASE("Vertices that no index names are not shaded") {
    Rig rig;
    rig.send_state();
    rig.set_mesh(std::array{rig.at(0, 0), RigVertex{.color = {-1, 0, 0, 0}}, rig.at(16, 0), rig.at(0, 16)});
    rig.draw_elements(SharedBytes(Bytes{3, 0, 2}), IndexType::U8);
    CHECK(rig.pixel(1, 1).r == 255);
    CHECK(rig.gpu().diagnostics().empty());
}

TEST_CASE("The vertices of an earlier draw are neither shaded again nor reported again") {
    Rig rig;
    rig.send_state();
    rig.set_mesh(
        std::array{rig.at(0, 0), rig.at(16, 0), rig.at(0, 16), RigVertex{.color = {-1, 0, 0, 0}}, rig.at(0, 16)});
    rig.draw_elements(SharedBytes(Bytes{0, 1, 2, 2, 3, 4}), IndexType::U8);
    rig.draw_elements(SharedBytes(Bytes{0, 1, 4}), IndexType::U8);
    rig.draw_arrays(0, 5, Topology::Strip);
    rig.draw_arrays(0, 3, Topology::Strip);
    REQUIRE(rig.gpu().diagnostics().size() == 1);
    CHECK(rig.gpu().diagnostics()[0].count == 2);
}

}  // namespace pica200::test
