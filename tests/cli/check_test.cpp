#include "pica200/base/json.h"
#include "pica200/base/png.h"
#include "program.h"

namespace pica200::test {
namespace {

constexpr std::string_view kCheckedTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n";

/// Each asset as "path kind verdict rule...".
std::vector<std::string> verdicts_in(const ProgramRun& run) {
    std::vector<std::string> lines;
    const Json json = Json::parse(run.out, "output");
    for (const Json& asset : json.at("assets").items()) {
        lines.push_back(asset.at("path").text() + " " + asset.at("kind").text() + " " + asset.at("verdict").text());
        for (const Json& finding : asset.at("findings").items()) lines.back() += " " + finding.at("rule").text();
    }
    return lines;
}

TEST_CASE("check finds each kind of asset in a folder, and one bad asset fails alone", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("art/good.OBJ", kCheckedTriangle);
    folder.write("art/cut.glb", "glTF");
    folder.write("art/looks/mine.json", R"({"version": 1, "extends": "cel"})");
    folder.write("art/looks/typo.json", R"({"version": 1, "extends": "cell"})");
    folder.write("art/scene.json", R"({"version": 1, "model": "good.OBJ"})");
    folder.write("art/wide.json", R"({"version": 1, "model": "cube", "size": "1024x1024"})");
    folder.write("art/suite.json", R"({"version": 1, "cases": []})");
    folder.write("art/package.json", R"({"version": "1.0.0"})");
    folder.write("art/.cache/old.obj", "");
    REQUIRE(run_in(folder, "pica200 render cube --trace art/cube.ctf -o cube.png").exit == 0);
    const ProgramRun run = run_in(folder, "pica200 check art art/good.OBJ --json");
    CHECK(run.exit == 1);
    CHECK(verdicts_in(run) ==
          std::vector<std::string>{"art/cube.ctf trace pass", "art/cut.glb model fail unreadable",
                                   "art/good.OBJ model pass", "art/looks/mine.json preset pass",
                                   "art/looks/typo.json preset fail unreadable", "art/scene.json scene pass",
                                   "art/wide.json scene fail vram targets fill-outside-vram target-outside-vram"});
}

TEST_CASE("A missing or damaged map fails a model", "[cli][check]") {
    const ScratchFolder folder;
    const std::string model =
        "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1/1 2/2/1 3/3/1\n";
    folder.write("a.obj", model);
    folder.write("a.mtl", "newmtl a\nnorm a.png\n");
    const auto verdict = [&] { return verdicts_in(run_in(folder, "pica200 check a.obj --json")).at(0); };
    CHECK(verdict() == "a.obj model fail missing-map");
    folder.write("a.png", "not an image");
    CHECK(verdict() == "a.obj model fail unreadable-map");
    folder.write("a.png", encode_png(Image(8, 8, {128, 128, 255, 255})));
    CHECK(verdict() == "a.obj model pass");
}

TEST_CASE("Budgets decide the exit code, and the counters are the chip's", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("aim.json", R"({"version": 1, "triangles": {"aim": 11}})");
    folder.write("limit.json", R"({"version": 1, "triangles": 11})");
    const ProgramRun plain = run_in(folder, "pica200 check cube --preset unlit --json");
    CHECK(plain.exit == 0);
    CHECK(Json::parse(plain.out, "output").at("assets").items().at(0).at("counters").at("triangles").integer() == 12);
    const ProgramRun warned = run_in(folder, "pica200 check cube --budget aim.json");
    CHECK(warned.exit == 0);
    CHECK_THAT(warned.out, has_text("warn[triangles]: 12 triangles; the aim is 11"));
    CHECK(run_in(folder, "pica200 check cube --budget aim.json --strict").exit == 1);
    CHECK(run_in(folder, "pica200 check cube --budget limit.json").exit == 1);
}

TEST_CASE("The built-in models and presets pass", "[cli][check]") {
    const ScratchFolder folder;
    CHECK_THAT(run_in(folder, "pica200 check mascot cube knot creature gas").out,
               has_text("0 failed, 0 with warnings, 5 passed"));
}

TEST_CASE("check refuses bad usage, and writes no board", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("empty/notes.txt", "");
    folder.write("typo.json", R"({"version": 1, "triangle": 5})");
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"lost.glb", "lost.glb: cannot check it: No such file"},
        {"empty", "holds no model"},
        {"empty/notes.txt", "not a model"},
        {"cube --budget typo.json", "triangles"},
        {"cube --preset cell", "cel-hull"}};
    for (const auto& refusal : refusals) {
        const ProgramRun run = run_in(folder, "pica200 check --report board " + refusal.first);
        CHECK(run.exit == 2);
        CHECK_THAT(run.err, has_text(refusal.second));
    }
    CHECK(folder.files().size() == 2);
}

}  // namespace
}  // namespace pica200::test
