#include "pica200/scene/export.h"

#include <fmt/core.h>

#include <sstream>

#include "easel.h"
#include "pica200/pica/language/assembler.h"
#include "pica200/pica/record/command_list.h"

namespace pica200::test {
namespace {

/// Compiles the exported header against a stand-in for libctru, and gives what the program sent.
std::string calls_of_program(const ScratchFolder& folder) {
    const std::string command = fmt::format(
        "cd '{0}' && cc -std=c99 -Wall -Wextra -Werror -I. -I'{1}' '{1}/main.c' -o program && ./program > calls.txt",
        folder.path().string(), PICA200_SOURCE_DIR "/tests/scene/libctru");
    REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
    return read_text_file(folder / "calls.txt");
}

Trace trace_of_calls(const ScratchFolder& folder, const std::string& calls, Annotations annotations) {
    constexpr u32 kListAddress = 0x22000000;
    Trace trace{.annotations = std::move(annotations)};
    CommandList list;
    std::istringstream lines(calls);
    std::string call;
    for (std::array<u32, 3> numbers{}; lines >> call >> numbers[0] >> numbers[1] >> numbers[2];) {
        if (call == "write") {
            list.write(numbers[0], numbers[1], numbers[2]);
        } else if (call == "store") {
            trace.events.emplace_back(RegisterWrite{numbers[0], numbers[1]});
        } else if (call == "picture") {
            trace.annotations.pictures.front().output.address = numbers[0];
        } else if (call == "submit") {
            const SharedBytes words = list.finish();
            trace.events.emplace_back(MemoryLoad{kListAddress, words});
            for (const RegisterWrite write : list_start_writes(kListAddress, static_cast<u32>(words.size())))
                trace.events.emplace_back(write);
        } else {
            const SharedBytes content(read_file(folder / call));
            CHECK(content.size() == numbers[1]);
            trace.events.emplace_back(MemoryLoad{numbers[0], content});
        }
    }
    return trace;
}

TEST_CASE("An exported header compiles, and what it sends gives the pixels of render", "[scene][export]") {
    for (const std::string_view options :
         {R"({"clip": "idle", "time": 1, "ground": true, "fog": true})", R"({"model": "knot", "preset": "gas"})",
          R"({"model": "cube", "preset": "chrome", "outline": "sobel", "antialias": "2x1",
              "models": {"*/ #error \"??/\n": {}}})"}) {
        INFO(options);
        const Scene scene = Scene::open("", Json::parse(options, ""));
        const ScratchFolder folder;
        int shaders = 0;
        for (const ExportedFile& file : export_scene(scene, compile_frame(scene, scene.time()), "Look")) {
            folder.write(file.name, file.content.view());
            if (file.name.ends_with(".pica"))
                shaders += static_cast<int>(assemble(text_of(file.content.view())).entries.size());
        }
        CHECK(shaders >= 3);
        const Trace sent = trace_of_calls(folder, calls_of_program(folder), compile(scene).annotations);
        Gpu gpu;
        gpu.replay(sent);
        for (const Diagnostic& diagnostic : gpu.diagnostics()) FAIL_CHECK(to_string(diagnostic));
        CHECK(read_picture(gpu, sent.annotations) == render(scene));
    }
}

TEST_CASE("Any name becomes a C identifier", "[scene][export]") {
    CHECK(c_identifier("My cel-hull!") == "my_cel_hull");
    CHECK(c_identifier("3ds") == "look3ds");
    CHECK(c_identifier("*/") == "look");
}

}  // namespace
}  // namespace pica200::test
