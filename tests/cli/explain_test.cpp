#include "pica200/base/image_file.h"
#include "pica200/golden/compare.h"
#include "pica200/pica/language/assembler.h"
#include "pica200/pica/language/shbin.h"
#include "program.h"
#include "support/simple_tri.h"

namespace pica200::test {

TEST_CASE("Explain takes what render and replay take", "[cli][explain]") {
    const ScratchFolder folder;
    const std::string scene = " sphere --preset cel-hull --size 50x40 --background transparent";
    REQUIRE(run_in(folder, "pica200 render -o a.png --trace a.ctf" + scene).exit == 0);
    const ProgramRun run = run_in(folder, "pica200 explain --pixel 25,12 --json" + scene);
    CHECK(Json::parse(run.out, "out").at("color") == color_as_json(read_image(folder / "a.png").at(25, 12)));
    CHECK(run_in(folder, "pica200 explain a.ctf --pixel 25,12 --json").out == run.out);
    CHECK_THAT(run_in(folder, "pica200 explain a.ctf --pixel 25,12").out,
               has_text("pass \"surface\"") && has_text("from entry"));
    for (const char* bad : {"--pixel 50,0", "--pixel 3", "", "--pixel 1,1 --preset cel", "--pixel 1,1 --frame 1"})
        CHECK(run_in(folder, std::string("pica200 explain a.ctf ") + bad).exit == 2);
}

TEST_CASE("Inspect knows traces, shaders and models", "[cli][inspect]") {
    const ScratchFolder folder;
    folder.write("tri.v.pica", kSimpleTriShader);
    folder.write("tri.bin", encode_shbin(assemble(kSimpleTriShader)));
    folder.write("notes.txt", "hello");
    const std::string listing = run_in(folder, "pica200 inspect tri.bin").out;
    CHECK_THAT(listing, has_text("dp4 o0.x, c0, r0"));
    CHECK(run_in(folder, "pica200 inspect tri.v.pica").out == listing);
    folder.write("own.pica", "\xEF\xBB\xBF#include <layout>\r\n.proc main\r\ncall skin\r\nend\r\n.end\r\n");
    CHECK_THAT(run_in(folder, "pica200 inspect own.pica").out, has_text("bones"));
    CHECK_THAT(run_in(folder, "pica200 render cube --trace a.ctf && pica200 inspect a.ctf").out,
               has_text("TEXENV0_SOURCE"));
    CHECK_THAT(run_in(folder, "pica200 inspect cube --json").out, has_text("\"triangles\": 12"));
    const ProgramRun unknown = run_in(folder, "pica200 inspect notes.txt");
    CHECK(unknown.exit == 2);
    CHECK_THAT(unknown.err, has_text("notes.txt: this is not a trace"));
}

}  // namespace pica200::test
