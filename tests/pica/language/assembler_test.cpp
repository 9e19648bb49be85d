#include "pica200/pica/language/assembler.h"

#include <random>

#include "pica200/pica/language/disassembler.h"
#include "support/catch.h"
#include "support/scratch.h"
#include "support/simple_tri.h"

using namespace pica200;

namespace {

using Words = std::vector<u32>;
constexpr u32 kNopWord = 0x84000000;

ShaderProgram assemble_main(const std::string& body) { return assemble(".proc main\n" + body + "\n.end"); }

std::string assembly_error(const std::string& text) {
    return test::error_from([&] { assemble(text, "a.pica"); });
}

}  // namespace

TEST_CASE("The assembler gives picasso's words for simple_tri", "[assembler]") {
    const ShaderProgram program = assemble(test::kSimpleTriShader);
    CHECK(program.code ==
          Words{0x4E000000, 0x4E07F001, 0x08020802, 0x08021803, 0x08022804, 0x08023805, 0x4C201006, 0x88000000});
    CHECK(program.descriptors == Words{0x36E, 0xAA1, 0x6C368, 0x6C364, 0x6C362, 0x6C361, 0x36F});
    const ShaderEntry& entry = program.entries.at(0);
    CHECK(entry.constants.at(0) == ShaderConstant{{RegisterKind::Float, 95}, {0, 0x3F0000, 0xBF0000, 0x3B9999}});
    CHECK(entry.find("projection")->count == 4);
    CHECK(entry.output_mask() == 3);
}

TEST_CASE("Each format puts its fields where the chip reads them", "[assembler]") {
    const auto word = [](const char* line) { return assemble_main(line).code.at(0); };
    CHECK(word("add r1, c2[a0.y+1], v3") == (0x11U << 21 | 2 << 19 | 0x23 << 12 | 3 << 7));
    CHECK(word("dph o1, r2, c3[aL]") == (0x18U << 26 | 1 << 21 | 3 << 19 | 0x12 << 14 | 0x23 << 7));
    CHECK(word("sgei o1, c3, r2") == (0x09U << 26 | 1 << 21 | 0x23 << 12 | 0x12 << 7));
    CHECK(word("mad r1, r2, c3[a0.x], r4") == (7U << 29 | 0x11 << 24 | 1 << 22 | 0x12 << 17 | 0x23 << 10 | 0x14 << 5));
    CHECK(word("mad r1, r2, r3, c4") == (6U << 29 | 0x11 << 24 | 0x12 << 17 | 0x13 << 12 | 0x24 << 5));
    CHECK(word("cmp c1, ge, lt, v15") == (0x17U << 27 | 5 << 24 | 2 << 21 | 0x21 << 12 | 15 << 7));
    CHECK(word("setemit 2, prim inv") == (0x2BU << 26 | 2 << 24 | 3 << 22));
    CHECK(word("breakc !cmp.y") == (0x23U << 26 | 1 << 25 | 3 << 22));
    CHECK(word("breakc cmp.y && !cmp.x") == (0x23U << 26 | 1 << 24 | 1 << 22));
    CHECK(word("jmpu !b9, on\nnop\non: end") == (0x2DU << 26 | 9 << 22 | 2 << 10 | 1));
}

TEST_CASE("Aliases compose signs and swizzles", "[assembler]") {
    const ShaderProgram program = assemble(".alias m -c0.wyxz\n.proc main\nmov r0, -m.xxww\nmov r1.zx, m[2].rg\n.end");
    CHECK(disassemble_instruction(program.code[0], program.descriptors) == "mov r0, c0.wwzz");
    CHECK(disassemble_instruction(program.code[1], program.descriptors) == "mov r1.xz, -c2.wyyy");
}

TEST_CASE("Blocks are padded where the chip would lose a change of flow", "[assembler]") {
    constexpr u32 kIfu = 0x27U << 26;
    constexpr u32 kLoop = 0x29U << 26;
    constexpr u32 kEnd = 0x88000000;
    CHECK(assemble_main("ifu b0\n.else\n.end\nend").code == Words{kIfu | 2 << 10, kNopWord, kEnd});
    CHECK(assemble_main("ifu b0\nend\n.else\nend\n.end").code == Words{kIfu | 2 << 10 | 1, kEnd, kEnd, kNopWord});
    CHECK(assemble_main("for i1\nbreak\n.end\nend").code ==
          Words{kLoop | 1 << 22 | 2 << 10, 0x80000000, kNopWord, kEnd});
    CHECK(assemble_main("for i0\nifu b0\nend\n.end\n.end\nend").code ==
          Words{kLoop | 3 << 10, kIfu | 3 << 10, kEnd, kNopWord, kEnd});
    CHECK(assemble_main("call main").code == Words{0x24U << 26 | 2, kNopWord});
}

TEST_CASE("Descriptors are shared, and moved within reach of mad", "[assembler]") {
    CHECK(assemble_main("mov r0.x, r1.y\nadd r0.x, r1.yzzz, r2.w\nrcp r0.x, r1.y").descriptors.size() == 1);

    std::string body;
    for (int i = 0; i < 40; ++i)
        body += std::string("mov r0, r1.") + "xyzw"[i / 16] + "xyzw"[i / 4 % 4] + "xyzw"[i % 4] + "w\n";
    const ShaderProgram program = assemble_main(body + "mad r0.y, r1, r2, r3");
    CHECK(Instruction::decode(program.code[40]).descriptor == 0);
    CHECK(Instruction::decode(program.code[0]).descriptor == 40);
    CHECK(disassemble_instruction(program.code[0], program.descriptors) == "mov r0, r1.xxxw");
}

TEST_CASE("Sources share procedures and vertex uniforms", "[assembler]") {
    const std::array<ShaderSource, 3> sources{{
        {"library", ".nodvle\n.fvec bones[6]\n.proc skin\nmov r0, bones[1]\n.end"},
        {"vertex",
         ".bool flag\n.fvec own$x, _hidden, bones[6]\n.in normal v3\n.constfa table[3]\n.constfa (1, 2, 3, 4)\n"
         ".end\n.consti steps(3, 0, -1, 0)\n.proc main\ncall skin\nend\n.end"},
        {"geometry", ".gsh fixed c8 c0 4\n.fvec own\n.out - dummy\n.entry expand\n.proc expand\nend\n.end"},
    }};
    const ShaderProgram program = assemble(sources);
    REQUIRE(program.entries.size() == 2);
    const ShaderEntry& vertex = program.entries[0];
    CHECK(vertex.symbols == std::vector<ShaderSymbol>{{"normal", {RegisterKind::Input, 3}, 1},
                                                      {"bones", {RegisterKind::Float, 0}, 6},
                                                      {"own.x", {RegisterKind::Float, 6}, 1},
                                                      {"flag", {RegisterKind::Boolean, 0}, 1}});
    CHECK(vertex.constants.at(0).where.number == 93);
    CHECK(vertex.constants.at(3) == ShaderConstant{{RegisterKind::Integer, 3}, {3, 0, 255, 0}});
    CHECK(program.code[1] == (0x24U << 26 | 1));
    const ShaderEntry& geometry = *program.find(ShaderStage::Geometry);
    CHECK(geometry.start == 3);
    CHECK(geometry.find("own")->first.number == 8);
    CHECK(geometry.geometry == GeometryLayout{GeometryInput::Fixed, 0, 0, 4});
    CHECK(geometry.merges_outputs);
}

TEST_CASE("A bare .gsh may follow the declarations, and one with a mode may not", "[assembler]") {
    const auto with_line = [](const std::string& line) {
        return ".out clip position\n.fvec m[4]\n" + line + "\n.proc main\nend\n.end";
    };
    CHECK(assemble(with_line(".gsh")).entries.at(0).stage == ShaderStage::Geometry);
    CHECK_THAT(assembly_error(with_line(".gsh point c0")), has_text("must come before"));
}

TEST_CASE("A line marker with an empty name leads back to the source", "[assembler]") {
    const std::array<ShaderSource, 1> source{{{"a:b.pica", "# 1 \"layout.pica\"\n# 7 \"\"\n.wrong"}}};
    CHECK_THROWS_WITH(assemble(source), has_text("a:b.pica: 7:1"));
}

TEST_CASE("A file as editors save it assembles like a clean one", "[assembler]") {
    CHECK(assemble("\xEF\xBB\xBF.PROC main ; start\r\n\tMOV r0.XY , c1[ 2 ].Q\r\n.End\r\n") ==
          assemble_main("mov r0.xy, c3.w"));
}

TEST_CASE("Assembly errors give the line and column", "[assembler]") {
    const auto in_main = [](const std::string& line) { return assembly_error(".proc main\n" + line + "\n.end"); };
    CHECK_THAT(in_main("  mvo r0, r1"), has_text("a.pica: 2:3: unknown instruction \"mvo\""));
    CHECK_THAT(in_main("add r0, r1, c0"), has_text("2:13: source 2 of this add cannot be a uniform"));
    CHECK_THAT(in_main("add r0, v0, v1"), has_text("2:13: one instruction cannot read two different inputs"));
    CHECK_THAT(in_main("mov r0, c4[a0.x-2]"), has_text("2:16: an index cannot be negative"));
    CHECK_THAT(in_main("mov R0, r1"), has_text("lower case"));
    CHECK_THAT(in_main("mov r0, o1"), has_text("2:9: expected a v, r or c register"));
    CHECK_THAT(in_main("mov v0, r1"), has_text("2:5: expected an o or r register"));
    CHECK_THAT(in_main("mov r0, c90[6]"), has_text("there is no register c96"));
    CHECK_THAT(in_main("for i4"), has_text("there is no register i4"));
    CHECK_THAT(in_main("mov r0, r1, r2"), has_text("2:11: expected the end of the line"));
    CHECK_THAT(in_main("call absent"), has_text("2:6: procedure \"absent\" is not defined"));
    CHECK_THAT(in_main("ifu b0"), has_text("1:7: this block is never closed"));
    CHECK_THAT(assembly_error(".constf k(1, one, 0, 0)"), has_text("1:14: expected a number"));
    CHECK_THAT(assembly_error(".fvec a[96]\n.constf k(0, 0, 0, 0)"), has_text("2:9: no room for \"k\""));
    CHECK_THAT(assembly_error("# 70 \"real.pica\"\nend"), has_text("real.pica: 70:1: an instruction must be inside"));

    std::string nops;
    for (int i = 0; i < 256; ++i) nops += "nop\n";
    CHECK_THAT(in_main(nops + "call main\nend"), has_text("the limit is 255"));
    CHECK_THAT(in_main(nops + nops + "end"), has_text("514:1: vertex shader code must lie in the first 512 words"));
}

TEST_CASE("Random arithmetic survives decoding, disassembly and assembly", "[assembler]") {
    std::mt19937 random(7);
    int assembled = 0;
    for (int i = 0; i < 2000; ++i) {
        Instruction instruction = Instruction::decode(static_cast<u32>(random()));
        REQUIRE(Instruction::decode(instruction.encode()) == instruction);
        if (!instruction.has_destination()) continue;
        instruction.descriptor = 0;
        for (u8& source : instruction.sources) source |= kFirstTemporary;
        instruction.sources[instruction.wide_source()] = static_cast<u8>(kFirstUniform + random() % kFloatUniforms);
        const std::string text = disassemble_instruction(instruction.encode(), Words{static_cast<u32>(random()) | 1});
        CAPTURE(text);
        const ShaderProgram program = assemble_main(text);
        REQUIRE(program.code[0] == instruction.encode());
        REQUIRE(disassemble_instruction(program.code[0], program.descriptors) == text);
        ++assembled;
    }
    CHECK(assembled > 500);
}
