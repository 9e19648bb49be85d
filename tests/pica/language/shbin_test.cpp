#include "pica200/pica/language/shbin.h"

#include "pica200/pica/language/assembler.h"
#include "pica200/pica/language/disassembler.h"
#include "support/catch.h"
#include "support/scratch.h"
#include "support/simple_tri.h"

using namespace pica200;

TEST_CASE("simple_tri has the layout that picasso gives it", "[shbin]") {
    const Bytes file = encode_shbin(assemble(test::kSimpleTriShader));
    CHECK(file.size() == 280);
    CHECK(file[8] == 0x8C);
    CHECK(text_of(file).substr(0x8C, 4) == "DVLE");
}

TEST_CASE("A SHBIN reads back, and is refused at every shorter length", "[shbin]") {
    const std::array<ShaderSource, 2> sources{{
        {"v", test::kSimpleTriShader},
        {"g", ".gsh variable c40 3\n.ivec abc\n.setb b2 on\n.seti i1(1, 2, 3, 4)\n.entry g\n.proc g\nend\n.end"},
    }};
    const ShaderProgram program = assemble(sources);
    const Bytes file = encode_shbin(program);
    CHECK(decode_shbin(file, "a.shbin") == program);
    for (std::size_t size = 0; size < file.size(); ++size)
        REQUIRE_THAT(test::error_from([&] { decode_shbin(ByteView(file).first(size), "a.shbin"); }),
                     has_text("truncated"));
    CHECK_THAT(test::error_from([] { decode_shbin(bytes_of("glTF...."), "a.shbin"); }), has_text("not a SHBIN file"));
}

TEST_CASE("A listing names uniforms, constants and outputs", "[shbin]") {
    const std::string listing = disassemble(assemble(test::kSimpleTriShader));
    CHECK_THAT(listing, has_text(".fvec projection[4]  ; c0\n"));
    CHECK_THAT(listing, has_text(".setf c95(0, 1, -1, 0.0999"));
    CHECK_THAT(listing, has_text(".out - color o1\n"));
    CHECK_THAT(listing, has_text("002  08020802  dp4 o0.x, c0, r0\n"));
}
