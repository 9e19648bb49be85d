#include <fmt/core.h>

#include "pica200/base/image_file.h"
#include "pica200/pica/trace/citrace.h"
#include "program.h"
#include "support/flat_painter.h"

namespace pica200::test {
namespace {

constexpr Rgba8 kFirstPaint{200, 0, 0, 255};
constexpr Rgba8 kSecondPaint{0, 100, 0, 255};

Trace two_frames() {
    FlatPainter painter(64, 64);
    painter.paint({0, 0}, {8, 8}, kFirstPaint);
    painter.end_frame();
    painter.paint({0, 0}, {8, 8}, kSecondPaint, 1);
    return painter.finish();
}

TEST_CASE("Replay saves pictures, frames and memory", "[cli][replay]") {
    const ScratchFolder folder;
    folder.write("a.ctf", encode_citrace(two_frames()));
    const auto corner_after = [&](const std::string& options) {
        REQUIRE(run_in(folder, "pica200 replay a.ctf -o a.png " + options).exit == 0);
        return read_image(folder / "a.png").at(0, 0);
    };
    CHECK(corner_after("--frame 0") == kFirstPaint);
    CHECK(corner_after("--stop-after-draw 0") == kFirstPaint);
    CHECK(corner_after("--frames all --dump 0x18000000:4:pixel.bin") == kSecondPaint);
    CHECK(read_file(folder / "pixel.bin") == Bytes{255, 0, 100, 0});
    CHECK(read_image(folder / "all/0000.png").at(0, 0) == kFirstPaint);
    CHECK_THAT(run_in(folder, "pica200 replay a.ctf --frames all --frame 0").err, has_text("all/0001.png"));
    CHECK_THAT(run_in(folder, "pica200 replay a.ctf").out, has_text("draws 2"));
    CHECK_THAT(run_in(folder, "pica200 replay a.ctf --screen top").err, has_text("--screen has no effect"));
    CHECK_THAT(run_in(folder, "pica200 replay a.ctf --screen top --depth d.png").err,
               has_text("that screen shows nothing"));
}

TEST_CASE("Replay and suites take the depth of the chosen screen, and compare it as a number", "[cli][replay]") {
    const ScratchFolder folder;
    const auto write_trace = [&](float top_nearness) {
        FlatPainter painter(240, 400);
        for (const Screen screen : {Screen::Top, Screen::Bottom}) {
            painter.clear_depth(painter.target());
            painter.paint({0, 0}, {240, 400}, kFirstPaint, screen == Screen::Top ? top_nearness : 1);
            const Surface shown = painter.allocate_surface(240, 400, ColorFormat::Rgb8);
            painter.transfer(color_surface(painter.target()), shown);
            painter.show(screen, shown);
        }
        folder.write("a.ctf", encode_citrace(painter.finish()));
    };
    folder.write("suite.json",
                 R"({"version": 1, "cases": [{"name": "a", "trace": "a.ctf", "screen": "top", "compare": "depth"}]})");
    write_trace(0.25F);
    REQUIRE(run_in(folder, "pica200 test suite.json --update").exit == 0);
    write_trace(0.5F);
    REQUIRE(run_in(folder, "pica200 replay a.ctf --screen top --raw-depth now.png").exit == 0);
    for (const std::string command :
         {"test suite.json --json out.json --junit out.xml", "diff goldens/a.depth.png now.png"})
        CHECK_THAT(run_in(folder, "pica200 " + command).out, has_text("depth 4194303 became 8388607, off by 4194304"));
    CHECK_THAT(read_text_file(folder / "out.json"), has_text(R"("amount": 4194304)"));
    CHECK_THAT(read_text_file(folder / "out.xml"), has_text("off by 4194304"));
}

TEST_CASE("A chip reserves only the addresses that it uses", "[cli][replay]") {
    const ScratchFolder folder;
    FlatPainter painter(64, 64);
    painter.transfer(color_surface(painter.target()),
                     {kMainMemoryStart + kMainMemorySize / 2, 64, 64, ColorFormat::Rgba8, 0});
    folder.write("a.ctf", encode_citrace(painter.finish()));
    CHECK(run_in(folder, "ulimit -v 250000; pica200 replay a.ctf -o a.png --threads 1").exit == 0);
}

TEST_CASE("Replay runs a raw command list over memory images", "[cli][replay]") {
    const ScratchFolder folder;
    FlatPainter painter(16, 16);
    painter.paint({0, 0}, {8, 8}, kFirstPaint);
    std::vector<MemoryLoad> loads;
    for (const TraceEvent& event : painter.finish().events)
        if (const auto* load = std::get_if<MemoryLoad>(&event)) loads.push_back(*load);
    folder.write("vertices.bin", loads.at(0).data.view());
    folder.write("list.bin", loads.at(1).data.view());
    const ProgramRun run = run_in(
        folder, fmt::format("pica200 replay --list list.bin --load {:#x}:vertices.bin -o a.png", loads[0].address));
    CHECK(run.exit == 0);
    CHECK(run.err.empty());  // though the depth test reads a buffer that the list does not clear
    CHECK(read_image(folder / "a.png").at(7, 7) == kFirstPaint);
    CHECK_THAT(run_in(folder, "pica200 replay --list list.bin --load 0x14000000:vertices.bin").err,
               has_text("osConvertVirtToPhys"));
}

TEST_CASE("A bad trace or option exits 2, names the cause and writes nothing", "[cli][replay]") {
    const ScratchFolder folder;
    const Bytes file = encode_citrace(two_frames());
    folder.write("a.ctf", file);
    folder.write("short.ctf", ByteView(file).first(file.size() - 30));
    folder.write("text.ctf", "not a trace at all");
    folder.write("folder.ctf/file", "");
    folder.write("wild.ctf", encode_citrace({.events = {MemoryLoad{0x100, SharedBytes(Bytes(4))}}}));
    const auto before = folder.files();
    const auto [arguments, message] = GENERATE(table<std::string, std::string>({
        {"absent.ctf", "absent.ctf: cannot read the file: No such file"},
        {"short.ctf", "truncated"},
        {"text.ctf", "text.ctf: not a trace"},
        {"folder.ctf", "folder.ctf: cannot read the file: Is a directory"},
        {"wild.ctf", "wild.ctf: "},
        {"a.ctf --frame 2", "there is no frame 2"},
        {"a.ctf --stop-after-draw 2", "no such draw"},
        {"a.ctf --dump 0:16:low.bin", "--dump 0:16:low.bin"},
        {"a.ctf --dump 0x18000000:16:a.ctf", "overwrite an input"},
        {"a.ctf --isa z80", "z80"},
    }));
    const ProgramRun run = run_in(folder, "pica200 replay -o out.png " + arguments);
    CHECK(run.exit == 2);
    CHECK_THAT(run.err, has_text(message));
    CHECK(folder.files() == before);
}

TEST_CASE("A full disk, a read-only folder, a closed pipe and Ctrl-C leave the old output whole", "[cli][replay]") {
    const ScratchFolder folder;
    folder.write("a.ctf", encode_citrace(two_frames()));
    folder.write("out/a.png", "old");
    const std::string replay = "pica200 replay a.ctf -o out/a.png --dump 0x18000000:1000000:";
    const auto check_refusal = [&](const std::string& command, std::string_view cause) {
        const ProgramRun run = run_in(folder, command);
        CHECK(run.exit == 2);
        CHECK_THAT(run.err, has_text(cause));
    };
    SECTION("full") {
        check_refusal("ulimit -f 100; " + replay + "out/memory.bin", "out/memory.bin: cannot write the file");
        check_refusal(replay + "/dev/full", "No space left");
    }
    SECTION("read-only") {
        // Root is held to permissions only without this capability.
        const std::string as_user = "$([ $(id -u) != 0 ] || echo setpriv --bounding-set -dac_override) ";
        check_refusal("chmod a-w out; trap 'chmod u+w out' EXIT; " + as_user + replay + "out/memory.bin",
                      "Permission denied");
    }
    SECTION("closed pipe") { CHECK(run_in(folder, replay + "- | head -c 1 | wc -c").out == "1\n"); }
    SECTION("Ctrl-C") {
        // The program has staged its picture, and is held up by the pipe, when the first byte arrives.
        const ProgramRun run = run_in(folder, "mkfifo pipe; env --default-signal=INT " + replay +
                                                  "pipe & "
                                                  "exec 3<pipe; rm pipe; head -c 1 <&3; kill -INT $!; wait $!");
        CHECK(run.exit == 130);
    }
    CHECK(folder.files() == std::vector<std::string>{"a.ctf", "out/a.png"});
    CHECK(read_text_file(folder / "out/a.png") == "old");
}

}  // namespace
}  // namespace pica200::test
