// No command costs its user a file.
#include <fmt/core.h>

#include <map>

#include "pica200/base/png.h"
#include "program.h"

namespace pica200::test {
namespace {

constexpr std::string_view kMappedTriangle =
    "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

std::string small_suite(std::string_view cases, std::string_view more = "") {
    return fmt::format(R"({{"version": 1, {} "defaults": {{"size": "16x16", "preset": "unlit"}}, "cases": [{}]}})",
                       more, cases);
}

std::map<std::string, Bytes> contents_of(const ScratchFolder& folder) {
    std::map<std::string, Bytes> contents;
    for (const std::string& name : folder.files()) contents[name] = read_file(folder / name);
    return contents;
}

TEST_CASE("Each output replaces its own kind of file, and no other", "[cli][files]") {
    const std::vector<std::pair<std::string, std::string>> writers{
        {"render cube --size 8x8 -o", "picture"},
        {"render cube --size 8x8 --trace", "trace"},
        {"test suite.json --json", "results"},
        {"test suite.json --junit", "junit"},
        {"replay given.ctf --dump 0x18000000:64:", "memory"}};
    const ScratchFolder folder;
    const auto write = [&](const std::string& command, const std::string& file) {
        return run_in(folder, fmt::format("pica200 {}{}{}", command, command.ends_with(':') ? "" : " ", file));
    };
    folder.write("suite.json", small_suite(R"({"name": "a", "model": "cube"})"));
    folder.write("other-suite", read_file(folder / "suite.json"));
    folder.write("model", kMappedTriangle);
    folder.write("collada", R"(<?xml version="1.0"?><COLLADA/>)");
    REQUIRE(run_in(folder, "pica200 test suite.json --update && pica200 render cube --trace given.ctf").exit == 0);
    for (const auto& [command, file] : writers) {
        folder.write(file, "");  // as mktemp leaves it
        REQUIRE(write(command, file).exit == 0);
        CHECK(write(command, file).exit == 0);
    }
    const auto before = contents_of(folder);
    for (const auto& [command, own] : writers) {
        for (const char* file : {"picture", "trace", "results", "junit", "memory", "other-suite", "model", "collada"}) {
            if (file == own) continue;
            const ProgramRun run = write(command, file);
            CHECK(run.exit == 2);
            CHECK_THAT(run.err, has_text(std::string(file) + ": this output would overwrite a file that is not"));
        }
    }
    CHECK(contents_of(folder) == before);

    folder.write("longer.bin", Bytes(100, 7));
    CHECK(write(writers.back().first, "longer.bin").exit == 0);
    folder.write("damaged.png", "version https://git-lfs.github.com/spec/v1");
    CHECK(write("render cube --trace", "damaged.png").exit == 2);
    CHECK(write("render cube -o", "damaged.png").exit == 0);
}

TEST_CASE("A report replaces a report, but not a user's own page", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("suite.json", small_suite(R"({"name": "a", "model": "cube"})"));
    const Path page = folder.write("site/index.html", "<!doctype html>\n<h1>My game</h1>");
    for (const std::string command : {"pica200 test suite.json --update --report ", "pica200 check cube --report "}) {
        CHECK(run_in(folder, command + "site").exit == 2);
        CHECK(run_in(folder, fmt::format("{0}out && {0}out", command)).exit == 0);
    }
    CHECK(read_text_file(page) == "<!doctype html>\n<h1>My game</h1>");
}

TEST_CASE("A file that any case reads is neither updated nor pruned", "[cli][files]") {
    const std::string reader =
        GENERATE(R"("model": "cube", "set": {"color_map": "goldens/skin.png"})", R"("model": "m.obj")",
                 R"("scene": "stage/scene.json")", R"("model": "cube", "preset": "look.json")",
                 R"("model": "absent.glb", "set": {"color_map": "goldens/skin.png"})");
    const ScratchFolder folder;
    folder.write("goldens/skin.png", encode_png(Image(8, 8, {1, 2, 3, 255})));
    folder.write("m.obj", kMappedTriangle);
    folder.write("m.mtl", "newmtl a\nmap_Kd goldens/skin.png\n");
    folder.write("stage/scene.json", R"({"version": 1, "timeline": {"model": [[0, "cube"], [1, "../m.obj"]]}})");
    folder.write("look.json", R"({"version": 1, "extends": "unlit", "set": {"color_map": "goldens/skin.png"}})");
    const Bytes skin = read_file(folder / "goldens/skin.png");

    folder.write("suite.json", small_suite(R"({"name": "skin", "model": "cube"}, {"name": "reader", )" + reader + "}"));
    const ProgramRun update = run_in(folder, "pica200 test suite.json --update --case skin");
    CHECK(update.exit == 1);
    CHECK_THAT(update.out, has_text("broken: skin") && has_text("a file that a case of suite.json reads"));

    folder.write("suite.json", small_suite(R"({"name": "a", "model": "cube"}, {"name": "reader", )" + reader + "}"));
    folder.write("goldens/old.png", skin);
    CHECK(run_in(folder, "pica200 test suite.json --update --prune --case a").exit == 0);
    CHECK(read_file(folder / "goldens/skin.png") == skin);
    CHECK_FALSE(std::filesystem::exists(folder / "goldens/old.png"));
}

TEST_CASE("Another suite's goldens are neither updated nor pruned, wherever that suite lies", "[cli][files]") {
    using Place = std::pair<std::string, std::string>;
    const auto [heroes, goldens] =
        GENERATE(Place{"t/heroes.json", "goldens"}, Place{"heroes.json", "t/goldens/"},
                 Place{"t/cast/heroes.json", "../goldens"}, Place{"far/away/heroes.json", "../../t/goldens"});
    const ScratchFolder folder;
    folder.write(heroes, small_suite(R"({"name": "k", "model": "knot"}, {"name": "deep/s", "model": "sphere"})",
                                     fmt::format(R"("goldens": "{}",)", goldens)));
    REQUIRE(run_in(folder, "pica200 test --update " + heroes).exit == 0);
    folder.write("t/goldens/old.png", "");
    folder.write("t/props.json", small_suite(R"({"name": "k", "model": "cube"}, {"name": "c", "model": "cube"})"));
    const ProgramRun run = run_in(folder, "pica200 test t/props.json --update --prune");
    CHECK(run.exit == 1);
    CHECK_THAT(run.out, has_text("the golden of \"k\" in " + heroes) && has_text("deleted: t/goldens/old.png") &&
                            has_text("1 broken, 1 updated"));
    CHECK(run_in(folder, "pica200 test " + heroes).exit == 0);
}

TEST_CASE("Suites may share a case, and one that cannot be read stops the pruning", "[cli][files]") {
    const ScratchFolder folder;
    for (const char* name : {"all.json", "quick.json"})
        folder.write(name, small_suite(R"({"name": "k", "model": "knot"})"));
    folder.write("goldens/k.png", encode_png(Image(16, 16)));
    CHECK(run_in(folder, "pica200 test quick.json --update --json results.json && pica200 test all.json").exit == 0);

    folder.write("goldens/theirs.png", "");
    folder.write("editing.json", R"({"version": 1, "cases": [{"name": "theirs")");
    const ProgramRun run = run_in(folder, "pica200 test all.json --prune");
    CHECK(run.exit == 2);
    CHECK_THAT(run.err, has_text("editing.json: this suite cannot be read, and goldens/theirs.png may be its golden"));
    CHECK_THAT(run_in(folder, "rm editing.json && pica200 test all.json --prune").out,
               has_text("deleted: goldens/theirs"));
}

TEST_CASE("Another suite is known by any name, with any case, and through a link", "[cli][files]") {
    // Each makes a suite whose golden is ref/goldens/totals.png.
    const std::string making = GENERATE(
        "mv other t/q/a.json && pica200 test t/q/a.json --update",
        "mv other ref/a.suite && sed -i 's|../../ref/||' ref/a.suite && pica200 test ref/a.suite --update",
        "ln -s ../../other t/q/a.json && pica200 test t/q/a.json --update && rm ref/goldens/.suites",
        "mv other t/p/a.json && pica200 test t/p/a.json --update && rm ref/goldens/.suites",
        "mv other t/q/a.json && pica200 test t/q/a.json --update && rm ref/goldens/.suites && echo , >> t/q/a.json");
    const ScratchFolder folder;
    const std::string_view goldens = R"("goldens": "../../ref/goldens",)";
    folder.write("other", small_suite(R"({"name": "totals", "model": "cube"})", goldens));
    folder.write("t/q/b.json", small_suite(R"({"name": "b", "model": "cube"})", goldens));
    REQUIRE(run_in(folder, "mkdir ref t/p && " + making).exit == 0);
    CHECK(run_in(folder, "pica200 test t/q/b.json --update --prune").exit == (making.ends_with("json") ? 2 : 0));
    CHECK(std::filesystem::exists(folder / "ref/goldens/totals.png"));
}

TEST_CASE("A suite's inputs are safe whatever the suite is called, and if a model is a link", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("store/1234", kMappedTriangle);
    folder.write("m.mtl", "newmtl a\nmap_Kd goldens/skin.png\n");
    folder.write("goldens/skin.png", encode_png(Image(8, 8, {1, 2, 3, 255})));
    folder.write("a.suite", small_suite(R"({"name": "a", "model": "m.obj"})"));
    CHECK(run_in(folder, "ln -s store/1234 m.obj && pica200 test a.suite --update --prune").exit == 0);
    CHECK(std::filesystem::exists(folder / "goldens/skin.png"));
}

TEST_CASE("Cases that read alike but draw different files do not share a golden", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("knot.json", R"({"version": 1, "model": "knot"})");
    folder.write("cube.json", R"({"version": 1, "model": "cube"})");
    folder.write("a.json", small_suite(R"({"name": "s", "scene": "knot.json"}, {"name": "m", "model": "m.obj"})"));
    folder.write("b.json", small_suite(R"({"name": "s", "scene": "cube.json"})"));
    folder.write("sub/c.json", small_suite(R"({"name": "m", "model": "m.obj"})", R"("goldens": "../goldens",)"));
    folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("sub/m.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n");
    REQUIRE(run_in(folder, "pica200 test a.json --update").exit == 0);
    for (const std::string suite : {"b.json", "sub/c.json"})
        CHECK_THAT(run_in(folder, "pica200 test --update " + suite).out, has_text("would overwrite the golden of"));
}

TEST_CASE("A golden that another suite has yet to write is free", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("a.json", small_suite(R"({"name": "new", "model": "cube"})"));
    folder.write("b.json", small_suite(R"({"name": "new", "model": "knot"}, {"name": "old", "model": "knot"})"));
    folder.write("goldens/old.png", "damaged");
    CHECK_THAT(run_in(folder, "pica200 test b.json --update").out, has_text("0 failed, 2 updated"));
}

TEST_CASE("Another suite may compare with this one's goldens, and keep its references among them", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("a.json", small_suite(R"({"name": "a", "model": "cube"})"));
    folder.write("b.json", small_suite(R"({"name": "x", "model": "cube", "reference": "goldens/a.png"},
                                          {"name": "y", "model": "cube", "reference": "goldens/photo.png"})"));
    folder.write("goldens/a.png", encode_png(Image(16, 16), PngEffort::Smallest));
    folder.write("goldens/photo.png", encode_png(Image(16, 16)));
    CHECK(run_in(folder, "pica200 test a.json --update --prune && test -e goldens/photo.png").exit == 0);

    folder.write("a.json", small_suite(R"({"name": "photo", "model": "cube"})"));
    CHECK_THAT(run_in(folder, "pica200 test a.json --update").out, has_text("a file that a case of b.json reads"));
}

TEST_CASE("The maps of a damaged model are spared, and true goldens are still updated and pruned", "[cli][files]") {
    const ScratchFolder folder;
    const Bytes painted = encode_png(Image(8, 8, {1, 2, 3, 255}));
    for (const char* name : {"skin", "cut-off", "cube"}) folder.write(fmt::format("goldens/{}.png", name), painted);
    folder.write("goldens/old.png", encode_png(Image(8, 8), PngEffort::Smallest));
    folder.write("hero.gltf", R"({"images": [{"uri": "goldens/skin.png"}, {"uri": "goldens/cu)");
    folder.write("s.json", small_suite(R"({"name": "hero", "model": "hero.gltf"}, {"name": "skin", "model": "cube"},
                                          {"name": "cube", "model": "cube"})"));
    const ProgramRun run = run_in(folder, "pica200 test s.json --update --prune --exclude hero");
    CHECK_THAT(run.out, has_text("hero.gltf cannot be read, and seems to use this file too") &&
                            has_text("updated: cube") && has_text("deleted: goldens/old.png"));
    CHECK_THAT(run.err, has_text("goldens/cut-off.png: kept, since"));
    CHECK(read_file(folder / "goldens/skin.png") == painted);
    CHECK(read_file(folder / "goldens/cut-off.png") == painted);
}

TEST_CASE("A slip in another suite does not free its goldens", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("a.json", small_suite(R"({"name": "title", "model": "cube"}, {"name": "own", "model": "cube"})"));
    folder.write("b.json", small_suite(R"({"name": "title", "model": "knot"},)"));
    for (const char* name : {"goldens/title.png", "goldens/own.png"}) folder.write(name, encode_png(Image(16, 16)));
    CHECK_THAT(run_in(folder, "pica200 test a.json --update").out,
               has_text("goldens/title.png: b.json cannot be read") && has_text("updated: own"));

    folder.write("ui/s.json", small_suite(R"({"name": "u", "modle": "cube"})", R"("goldens": "../goldens/ui",)"));
    folder.write("goldens/ui/u.png", "");
    CHECK_THAT(run_in(folder, "rm b.json && pica200 test a.json --prune").err,
               has_text("ui/s.json: this suite cannot be read"));
}

TEST_CASE("A distant suite joins the list even when no golden changes", "[cli][files]") {
    const ScratchFolder folder;
    folder.write("a/b/s.json", small_suite(R"({"name": "c", "model": "cube"})", R"("goldens": "../../goldens",)"));
    const std::string update = "pica200 test a/b/s.json --update >&2";
    CHECK(run_in(folder, update + " && rm goldens/.suites && " + update + " && cat goldens/.suites").out ==
          "../a/b/s.json\n");
}

TEST_CASE("The list of distant suites grows, survives Windows line ends, and covers the folders below it",
          "[cli][files]") {
    const ScratchFolder folder;
    for (const std::string name : {"a", "b"}) {
        folder.write(name + "/x/y/s.json", small_suite(R"({"name": "in/)" + name + R"(", "model": "cube"})",
                                                       R"("goldens": "../../../t/goldens",)"));
        REQUIRE(run_in(folder, "pica200 test --update " + name + "/x/y/s.json && sed -i 's/$/\\r/' t/goldens/.suites")
                    .exit == 0);
    }
    folder.write("t/c.json", small_suite(R"({"name": "c", "model": "cube"})", R"("goldens": "goldens/in",)"));
    CHECK(run_in(folder, "pica200 test t/c.json --update --prune >&2 && ls t/goldens/in").out ==
          "a.png\nb.png\nc.png\n");
}

TEST_CASE("An export needs no record of a file that it would not change, and sees any edit of a binary",
          "[cli][files]") {
    const ScratchFolder folder;
    const std::string command = "pica200 export cube --preset unlit --name toon -o .";
    CHECK(run_in(folder, command + " && rm .toon.export && " + command).exit == 0);
    CHECK_THAT(run_in(folder, "printf '\\r' >> toon_indices0.bin && " + command).err, has_text("has been edited"));
}

TEST_CASE("Exporting again replaces what was exported, but nothing that was edited", "[cli][files]") {
    const ScratchFolder folder;
    const std::string command = "pica200 export cube --name toon -o out --preset ";
    REQUIRE(run_in(folder, command + "cel-hull && sed -i 's/$/\\r/' out/toon.h").exit == 0);
    const ProgramRun again = run_in(folder, command + "cel");
    CHECK(again.exit == 0);
    CHECK_THAT(again.err, has_text("left from an earlier export: out/toon_hull.v.pica"));

    REQUIRE(run_in(folder, "echo '// mine' >> out/toon.h").exit == 0);
    const auto before = contents_of(folder);
    const ProgramRun refused = run_in(folder, command + "phong");
    CHECK(refused.exit == 2);
    CHECK_THAT(refused.err, has_text("out/toon.h: this file has been edited"));
    CHECK(contents_of(folder) == before);

    folder.write("source/toon.h", "int mine;");
    CHECK_THAT(run_in(folder, "pica200 export cube --name toon -o source").err, has_text("it may be your own"));
}

TEST_CASE("A shorter animation mentions the frames that it leaves, and many frames need few open files",
          "[cli][files]") {
    const ScratchFolder folder;
    const std::string command = "ulimit -n 16 && pica200 render cube --size 8x8 --turntable -o 'f/a##1.png' --frames ";
    folder.write("f/album.png", "");
    CHECK(run_in(folder, command + "120").err.empty());
    CHECK(folder.files().size() == 121);
    CHECK(run_in(folder, command + "7").err ==
          "note: 113 stale frames left from an earlier run: f/a071.png, others and f/a991.png\n");
}

}  // namespace
}  // namespace pica200::test
