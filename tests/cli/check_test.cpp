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
    const Bytes whole = encode_png(Image(8, 8, {128, 128, 255, 255}));
    folder.write("a.png", whole);
    CHECK(verdict() == "a.obj model pass");

    // The import looks at a colour map's alpha, and must leave the model's other faults to be found.
    folder.write("a.obj", model + "f 1/1/1 2/2/1 2/2/1\n");
    folder.write("a.mtl", "newmtl a\nmap_Kd a.png\n");
    folder.write("a.png", ByteView(whole).first(45));
    CHECK(verdict() == "a.obj model fail unreadable-map degenerate-triangles");
}

TEST_CASE("check fails what render would refuse at any time of a scene", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("lost.obj",
                 "mtllib lost.mtl\nusemtl a\nvt 0 0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n");
    folder.write("lost.mtl", "newmtl a\nmap_Kd gone.png\n");
    const Bytes whole = encode_png(Image(64, 64));
    folder.write("cut.png", ByteView(whole).first(50));
    const auto verdict = [&](const std::string& timeline) {
        folder.write("s.json", R"({"version": 1, "model": "cube", "size": "32x32", "timeline": {)" + timeline + "}}");
        return verdicts_in(run_in(folder, "pica200 check s.json --json")).at(0);
    };
    CHECK(verdict(R"("model": [[0, "cube"], [1, "knot"]])") == "s.json scene pass");
    CHECK(verdict(R"("model": [[0, "cube"], [1, "lost.obj"], [2, "cube"]])") == "s.json scene fail missing-map");
    CHECK(verdict(R"("set/color_map": [[0, "none"], [3, "cut.png"]])") == "s.json scene fail unreadable-map");
    // On frame 15, the lamp stands on its target.
    CHECK(verdict(R"("lights/key/position": [[0, [-1, 0, 0]], [2, [3, 0, 0]]])") == "s.json scene fail unreadable");
}

TEST_CASE("A scene's figures are of its own time, but for VRAM, which is the most at any", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("map.png", encode_png(Image(256, 256, {9, 9, 9, 128})));
    const std::string start = R"({"version": 1, "model": "cube", "preset": "unlit", "size": "32x32", )";
    folder.write("keyed.json", start + R"("timeline": {"set/color_map": [[0, "none"], [1, "map.png"], [2, "none"]]}})");
    folder.write("still.json", start + R"("set": {"color_map": "map.png"}})");
    const Json results = Json::parse(run_in(folder, "pica200 check keyed.json still.json --json").out, "output");
    const Json::Array& assets = results.at("assets").items();
    CHECK(assets.at(0).at("triangles").dump() == "12");
    CHECK(assets.at(0).at("vram_kib").dump() == assets.at(1).at("vram_kib").dump());
}

TEST_CASE("check looks at the ground's map, and warns of an idle setting", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("wide.png", encode_png(Image(2048, 8, {9, 9, 9, 255})));
    folder.write("s.json",
                 R"({"version": 1, "model": "cube", "speed": 2, "ground": {"set": {"color_map": "wide.png"}}})");
    CHECK(verdicts_in(run_in(folder, "pica200 check s.json --json")).at(0) == "s.json scene fail map-size no-effect");
}

TEST_CASE("check looks at every map that is drawn, and in a scene at no other", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("body/diffuse.png", encode_png(Image(64, 64, {9, 9, 9, 255})));
    folder.write("head/diffuse.png", encode_png(Image(2048, 8, {9, 9, 9, 255})));
    folder.write("m.mtl", "newmtl a\nmap_Kd body/diffuse.png\nnewmtl b\nmap_Kd head/diffuse.png\n");
    folder.write("m.obj",
                 "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvn 0 0 1\n"
                 "usemtl a\nf 1/1/1 2/1/1 3/1/1\nusemtl b\nf 2/1/1 4/1/1 3/1/1\n");
    folder.write("bare.obj", kCheckedTriangle);
    folder.write("set.json", R"({"version": 1, "model": "cube", "set": {"color_map": "head/diffuse.png"}})");
    folder.write("none.json", R"({"version": 1, "model": "m.obj", "set": {"color_map": "none"}})");
    folder.write("no-uvs.json", R"({"version": 1, "model": "bare.obj", "set": {"color_map": "body/diffuse.png"}})");
    folder.write("look.json", R"({"version": 1, "extends": "cel", "set": {"color_map": "head/diffuse.png"}})");
    CHECK(verdicts_in(run_in(folder, "pica200 check m.obj set.json none.json no-uvs.json look.json --json")) ==
          std::vector<std::string>{"m.obj model fail map-size", "set.json scene fail map-size", "none.json scene pass",
                                   "no-uvs.json scene fail missing-uvs", "look.json preset fail map-size"});
}

TEST_CASE("A misspelt scene in a folder fails, and other JSON files are mentioned", "[cli][check]") {
    const ScratchFolder folder;
    folder.write("art/a.json", R"({"version": 1, "modle": "hero.glb"})");
    folder.write("art/levels.json", R"({"version": 1, "name": "cave", "enemies": []})");
    const ProgramRun run = run_in(folder, "pica200 check art --json");
    CHECK(verdicts_in(run) == std::vector<std::string>{"art/a.json scene fail unreadable"});
    CHECK_THAT(run.err, has_text("art/levels.json: not checked"));
}

TEST_CASE("A face of a closed surface that winds backwards is found without normals", "[cli][check]") {
    const ScratchFolder folder;
    const std::string box =
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
        "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\n";
    const auto findings = [&](const std::string& faces) {
        folder.write("a.obj", box + faces);
        return run_in(folder, "pica200 check a.obj").out;
    };
    CHECK_THAT(findings("f 3 4 8 7\nf 4 1 5 8\n"), !has_text("flipped"));
    CHECK_THAT(findings("f 3 4 8 7\nf 8 5 1 4\n"), has_text("face against their normals or neighbours: 2,"));
    CHECK_THAT(findings("f 8 5 1 4\n"), !has_text("flipped"));  // open, and drawn from both sides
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
