#include <cmath>

#include "pica200/base/isa.h"
#include "pica200/pica/language/assembler.h"
#include "pica200/pica/shader/store.h"
#include "pica200/pica/shader/unit.h"
#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

using InputPair = std::array<Row, 2>;

/// Runs the code with r0 and r1 set from each pair, on every instruction set, and gives o0.
/// Uniform cN holds N; i0 is (2, 3, 4) and i1 is (1, 20, 1).
std::vector<Floats4> outputs_of(const std::string& code, const std::vector<InputPair>& inputs,
                                const std::string& procedures = {}) {
    const ShaderProgram program =
        assemble(".out result position\n.proc main\nmov r0, v0\nmov r1, v1\n" + code + "\nend\n.end\n" + procedures);
    ShaderStore store(kVertexCodeWords);
    store.load({program.code, program.descriptors});
    for (u32 number = 0; number < kFloatUniforms; ++number) store.uniforms()[number].fill(static_cast<float>(number));
    const ShaderRun run{store.operations(),
                        kVertexCodeWords,
                        {.integers = {{{2, 3, 4}, {1, 20, 1}}}},
                        store.uniforms().data(),
                        0,
                        true,
                        0b1111};
    const auto count = static_cast<u32>(inputs.size());
    Lanes<i32> numbers{};
    for (u32 lane = 0; lane < count; ++lane) numbers[lane] = static_cast<i32>(lane);

    std::vector<Floats4> first;
    for (const Isa isa : runnable_isas()) {
        const auto kernels = kernels_for<ShaderKernels>(isa);
        const auto unit = std::make_unique<ShaderUnit>(kernels);
        for (u32 input = 0; input < 2; ++input)
            unit->feed(input, {reinterpret_cast<const u8*>(&inputs[0][input]), sizeof(InputPair)}, numbers, count);
        unit->run(run, count);
        std::vector<Floats4> results(count);
        for (u32 n = 0; n < 4 * count; ++n)
            results[n / 4][n % 4] =
                std::isnan(unit->output_planes()[n % 4][n / 4]) ? -12345 : unit->output_planes()[n % 4][n / 4];
        if (first.empty()) first = results;
        REQUIRE(results == first);
    }
    return first;
}

/// NaN is given as -12345.
Floats4 output_of(const std::string& code, Floats4 a = {}, Floats4 b = {}, const std::string& procedures = {}) {
    return outputs_of(code, {{Row{a}, Row{b}}}, procedures)[0];
}

float truncated_to_float24(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return static_cast<float>(std::ldexp(std::trunc(std::ldexp(fraction, 17)), exponent - 17));
}

}  // namespace

TEST_CASE("Every product and sum is truncated to 16 fraction bits") {
    Dice dice(7);
    std::vector<InputPair> inputs(kShaderLanes);
    for (InputPair& pair : inputs) {
        for (u32 n = 0; n < 8; ++n)
            pair[n / 4][n % 4] =
                truncated_to_float24(std::ldexp(static_cast<i32>(dice.word()), -35 + static_cast<int>(dice.below(8))));
    }
    const std::vector<Floats4> results = outputs_of(
        "dp4 result.x, r0, r1\nmad result.y, r0.x, r1.x, r1.y\nrcp result.z, r0.x\ndph result.w, r0, r1", inputs);
    for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
        const auto term = [&](std::size_t axis) -> double {
            return truncated_to_float24(double{inputs[lane][0][axis]} * inputs[lane][1][axis]);
        };
        const double three = truncated_to_float24(truncated_to_float24(term(0) + term(1)) + term(2));
        const Row& b = inputs[lane][1];
        REQUIRE(results[lane] == Floats4{truncated_to_float24(three + term(3)), truncated_to_float24(term(0) + b[1]),
                                         truncated_to_float24(1.0 / inputs[lane][0][0]),
                                         truncated_to_float24(three + b[3])});
    }
    CHECK(output_of("add result, r0, r1", {1, -1, 0x1p63F, 0x1.8p-62F}, {-0x1p-60F, 0x1p-60F, 0x1p63F, -0x1p-62F}) ==
          Floats4{1 - 0x1p-17F, 0x1p-17F - 1, kInfinity, 0});
}

TEST_CASE("Special values behave as measured on consoles") {
    // From aroulin's fp-tests and 3dbrew.
    CHECK(output_of("mul result, r0, r1", {0, kInfinity, 0, 0x1p-70F}, {kInfinity, 0, kNan, 0x1p20F}) ==
          Floats4{0, 0, -12345, 0});
    CHECK(output_of("max result, r0, r1", {0, kNan, 0x1p-70F, 0}, {kNan, 0, 0, -kInfinity}) ==
          Floats4{-12345, 0, 0x1p-70F, 0});
    CHECK(output_of("min result, r0, r1", {0, kNan, 1, 2}, {kNan, 0, 2, 1}) == Floats4{-12345, 0, 1, 1});
    CHECK(output_of("sge result.xy, r0, r1\nslt result.zw, r0, r1", {kNan, 1, kNan, 0}, {0, 1, 0, 1}) ==
          Floats4{0, 1, 0, 1});
    CHECK(output_of("rcp result.x, -r0.x\nrsq result.y, r0.y\nlg2 result.z, r0.x\nex2 result.w, r0.z",
                    {0, -1, -kInfinity}) == Floats4{kInfinity, -12345, -kInfinity, 0});
    CHECK(output_of("rsq result.x, r0.x\nex2 result.y, r0.y\nlg2 result.z, r0.x\nflr result.w, r0.z",
                    {16, -3, -0.125F}) == Floats4{0.25F, 0.125F, 4, -1});
    CHECK(output_of("cmp r0, ne, le, r1\nifc cmp.x && !cmp.y\nmov result, c7\n.end", {kNan, kNan})[0] == 7);
}

TEST_CASE("Dot products treat special values as their products and sums do, even in place") {
    CHECK(output_of("dp4 result, r0, r1", {0, 2, 0, 0}, {kInfinity, 3})[0] == 6);
    CHECK(output_of("dp3 result, r0, r1", {0x1p-40F}, {0x1p-40F})[0] == 0);
    CHECK(output_of("dph result, r0, r1", {1}, {0x1p63F, 0, 0, 0x1p63F})[0] == kInfinity);
    CHECK(output_of("dp4 result.x, c0, r0\ndph result.y, c0, r0", {1, 1, 1, 5})[1] == 5);
    CHECK(output_of("dp4 result.x, c0, r0\ndp3 result.y, c0, r1\ndph result.z, c0, r0", {kInfinity, 1, 1, 5},
                    {1, kNan}) == Floats4{0, -12345, 5, 0});
    Rig rig;
    rig.use_shader(rig_shader("mov r0, v2\ndp4 r0.x, r0, v3\nmov tint, r0"));
    rig.cover(RigVertex{.uv0 = {0.25F}, .uv12 = {2, kInfinity}});
    CHECK(rig.pixel().r == 128);
}

TEST_CASE("DST, DSTI and LITP") {
    CHECK(output_of("dst result, r0, r1", {2, 3, 4, 5}, {6, 7, 8, 9}) == Floats4{1, 21, 4, 9});
    CHECK(output_of("dst result, r0, c10", {2, 3, 4, 5}) == Floats4{1, 30, 4, 10});
    CHECK(output_of("litp result, r0", {-2, 300, 4, 5}) == Floats4{0, 128 - 1.0F / 256, 0, 5});
    CHECK(output_of("litp r2, r0\nifc cmp.x && !cmp.y\nmov result, r2\n.end", {2, -300, 4, -5}) ==
          Floats4{2, 1.0F / 256 - 128, 0, 0});
}

TEST_CASE("All sources are read before anything is written") {
    CHECK(output_of("add r0, r0.yxwz, -r0.wzyx\nmov result, r0", {1, 2, 4, 8}) == Floats4{-6, -3, 6, 3});
}

TEST_CASE("An index wraps at 128, reads ones past c95, and counts as 0 beyond a signed byte") {
    const auto [index, value] = GENERATE(table<float, float>({{2.9F, 92},
                                                              {-0.9F, 90},
                                                              {6, 1},
                                                              {40, 2},
                                                              {-91, 1},
                                                              {-128, 90},
                                                              {127, 89},
                                                              {128, 90},
                                                              {-129, 90},
                                                              {kNan, 90},
                                                              {0x1p40F, 90}}));
    CHECK(output_of("mova a0.y, r0.x\nmov result, c90[a0.y]", {index})[0] == value);
}

TEST_CASE("Each vertex reads its own bone, whether or not its neighbours share it") {
    const u32 longest_run = GENERATE(1U, 6U, 60U);
    Dice dice(longest_run);
    std::array<Floats4, 128> rows{};
    rows.fill({1, 1, 1, 1});
    Rig rig(32, 32);
    rig.use_shader(rig_shader(R"(
        mova a0.xy, v2
        dph tint.x, v1, c4[a0.x]
        dph tint.y, c5[a0.x], v1
        dp4 tint.z, c6[a0.y], v1
        mov tint.w, c7[a0.x].y)"));
    for (u32 row = 0; row < kFloatUniforms; ++row) {
        for (float& value : rows[row]) value = static_cast<float>(dice.below(32)) / 256;
        rig.set_floats(ShaderStage::Vertex, row, rows[row]);
    }
    std::vector<RigVertex> points(1024);
    Floats4 bones{};
    for (RigVertex& point : points) {
        // A few lie before the first uniform or after the last.
        if (dice.below(longest_run) == 0) bones[dice.below(2)] = static_cast<float>(dice.below(98)) - 6;
        point.uv0 = bones;
        for (float& value : point.color) value = static_cast<float>(dice.below(3));
        point.color[3] /= 16;
    }
    rig.dot_each(points);
    CHECK(rig.difference_from([&](u32 x, u32 y) {
        const RigVertex& point = points[32 * y + x];
        const auto row = [&](int first, u32 axis) { return rows[(first + static_cast<int>(point.uv0[axis])) & 127]; };
        const auto dot3 = [&](Floats4 b) {
            return point.color[0] * b[0] + point.color[1] * b[1] + point.color[2] * b[2];
        };
        const Floats4 results{dot3(row(4, 0)) + row(4, 0)[3], dot3(row(5, 0)) + point.color[3],
                              dot3(row(6, 1)) + row(6, 1)[3] * point.color[3], row(7, 0)[1]};
        return from_channels([&](std::size_t c) { return 256 * results[c]; });
    }) == kNoDifference);
}

TEST_CASE("aL returns to the outer loop's value after an inner loop, and stays readable after the last") {
    // The outer loop counts 3, 7, 11 and leaves 15. The inner one counts 20, 21.
    CHECK(output_of("for i0\nfor i1\nadd r0.y, c0[aL], r0.y\n.end\nadd r0.x, c0[aL], r0.x\n.end\nmov r0.z, c0[aL]\nmov "
                    "result, r0") == Floats4{21, 123, 15, 0});
}

TEST_CASE("Lanes that branch differently each get their own result") {
    const std::string code = R"(
        for i0
            add r0.y, c1, r0.y
            cmp r0, gt, gt, r1
            breakc cmp.y
            ifc cmp.x
                callc !cmp.y, twice
            .else
                add r0.z, c0[aL], r0.z
            .end
        .end
        jmpc cmp.x, done
        mov r0.w, c5
        done: mov result, r0)";
    Dice dice(8);
    std::vector<InputPair> inputs(kShaderLanes - 3);
    for (InputPair& pair : inputs)
        pair = {Row{{dice.between(0, 2), 0, 1, 0}}, Row{{1, static_cast<float>(dice.below(4))}}};
    const std::vector<Floats4> results = outputs_of(code, inputs, ".proc twice\nadd r0.z, r0.z, r0.z\n.end");
    for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
        Floats4 r = inputs[lane][0];
        for (const float counter : {3.0F, 7.0F, 11.0F}) {
            if (++r[1] > inputs[lane][1][1]) break;
            r[2] += r[0] > 1 ? r[2] : counter;
        }
        if (r[0] <= 1) r[3] = 5;
        REQUIRE(results[lane] == r);
    }
}

TEST_CASE("A run finds nothing of the one before it: not an index, a loop counter, an open block or its steps") {
    // Each run takes 2^18 steps, a quarter of what one may, and ends inside a loop.
    const ShaderProgram program = assemble(R"(
        .out result position
        .proc main
            mov result.x, c10[a0.x]
            mov result.y, c10[a0.y]
            mov result.z, c10[aL]
            mova a0.x, v0
            for i0
                for i0
                    nop
                    nop
                    nop
                    nop
                .end
            .end
            for i0
                end
                nop
            .end
        .end)");
    ShaderStore store(kVertexCodeWords);
    store.load({program.code, program.descriptors});
    for (u32 number = 0; number < kFloatUniforms; ++number) store.uniforms()[number].fill(static_cast<float>(number));
    ShaderRun run{store.operations(), kVertexCodeWords, {.integers = {{{255, 0, 0}}}}, store.uniforms().data()};
    const std::array indices{Row{}, Row{{7}}};
    const auto kernels = kernels_for<ShaderKernels>(isa_named("best"));
    const auto unit = std::make_unique<ShaderUnit>(kernels);
    for (i32 round = 0; round < 5; ++round) {
        run.start = {.address = {0, round}, .loop_counter = 2 * round};
        unit->feed(0, {reinterpret_cast<const u8*>(indices.data()), sizeof(Row)}, {{0, 1}}, 2);
        unit->run(run, 2);
        const auto* result = unit->output_planes();
        CHECK(Floats4{result[0][1], result[1][1], result[2][1]} == Floats4{10, 10.0F + round, 10.0F + 2 * round});
    }
    for (const auto& [hazard, address] : unit->findings.hazards) CHECK(hazard != ShaderHazard::NestingTooDeep);
}

TEST_CASE("The fourth call to end at once loses its jump") {
    FlowState state{.address = 40};
    for (const u16 end : {11, 21, 31, 41}) state.calls.push({end, static_cast<u16>(end - 10)});
    state.advance(41, false);
    CHECK(state.address == 11);
    CHECK(state.calls.size() == 0);
}

}  // namespace pica200::test
