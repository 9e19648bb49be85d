// Model files all the way to pixels. The tests of assets/ cover each form in detail.
#include "pica200/base/image_file.h"
#include "program.h"

namespace pica200::test {
namespace {

/// A square whose UVs run from 0 to 2.
constexpr std::string_view kMappedSquare =
    "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 2 0\nvt 2 2\nvt 0 2\nf 1/1 2/2 3/3 4/4\n";

/// Red at the top left, green at the top right, blue at the bottom left, and clear at the bottom right.
Bytes quartered_png(int side) {
    constexpr std::array<Rgba8, 4> kQuarters{{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 0}}};
    Image image(side, side);
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) image.at(x, y) = kQuarters[2 * (2 * y / side) + 2 * x / side];
    return encode_png(image);
}

TEST_CASE("A textured square is drawn upright, wrapped, cut out and two-sided", "[cli][models]") {
    const ScratchFolder folder;
    folder.write("a.obj", kMappedSquare);
    folder.write("Maps/My Skin.png", quartered_png(100));
    const auto cells = [&](const std::string& map_options, const std::string& view) {
        folder.write("a.mtl", "newmtl a\r\nmap_Kd " + map_options + "C:\\art\\maps\\my skin.PNG\r\n");
        const ProgramRun run = run_in(folder,
                                      "pica200 render a.obj --preset unlit --size 128x128 --fov 0 --pitch 0 "
                                      "--background 000000 -o a.png " +
                                          view);
        REQUIRE(run.err.find("error") == std::string::npos);
        const Image image = read_image(folder / "a.png");
        std::string text;
        for (const int y : {22, 50, 78, 106}) {
            for (const int x : {22, 50, 78, 106}) {
                const Rgba8 pixel = image.at(x, y);
                text += pixel.r == 255 ? 'r' : pixel.g == 255 ? 'g' : pixel.b == 255 ? 'b' : '.';
            }
            text += ' ';
        }
        return text;
    };
    CHECK(cells("", "--yaw 0") == "rgrg b.b. rgrg b.b. ");
    CHECK(cells("", "--yaw 180") == "grgr .b.b grgr .b.b ");
    CHECK(cells("-clamp on ", "--yaw 0") == "rggg rggg rggg b... ");
}

TEST_CASE("A bad model or texture exits 2, names the file and the cause, and writes nothing", "[cli][models]") {
    const ScratchFolder folder;
    const Bytes png = quartered_png(16);
    folder.write("cut/a.obj", kMappedSquare);
    folder.write("cut/a.mtl", "newmtl a\nmap_Kd a.png\n");
    folder.write("cut/a.png", ByteView(png).first(png.size() / 2));
    folder.write("lost/a.obj", kMappedSquare);
    folder.write("lost/a.mtl", "newmtl a\nmap_Kd a.png\n");
    REQUIRE(run_in(folder, "pica200 bake normals cube -o whole.glb && head -c -40 whole.glb > cut.glb").exit == 0);
    const std::vector<std::string> before = folder.files();
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"none.glb", "none.glb: cannot read the model: No such file"},
        {"cut.glb", "cut.glb: cannot import the model: the file is truncated"},
        {"cut/a.obj", "cut/a.png: cannot decode the image: the file is truncated"},
        {"lost/a.obj", "lost/textures/a.png"}};
    for (const auto& refusal : refusals) {
        const ProgramRun run = run_in(folder, "pica200 render -o out.png --trace out.ctf " + refusal.first);
        CHECK(run.exit == 2);
        CHECK_THAT(run.err, has_text(refusal.second));
    }
    CHECK(folder.files() == before);
    CHECK(run_in(folder, "pica200 render lost/a.obj --stand-in-textures -o out.png").exit == 0);
}

}  // namespace
}  // namespace pica200::test
