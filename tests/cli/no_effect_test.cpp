// What has no effect is said to have none, and what is printed for pasting can be pasted.
#include <fmt/core.h>

#include "pica200/base/image_file.h"
#include "program.h"

namespace pica200::test {
namespace {

TEST_CASE("Each idle option is noted, and the same option where it acts is not", "[cli][notes]") {
    struct Twin {
        std::string idle;
        std::string note;
        std::string acting;
    };
    const std::vector<Twin> twins{
        {"mascot --preset cel --time 1", "without --clip", "mascot --preset cel --time 1 --clip idle"},
        {"mascot --preset cel --frames 2", "without --clip", "mascot --preset cel --frames 2 --turntable"},
        {"cube --time 1", "the time has no effect", "cube --time 1 --preset flame"},
        {"cube --fps 10", "--fps has no effect on a single", "cube --fps 1 --turntable"},
        {"cube --turntable --frames 2 --fps 9", "in even steps", "cube --turntable --frames 0-1 --fps 9"},
        {"cube --duration 1", "--duration has no effect", "cube --duration 1 --turntable --frames 2"},
        {"cube --columns 2", "--columns has no effect", "cube --columns 2 --turntable --frames 2 --sheet s.png"},
        {"cube --up z", "--up: this has no effect", "plain.obj --up z"},
        {"plain.obj --map-format etc1", "--map-format: this has no effect", "mascot --map-format etc1"},
        {"cube --preset unlit --light 9,9", "the preset is unlit", "cube --preset unlit --light 9,9 --ground"},
        {"lamp.json --light 9,9", "shines from its position", "cube --light 9,9"},
        {"plain.obj --set eye_white=ff0000", "--set eye_white: this has no effect", "mascot --set eye_white=ff0000"},
        {"plain.obj --set normal_map.size=8", "\"normal_map\"", "mascot --set normal_map.size=8"},
        {"cube --set tint=ff0000", "--set tint: this has no effect: the picture",
         "cube --set tint=ff0000 --set recolor=1"},
        {"plain.obj --set default:tint=ff0000", "the same without it", "plain.obj --set default:recolor=0"},
        {"slow.json", "slow.json: line 1, /speed: this has no effect", "slow.json --clip idle"},
        {"cube --yaw 2 --yaw 1 --yaw 2", "--yaw is given more than once; only 2 counts", "cube --yaw 2 --yaw 2"}};
    const ScratchFolder folder;
    folder.write("plain.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("lamp.json", R"({"version": 1, "model": "cube", "lights": {"lamp": {"position": [2, 2, 2]}}})");
    folder.write("slow.json", R"({"version": 1, "speed": 0.5})");
    for (const Twin& twin : twins) {
        INFO(twin.idle);
        const ProgramRun idle = run_in(folder, "pica200 render --size 16x16 -o a.png " + twin.idle);
        CHECK(idle.exit == 0);
        CHECK_THAT(idle.err, has_text(twin.note));
        CHECK(run_in(folder, "pica200 render --size 16x16 -o a.png " + twin.acting).err.empty());
    }
}

TEST_CASE("What acts at another moment, on another model or through a formula is not noted", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("later.json", R"({"version": 1, "model": "cube", "lights": {"key": {"yaw": 9}},
                                   "timeline": {"preset": [[0, "unlit"], [1, "cel"]]}})");
    folder.write("pair.json", R"({"version": 1, "speed": 2, "models": {"a": {"model": "mascot", "clip": "idle"},
                                                                      "b": {"model": "cube"}}})");
    folder.write("glow.json", R"({"version": 1, "extends": "unlit",
                                  "passes": {"surface": {"stages": [{"rgb": "light_color"}]}}})");
    folder.write("red.json", R"({"version": 1, "preset": "glow.json", "lights": {"key": {"color": "#ff0000"}}})");
    for (const std::string scene : {"later.json", "pair.json", "red.json"})
        CHECK(run_in(folder, "pica200 render --size 16x16 -o a.png " + scene).err.empty());
}

TEST_CASE("render passes on what the import guessed", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("m.mtl", "newmtl a\n");
    folder.write("m.obj", "mtllib m.mtl\nusemtl hide\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    CHECK_THAT(run_in(folder, "pica200 render m.obj -o a.png").err, has_text("note: m.obj: ") && has_text("hide"));
}

TEST_CASE("test notes a time without --clip once for a whole matrix", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("s.json", R"({"version": 1, "cases": [
        {"name": "idle", "model": "mascot", "size": "16x16", "matrix": {"time": [0, 0.5, 1]}}]})");
    const ProgramRun run = run_in(folder, "pica200 test s.json --update");
    CHECK(run.exit == 0);
    CHECK(run.err.starts_with("note: idle/0.5 and 1 other case: without --clip"));
    CHECK(run_in(folder, "pica200 test s.json --list --update").exit == 2);
}

TEST_CASE("test and explain note what is idle too", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("s.json", R"({"version": 1, "defaults": {"model": "cube", "size": "16x16", "share": 0.1}, "cases": [
        {"name": "a", "compare": "depth", "tolerance": 2},
        {"name": "b", "tolerance": 2, "fps": 5}]})");
    CHECK(run_in(folder, "pica200 test s.json --update --exclude 'c*'").err ==
          "note: --exclude 'c*' has no effect: no case matches it\n"
          "note: a: s.json: line 2, /cases/0/tolerance: this has no effect: depth and stencil are compared exactly\n"
          "note: b: s.json: line 3, /cases/1/fps: this has no effect: a case is a single picture\n");
    CHECK(run_in(folder, "pica200 test s.json --list --exclude a").err.empty());
    CHECK_THAT(run_in(folder, "pica200 explain cube --time 1 --pixel 1,1").err, has_text("the time has no effect"));
}

TEST_CASE("export reports what would hang a console", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("h.json", R"({"version": 1, "extends": "unlit", "passes": {"surface": {"shader": "h.pica"}}})");
    const ProgramRun run = run_in(folder, R"(pica200 presets shaders/flat.pica --source |
        sed 's/^    call project/mova a0.x, r0.x\nmova a0.y, r0.y\n&/' > h.pica && pica200 export cube --preset h.json -o .)");
    CHECK(run.exit == 3);
    CHECK_THAT(run.err, has_text("adjacent-mova"));
}

TEST_CASE("Odd names stay names, and bake's hints can be pasted", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("-m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    CHECK(run_in(folder, "pica200 render -o o.png -- -m.obj").exit == 0);
    for (const std::string name : {"'[a] $(b).png'", "\"it's.png\"", "123456"}) {
        for (const std::string kind : {"shadow", "normals"}) {
            const ProgramRun run = run_in(
                folder,
                fmt::format("hint=$(pica200 bake {0} mascot --material body -o {1} 2>&1 | sed -n 's/^use it with://p')"
                            " && cp {1} plain.png && eval \"pica200 render --size 64x64 -o a.png $hint\""
                            " && pica200 render --size 64x64 -o b.png --set body:{2}_map=plain.png && cmp a.png b.png"
                            " && echo $hint",
                            kind, name, kind.substr(0, 6)));
            CHECK(run.exit == 0);
            CHECK_THAT(run.out, has_text("body:"));
        }
    }
}

TEST_CASE("Materials that differ only in letter case keep their own settings", "[cli][notes]") {
    const ScratchFolder folder;
    folder.write("m.mtl", "newmtl Body\nKd 1 1 1\nnewmtl body\nKd 1 1 1\n");
    folder.write("m.obj",
                 "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nusemtl Body\nf 1 2 3\nusemtl body\nf 2 4 3\n");
    const std::string stage = R"("model": "m.obj", "preset": "unlit", "size": "32x32", "camera": {"yaw": 0, "pitch": 0},
                                 "materials": {"Body": {"set": {"color": "#ff0000"}}})";
    folder.write("scene.json", R"({"version": 1, )" + stage + "}");
    folder.write("keyed.json",
                 R"({"version": 1, "timeline": {"materials/body/set/color": [[0, "#0000ff"]]}, )" + stage + "}");
    folder.write("suite.json",
                 R"({"version": 1, "goldens": "out", "defaults": {)" + stage +
                     R"(}, "cases": [{"name": "c", "materials": {"body": {"set": {"color": "#0000ff"}}}}]})");
    for (const std::string command :
         {"test suite.json --update", "render scene.json --set body:color=0000ff -o out/c.png",
          "render keyed.json -o out/c.png",
          "render scene.json --set Body:color=ff0000 --set body:color=0000ff -o out/c.png"}) {
        REQUIRE(run_in(folder, "pica200 " + command).exit == 0);
        const Image picture = read_image(folder / "out/c.png");
        CHECK(picture.at(10, 22) == Rgba8{255, 0, 0, 255});
        CHECK(picture.at(22, 10) == Rgba8{0, 0, 255, 255});
    }
    CHECK_THAT(run_in(folder, "pica200 render scene.json --set BODY:color=00ff00").err,
               has_text(R"("BODY" could mean the material "Body" or "body")"));
}

}  // namespace
}  // namespace pica200::test
