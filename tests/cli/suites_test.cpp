#include <fmt/core.h>

#include "pica200/base/image_file.h"
#include "pica200/base/json.h"
#include "pica200/pica/trace/citrace.h"
#include "program.h"
#include "support/flat_painter.h"

namespace pica200::test {
namespace {

void write_suite(const ScratchFolder& folder, const std::string& cases) {
    folder.write(
        "suite.json",
        fmt::format(
            R"({{"version": 1, "defaults": {{"size": "48x32", "preset": "cel", "model": "cube"}}, "cases": [{}]}})",
            cases));
}

void flip_golden_bit(const Path& file, int x, int y) {
    Image image = read_image(file);
    image.at(x, y).g ^= 1;
    write_file(file, encode_png(image));
}

TEST_CASE("One bit of one golden fails that case alone, and --update rewrites only that", "[cli][test]") {
    const ScratchFolder folder;
    write_suite(folder, R"({"matrix": {"model": ["cube", "sphere", "knot"]}, "compare": ["color", "depth"]})");
    const ProgramRun missing = run_in(folder, "pica200 test suite.json");
    CHECK(missing.exit == 1);
    CHECK_THAT(missing.out, has_text("0 passed, 0 failed, 3 missing"));
    CHECK_THAT(run_in(folder, "pica200 test suite.json --filter '*e' --shard 1/2").out,
               has_text("To accept them: pica200 test suite.json --update --filter='*e' --shard 1/2\n"));
    CHECK(folder.files().size() == 1);
    REQUIRE(
        run_in(folder, "pica200 test suite.json --update && cd / && pica200 test \"$OLDPWD/suite.json\" --threads 1")
            .exit == 0);
    CHECK(run_in(folder, "pica200 render cube --preset cel --size 48x32 && pica200 diff render.png goldens/cube.png")
              .exit == 0);

    flip_golden_bit(folder / "goldens/sphere.png", 30, 7);
    const ProgramRun failed = run_in(folder, "pica200 test suite.json --json -");
    CHECK(failed.exit == 1);
    CHECK_THAT(failed.err, has_text("failed: sphere\n  1 of 1536 pixels differs") &&
                               has_text("worst at 30,7: green off by 1") && has_text("2 passed, 1 failed"));
    const Json results = Json::parse(failed.out, "results");
    CHECK(results.at("cases").items().at(1).at("goldens").items().at(0).at("comparison").at("box").dump() ==
          "[30, 7, 30, 7]");

    const ProgramRun updated = run_in(
        folder,
        "touch -d 2001-01-01 goldens/* && pica200 test suite.json --update >&2 && find goldens -type f -mtime -1");
    CHECK(updated.out == "goldens/sphere.png\n");
}

TEST_CASE("A broken case stops no other, and orphans go only on request", "[cli][test]") {
    const ScratchFolder folder;
    write_suite(folder, R"({"name": "a", "model": "absent.glb"}, {"name": "b"}, {"name": "c", "preset": "cell"})");
    folder.write("goldens/old.png", "");
    const ProgramRun run = run_in(folder, "pica200 test suite.json --update");
    CHECK(run.exit == 1);
    CHECK_THAT(run.out,
               has_text("absent.glb") && has_text("2 broken, 1 updated") && has_text("orphan: goldens/old.png"));
    CHECK(run_in(folder, "pica200 test suite.json --case b && test -f goldens/old.png").exit == 0);
    folder.write("goldens/a.png", "version https://git-lfs.github.com/spec/v1");
    CHECK(run_in(folder, "pica200 test suite.json --case b --prune").exit == 0);
    CHECK(folder.files() == std::vector<std::string>{"goldens/a.png", "goldens/b.png", "suite.json"});

    folder.write("goldens/b.png", "damaged");
    CHECK_THAT(run_in(folder, "pica200 test suite.json --case b").out, has_text("goldens/b.png: cannot decode"));
    CHECK(run_in(folder, "pica200 test suite.json --case b --update && pica200 test suite.json --case b").exit == 0);
}

TEST_CASE("A reference picture is never replaced, and a case that would hang exits 3", "[cli][test]") {
    const ScratchFolder folder;
    FlatPainter painter(16, 16);
    painter.paint({0, 0}, {8, 8}, {12, 20, 30, 255});
    painter.end_frame();
    painter.write_register(0x04D, 0x7FFFFF);  // a NaN
    painter.paint({0, 0}, {8, 8}, {});
    folder.write("a.ctf", encode_citrace(painter.finish()));
    const Bytes reference = encode_png(Image(16, 16, kPaperColor));
    folder.write("console.png", reference);
    write_suite(
        folder,
        R"({"name": "t", "trace": "a.ctf", "frame": 0, "reference": "console.png", "matrix": {"tolerance": [1, 2]}}, {"name": "hang", "trace": "a.ctf"})");
    const ProgramRun run = run_in(folder, "pica200 test suite.json --update");
    CHECK_THAT(run.out, has_text("failed: t/1") && has_text("1 passed, 1 failed, 1 would hang"));
    CHECK(read_file(folder / "console.png") == reference);
    CHECK(run_in(folder, "pica200 test suite.json --case hang").exit == 3);
}

TEST_CASE("Names stay text in JUnit XML, and in the command that accepts them", "[cli][test]") {
    const ScratchFolder folder;
    write_suite(folder, R"json({"name": "-<b> & \"Zoé's\" $(touch x)"}, {"name": "other"})json");
    REQUIRE(run_in(folder, "pica200 test suite.json --junit out/results.xml").exit == 1);
    CHECK(run_in(folder, "xmllint --xpath 'concat(//testcase/@name, \"|\", /*/@failures)' out/results.xml").out ==
          "-<b> & \"Zoé's\" $(touch x)|2\n");
    CHECK(run_in(folder, "xmllint --xpath 'string(//failure)' out/results.xml | sed -n 's/^To accept it: //p' | sh")
              .exit == 0);
    CHECK(folder.files() ==
          std::vector<std::string>{"goldens/-<b> & \"Zoé's\" $(touch x).png", "out/results.xml", "suite.json"});
}

TEST_CASE("Bad usage of test exits 2 before any golden is written", "[cli][test]") {
    const ScratchFolder folder;
    write_suite(folder, R"({"name": "a"})");
    for (const char* options : {"--shard 0/2", "--shard 3/2", "--filter fox", "--json suite.json",
                                "--junit goldens/a.png", "--report suite.json", "--junit ."})
        CHECK(run_in(folder, fmt::format("pica200 test suite.json --update {}", options)).exit == 2);
    write_suite(folder, R"({"name": "a"}, {"name": "../b"})");
    CHECK(run_in(folder, "pica200 test suite.json --update").exit == 2);
    CHECK(folder.files() == std::vector<std::string>{"suite.json"});
}

TEST_CASE("Killing --update at any moment leaves every golden old or new", "[cli][test]") {
    constexpr int kCases = 150;
    const ScratchFolder folder;
    std::string cases;
    for (int i = 0; i < kCases; ++i) cases += fmt::format(R"({}{{"name": "{:03}"}})", i == 0 ? "" : ",", i);
    write_suite(folder, cases);
    REQUIRE(run_in(folder, "pica200 test suite.json --update --case 000").exit == 0);
    const Bytes fresh = read_file(folder / "goldens/000.png");
    const Bytes old = encode_png(Image(48, 32));
    const auto golden = [](int i) { return fmt::format("goldens/{:03}.png", i); };
    for (const int trigger : {0, 5, 20, 50, 100}) {
        for (int i = 0; i < kCases; ++i) folder.write(golden(i), old);
        // Waits until that golden is no longer the file that "before" is a link to.
        run_in(folder, fmt::format("ln -f {0} before; pica200 test suite.json --update & "
                                   "while [ {0} -ef before ] && kill -0 $!; do :; done; kill -KILL $!; wait",
                                   golden(trigger)));
        CHECK(read_file(folder / golden(trigger)) == fresh);
        for (int i = 0; i < kCases; ++i) {
            const Bytes content = read_file(folder / golden(i));
            REQUIRE((content == old || content == fresh));
        }
    }
}

TEST_CASE("The CMake function adds a suite to another project's tests", "[cli][test]") {
    const ScratchFolder folder;
    write_suite(folder, R"({"name": "a"}, {"name": "b"})");
    folder.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\nenable_testing()\n"
                 "include(" PICA200_SOURCE_DIR
                 "/cmake/pica200_add_suite.cmake)\npica200_add_suite(art suite.json SHARDS 2)\n");
    CHECK_THAT(run_in(folder, "cmake -G Ninja -B build && ctest --test-dir build").out,
               has_text("2 tests failed out of 2"));
    CHECK(run_in(folder,
                 "cmake --build build --target art-update && ctest --test-dir build && test -f build/art-2/index.html")
              .exit == 0);
}

}  // namespace
}  // namespace pica200::test
