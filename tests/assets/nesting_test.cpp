// Files that would overflow the stack of Assimp's parsers.
#include "model_files.h"

namespace pica200::test {
namespace {

std::string nested(std::string_view open, std::string_view close) {
    constexpr int kLevels = 100'000;
    std::string text;
    for (int i = 0; i < kLevels; ++i) text += open;
    for (int i = 0; i < kLevels; ++i) text += close;
    return text;
}

TEST_CASE("Deep nesting and cycles are refused in any format", "[assets][limits]") {
    using namespace std::string_literals;
    const std::vector<std::pair<std::string, std::string>> files{
        {"text.x", "xof 0302txt 0032\n" + nested("Frame a {\n", "}\n")},
        {"binary.x", "xof 0302bin 0032" + nested("\1\0\5\0\0\0Frame\x0A\0"s, "\x0B\0"s)},
        {"a.bvh", "HIERARCHY\nROOT a {\n" + nested("JOINT b {\n", "}\n") + "}\n"},
        {"a.ogex", nested("Node {\n", "}\n")},
        {"effect.dae", "<COLLADA><library_effects><effect id=\"e\"><profile_COMMON>" + nested("<a>", "</a>") +
                           "</profile_COMMON></effect></library_effects></COLLADA>"},
        {"cycle.dae", R"(<COLLADA><library_visual_scenes><visual_scene id="s"><node id="a"><instance_node url="#a"/>
            </node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)"}};
    const ScratchFolder folder;
    for (const auto& file : files) {
        CHECK_THAT(error_from([&] { load_model(folder.write(file.first, file.second).string()); }),
                   has_text(file.first + ": cannot import the model"));
    }
}

TEST_CASE("A shallow file of a recursive format is read", "[assets][import]") {
    const ScratchFolder folder;
    const Path file = folder.write(
        "a.x", "xof 0302txt 0032\nFrame a { Frame b { Mesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;; } } }\n");
    CHECK(first_mesh(load_model(file.string())).triangles.size() == 1);
}

TEST_CASE("A .blend file that cannot be read is not called damaged", "[assets][import]") {
    const ScratchFolder folder;
    for (const std::string start : {"BLENDER-v402", "\x28\xB5\x2F\xFD"}) {
        CHECK_THAT(error_from([&] { load_model(folder.write("a.blend", start + std::string(64, ' ')).string()); }),
                   has_text("up to 2.93") && has_text("File > Export > glTF"));
    }
}

}  // namespace
}  // namespace pica200::test
