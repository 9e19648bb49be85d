// What becomes of a map between its file and the texture unit.
#include <fmt/core.h>

#include "easel.h"
#include "pica200/base/byte_stream.h"
#include "pica200/base/tiling.h"

namespace pica200::test {
namespace {

constexpr std::string_view kUnlitQuad = R"("model": "quad.obj", "preset": "unlit")";
constexpr Rgba8 kLeafYellow{255, 220, 0, 255};

Rgba8 yellow_left_half(double u, double /*v*/) { return u < 0.5 ? kLeafYellow : Rgba8{}; }

TEST_CASE("The clear texels of a cut-out or blended map leave no dark fringe", "[scene][maps]") {
    const std::string mode = GENERATE("cutout", "blend");
    const int side = GENERATE(8, 1000);
    Easel easel;
    easel.paint("leaf.png", side, side, yellow_left_half);
    const Image picture =
        easel
            .draw({kUnlitQuad, R"("background": "#ffffff")",
                   fmt::format(R"("set": {{"color": "#ffffff", "color_map": "leaf.png", "alpha_mode": "{}"}})", mode)})
            .color;
    CHECK(count_pixels([&](int x, int y) { return picture.at(x, y).r < 254; }) == 0);
    CHECK(picture.at(48, 80) == kLeafYellow);
    CHECK(picture.at(112, 80) == kWhite);
}

TEST_CASE("A map whose alpha hides nothing keeps the colour of its clear texels", "[scene][maps]") {
    Easel easel;
    easel.paint("mask.png", 512, 512, yellow_left_half);
    constexpr std::string_view kMasked = R"("set": {"color": "#ffffff", "color_map": "mask.png"})";
    const auto right_half = [&](std::string_view pass) {
        const std::string preset =
            fmt::format(R"("preset": {{"extends": "unlit", "passes": {{"surface": {{{}}}}}}})", pass);
        return easel.draw({kUnlitQuad, preset, kMasked, R"("background": "#000000")"}).color.at(112, 80);
    };
    CHECK(right_half("") == kBlack);
    CHECK(right_half(R"("alpha_test": {"test": "greater", "reference": 0})") == kBlack);
    CHECK(right_half(R"("final_alpha": "color_map.a", "blend": "add")") == kBlack);
}

TEST_CASE("The scene's nearest filter keeps a reduced map to its own colours", "[scene][maps]") {
    Easel easel;
    easel.paint("stripes.png", 600, 600,
                [](double u, double /*v*/) { return static_cast<int>(600 * u) % 2 == 0 ? kWhite : kBlack; });
    const auto colors = easel
                            .draw({kUnlitQuad, R"("maps": {"filter": "nearest"})",
                                   R"("set": {"color": "#ffffff", "color_map": "stripes.png"})"})
                            .histogram();
    CHECK(colors.size() == colors.count(kWhite.word()) + colors.count(kBlack.word()));
}

TEST_CASE("A T3X map shows its picture and none of its padding", "[scene][maps]") {
    Bytes texels(64);
    for (u32 i = 0; i < 6 * 5; ++i) texels[tiled_index(i % 6, i / 6, 8)] = 255;
    Bytes file{1, 0, 0, 7, 0};  // one part in 8x8 texels of L8
    append_le<u16>(file, 6, 5, 0, 1024, 768, 384);
    append_le<u32>(file, 64 << 8);
    append_bytes(file, texels);
    Easel easel;
    easel.folder().write("padded.t3x", file);
    CHECK(easel.draw({kUnlitQuad, R"("set": {"color": "#ffffff", "color_map": "padded.t3x"})"}).histogram() ==
          std::map<u32, int>{{kWhite.word(), 128 * 128}});
}

TEST_CASE("A map is prepared anew for another filter or alpha mode", "[scene][maps]") {
    const std::string_view change = GENERATE(R"("maps": {"filter": "nearest"})", R"("set": {"alpha_mode": "blend"})");
    const auto picture = [&](bool after_plain) {
        Easel easel;
        easel.paint("leaf.png", 11, 11, yellow_left_half);
        constexpr std::string_view kLeaf = R"("set": {"color": "#ffffff", "color_map": "leaf.png"})";
        if (after_plain) easel.draw({kUnlitQuad, kLeaf});
        return easel.draw({kUnlitQuad, kLeaf, change}).color;
    };
    CHECK((picture(true) == picture(false)));
}

TEST_CASE("Alpha hides texels by way of the buffer too, but not in a format without alpha", "[scene][maps]") {
    Easel easel;
    easel.paint("leaf.png", 8, 8, yellow_left_half);
    constexpr std::string_view kLeaf =
        R"("background": "#ffffff", "set": {"color": "#ffffff", "color_map": "leaf.png"})";
    constexpr std::string_view kBuffered = R"("preset": {"extends": "unlit", "passes": {"surface": {
        "blend": "alpha", "final_alpha": false, "stages": [{"rgb": "color_map", "alpha": "color_map.a", "save": "alpha"},
        {"rgb": "previous", "alpha": "1"}, {"rgb": "previous", "alpha": "buffer.a"}]}}})";
    const Image picture = easel.draw({kUnlitQuad, kLeaf, kBuffered}).color;
    CHECK(count_pixels([&](int x, int y) { return picture.at(x, y).r < 254; }) == 0);
    CHECK(easel.draw({kUnlitQuad, kLeaf, kBuffered, R"("maps": {"format": "rgb8"})"}).color.at(112, 80) == kBlack);
}

}  // namespace
}  // namespace pica200::test
