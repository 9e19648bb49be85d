#include "pica200/base/image_file.h"
#include "program.h"

namespace pica200::test {
namespace {

int largest_difference(const Image& a, const Image& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
        for (std::size_t c = 0; c < 4; ++c) largest = std::max(largest, std::abs(a.pixels[i][c] - b.pixels.at(i)[c]));
    return largest;
}

TEST_CASE("Normals baked from a proxy are drawn as the proxy's own, by each route", "[cli][bake]") {
    const ScratchFolder folder;
    const std::string quad = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    // The UVs are turned and mirrored.
    folder.write("flat.obj", quad + "vt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\nf 1/1 2/2 3/3 4/4\n");
    folder.write("proxy.obj", quad + "vn 0.6 -0.48 0.64\nf 1//1 2//1 3//1 4//1\n");
    folder.write("ramp.json",
                 R"({"version": 1, "extends": "creature", "set": {"light_table": {"points": [[-1, 0], [1, 1]]}}})");
    const auto drawn = [&](const std::string& bake, const std::string& render) {
        const ProgramRun run = run_in(
            folder, bake + "; pica200 render --preset ramp.json --outline none --size 32x32 -o out.png " + render);
        CAPTURE(run.err);
        REQUIRE(run.exit == 0);
        return read_image(folder / "out.png");
    };
    const Image wanted = drawn("true", "proxy.obj");
    const std::string bake = "pica200 bake normals flat.obj --proxy proxy.obj ";
    CHECK(largest_difference(wanted, drawn("true", "flat.obj")) > 10);
    CHECK(largest_difference(wanted, drawn(bake + "-o v.glb", "v.glb")) <= 1);
    CHECK(largest_difference(wanted, drawn(bake + "-o t.png", "flat.obj --set normal_map=t.png")) <= 2);
    CHECK(largest_difference(wanted, drawn(bake + "--space object -o o.png",
                                           "flat.obj --set normal_map=o.png --set normal_space=object")) <= 2);
}

TEST_CASE("bake makes shadow and highlight maps and light tables", "[cli][bake]") {
    const ScratchFolder folder;
    folder.write("white.png", encode_png(Image(8, 4, {255, 255, 255, 255})));
    REQUIRE(run_in(folder,
                   "pica200 bake shadow white.png -o s.png && pica200 bake highlight white.png -o h.png && "
                   "pica200 bake table --edge 0 --softness 0 -o t.png")
                .exit == 0);
    CHECK((read_image(folder / "s.png") == Image(8, 4, {191, 179, 213, 255})));
    CHECK((read_image(folder / "h.png") == Image(8, 4, {128, 128, 255, 255})));
    const Image table = read_image(folder / "t.png");
    CHECK(std::vector<int>{table.width, table.height, table.at(127, 0).r, table.at(128, 0).r} ==
          std::vector{256, 1, 0, 255});
}

TEST_CASE("bake refuses what it cannot do, and writes nothing", "[cli][bake]") {
    const ScratchFolder folder;
    const Bytes png = encode_png(Image(8, 8));
    folder.write("a.png", png);
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"shadow a.png -o a.png", "input"},
        {"shadow lost.png -o b.png", "lost.png"},
        {"normals -o b.png", "needs an INPUT"},
        {"normals mascot -o b.png", "face, body"},
        {"normals mascot --part wing -o b.glb", "tail"},
        {"normals sphere --size 100 -o b.png", "power of two"},
        {"normals sphere --space object -o b.glb", "is for a map"},
        {"normals cube --space object -o b.png", "overlapping UVs"},
        {"table --smooth 3 -o b.png", "bake table takes no --smooth"},
        {"table -o b.jpg", "b.jpg"}};
    for (const auto& refusal : refusals) {
        CAPTURE(refusal.first);
        const ProgramRun run = run_in(folder, "pica200 bake " + refusal.first);
        CHECK(run.exit == 2);
        CHECK_THAT(run.err, has_text(refusal.second));
    }
    CHECK(folder.files() == std::vector<std::string>{"a.png"});
    CHECK(read_file(folder / "a.png") == png);
}

}  // namespace
}  // namespace pica200::test
