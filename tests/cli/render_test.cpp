#include "pica200/base/image_file.h"
#include "program.h"

namespace pica200::test {
namespace {

TEST_CASE("A rendered trace replays to the same file", "[cli][render]") {
    const ScratchFolder folder;
    const ProgramRun run = run_in(folder,
                                  "pica200 render knot --preset cel-hull --size 333x217 --antialias 2x2 -o a.png "
                                  "--trace a.ctf && pica200 replay a.ctf --threads 1 -o b.png");
    CHECK(run.err.empty());
    CHECK(read_file(folder / "a.png") == read_file(folder / "b.png"));
    CHECK(read_image(folder / "a.png").width == 333);
}

TEST_CASE("A time without a clip gets a note", "[cli][render]") {
    const ScratchFolder folder;
    CHECK_THAT(run_in(folder, "pica200 render --time 1 -o a.png").err, has_text("without --clip"));
    CHECK(run_in(folder, "pica200 render --time 1 --clip idle -o a.png").err.empty());
}

TEST_CASE("Options say the same as a scene file, from any folder and in any locale", "[cli][render]") {
    const ScratchFolder folder;
    folder.write("deep/scene.json", R"({"version": 1, "preset": ["cel", "outlines/hull"], "size": [96, 64],
        "background": "#123456", "clip": "idle", "time": 0.5, "hide": ["horns", "eyes"], "variant": "dusk",
        "camera": {"yaw": -30.5, "pan": [0.1, 0]}, "lights": {"key": {"yaw": 20, "pitch": -5}}, "ground": true,
        "set": {"ink": "#001122", "ink_width": 2.5, "color_map": {"format": "rgb565"}},
        "materials": {"body": {"set": {"double_sided": true, "bands": {"steps": [[-1, 0.5]]}}}}})");
    const ProgramRun run = run_in(
        folder,
        "LC_ALL=de_DE.UTF-8 pica200 render --preset cel --preset outlines/hull --size 96x64 --background 123456 "
        "--clip idle --time 0.5 --hide horns --hide eyes --variant dusk --yaw -30.5 --pan 0.1,0 --light 20,-5 --ground "
        "--set ink=001122 --set ink_width=2.5 --set color_map.format=rgb565 --set body:double_sided=true "
        "--set 'body:bands={\"steps\": [[-1, 0.5]]}' -o a.png && cd deep && pica200 render scene.json -o ../b.png");
    REQUIRE(run.exit == 0);
    CHECK(read_file(folder / "a.png") == read_file(folder / "b.png"));
}

TEST_CASE("Frames go to numbered files, a contact sheet and an animated PNG", "[cli][render]") {
    const ScratchFolder folder;
    const ProgramRun run = run_in(folder,
                                  "pica200 render --size 64x48 --clip idle --frames 14-15 -o 'f/idle-###.png' && "
                                  "pica200 render --size 64x48 --clip idle --time 0.5 -o still.png && "
                                  "pica200 render cube --size 64x48 --turntable --frames 6 --columns 3 "
                                  "--sheet sheet.png -o turn.png");
    REQUIRE(run.exit == 0);
    CHECK(folder.files() ==
          std::vector<std::string>{"f/idle-014.png", "f/idle-015.png", "sheet.png", "still.png", "turn.png"});
    CHECK(read_file(folder / "f/idle-015.png") == read_file(folder / "still.png"));
    CHECK(read_image(folder / "sheet.png").height == 96);
    CHECK_THAT(read_text_file(folder / "turn.png"), has_text(std::string_view("acTL\0\0\0\6", 8)));
}

TEST_CASE("Many threads fit under a limit of 1 GB on the address space", "[cli][render]") {
    const ScratchFolder folder;
    CHECK(run_in(folder, "ulimit -v 1000000; pica200 render --threads 48").exit == 0);
}

TEST_CASE("Bad input to render exits 2, names the cause and writes nothing", "[cli][render]") {
    const ScratchFolder folder;
    folder.write("cut.json", R"({"version": 1, "extends": "ce)");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"gone.glb", "gone.glb"},
        {"frame.ctf", "pica200 replay"},
        {"cube --preset gone.json", "gone.json"},
        {"cube --preset cut.json", "cut.json"},
        {"cube --preset .", "unknown preset"},
        {"cube --set shine=1", "--set shine"},
        {"cube --set recolor", "KEY=VALUE"},
        {"cube --zoom big", "--zoom"},
        {"cube --animate", "no clip"},
        {"cube --stop-after-draw 99", "no such draw"},
        {"cube --turntable --fps 240 --duration 100", "10000"},
        {"cube --turntable --trace a.ctf", "one frame"},
        {"cube --turntable --frames 999 --size 1024x1024 --sheet s.png", "too large"}};
    for (const auto& [arguments, cause] : cases) {
        INFO(arguments);
        const ProgramRun run = run_in(folder, "pica200 render -o out.png " + arguments);
        CHECK(run.exit == 2);
        CHECK_THAT(run.err, has_text(cause));
        CHECK(folder.files() == std::vector<std::string>{"cut.json"});
    }
}

TEST_CASE("Render never overwrites a map that it read", "[cli][render]") {
    const ScratchFolder folder;
    REQUIRE(run_in(folder, "pica200 render cube --size 8x8 -o map.png").exit == 0);
    CHECK(run_in(folder, "pica200 render cube --set color_map=map.png -o map.png").exit == 2);
    CHECK(read_image(folder / "map.png").width == 8);
}

TEST_CASE("Buffers that outgrow VRAM are drawn, with one note", "[cli][render]") {
    const ScratchFolder folder;
    const ProgramRun run = run_in(folder, "pica200 render cube --size 1024x1024 -o big.png");
    CHECK(run.exit == 0);
    CHECK_THAT(run.err, has_text("VRAM"));
    CHECK(std::ranges::count(run.err, '\n') == 1);
}

TEST_CASE("Presets lists the looks, and shows one's budget", "[cli][presets]") {
    const ScratchFolder folder;
    CHECK_THAT(run_in(folder, "pica200 presets").out, has_text("cel-sobel"));
    CHECK_THAT(run_in(folder, "pica200 presets Creature").out, has_text("3 of 3 texture units, 6 of 6 stages"));
    CHECK(run_in(folder, "pica200 presets cel --source > my.json && pica200 presets my.json --json").exit == 0);
}

}  // namespace
}  // namespace pica200::test
