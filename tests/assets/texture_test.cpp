#include <cmath>
#include <random>

#include "model_files.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/tiling.h"

namespace pica200::test {
namespace {

Image through_format(const Image& image, TextureFormat format) {
    const PreparedTexture texture = prepare_texture(image, {.format = format});
    std::vector<Rgba8> texels(image.pixels.size());
    decode_texels(format, texture.data.view(), texels);
    Image result(image.width, image.height);
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x) result.at(x, y) = texels[tiled_index(x, y, image.width)];
    return result;
}

double peak_signal_to_noise(const Image& a, const Image& b) {
    double squares = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
        for (std::size_t c = 0; c < 3; ++c) squares += std::pow(a.pixels[i][c] - b.pixels[i][c], 2);
    return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(a.pixels.size()) / squares);
}

TEST_CASE("Each plain format stores the bytes that the chip documents", "[assets][texture]") {
    // Its grey is 0.2126 * 200 + 0.7152 * 100 + 0.0722 * 50 = 117.7.
    const Image image(8, 8, {200, 100, 50, 150});
    using Format = TextureFormat;
    const std::vector<std::pair<Format, Bytes>> texels{{Format::Rgba8, {150, 50, 100, 200}},
                                                       {Format::Rgb8, {50, 100, 200}},
                                                       {Format::Rgb5a1, {0x0D, 0xC3}},  // 24, 12, 6, 1
                                                       {Format::Rgb565, {0x26, 0xC3}},  // 24, 25, 6
                                                       {Format::Rgba4, {0x39, 0xC6}},
                                                       {Format::La8, {150, 117}},
                                                       {Format::Hilo8, {100, 200}},
                                                       {Format::L8, {117}},
                                                       {Format::A8, {150}},
                                                       {Format::La4, {0x79}},
                                                       {Format::L4, {0x77}},
                                                       {Format::A4, {0x99}}};
    for (const auto& texel : texels) {
        CAPTURE(static_cast<int>(texel.first));
        const SharedBytes data = prepare_texture(image, {.format = texel.first}).data;
        CHECK(data.size() == 8 * bits_per_texel(texel.first));
        CHECK(Bytes(data.data(), data.data() + texel.second.size()) == texel.second);
    }
}

TEST_CASE("Texels are tiled from the top of the image, and mip levels follow", "[assets][texture]") {
    Image image(32, 16, {0, 0, 0, 0});
    image.at(11, 2).a = 200;  // tile 1, place 0b001101
    const PreparedTexture texture = prepare_texture(image, {.format = TextureFormat::A8, .mipmaps = true});
    CHECK(texture.levels == 2);
    Bytes expected(32 * 16 + 16 * 8);
    expected[64 + 13] = 200;
    expected[512 + 0b010011] = 50;  // (5, 1)
    CHECK(Bytes(texture.data.view().begin(), texture.data.view().end()) == expected);
}

TEST_CASE("Oversized, tiny and odd images get the nearest legal size and keep their colour", "[assets][texture]") {
    const Image image(3000, 5, {9, 99, 199, 255});
    const PreparedTexture texture = prepare_texture(image, {.format = TextureFormat::Hilo8});
    CHECK(texture.width == 1024);
    CHECK(texture.height == 8);
    CHECK(std::ranges::count(texture.data.view(), 99) == 1024 * 8);
    CHECK(legal_texture_side(300) == 256);
    CHECK(legal_texture_side(400) == 512);
    CHECK(legal_texture_side(400, 128) == 128);
}

TEST_CASE("Shrinking averages areas, and clear texels leave no fringe", "[assets][texture]") {
    Image thirds(3, 1, {0, 0, 0, 255});
    thirds.at(1, 0).r = 90;
    thirds.at(2, 0).r = 240;
    CHECK(resized(thirds, 2, 1).pixels == std::vector<Rgba8>{{30, 0, 0, 255}, {190, 0, 0, 255}});
    Image leaf(2, 2, {0, 255, 0, 0});
    leaf.at(0, 0) = kRed;
    CHECK(resized(leaf, 1, 1, true).at(0, 0) == Rgba8{255, 0, 0, 64});
}

TEST_CASE("ETC1 finds a block that it can hold exactly", "[assets][texture]") {
    // Base (66, 132, 198), table 2 with steps of 9 and 29.
    constexpr std::array<int, 4> kSteps{-29, -9, 9, 29};
    Image image(8, 8);
    for (int i = 0; i < 64; ++i) {
        const int step = kSteps[(i + i / 8) % 4];
        image.pixels[i] = {static_cast<u8>(66 + step), static_cast<u8>(132 + step), static_cast<u8>(198 + step),
                           static_cast<u8>(17 * (i % 16))};
    }
    CHECK((through_format(image, TextureFormat::Etc1a4) == image));
}

TEST_CASE("ETC1 keeps any flat colour within a step of 5 bits", "[assets][texture]") {
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    int worst = 0;
    for (int i = 0; i < 500; ++i) {
        const Rgba8 color = Rgba8::from_word(random());
        const Rgba8 stored = through_format(Image(8, 8, color), TextureFormat::Etc1).at(3, 4);
        for (std::size_t c = 0; c < 3; ++c) worst = std::max(worst, std::abs(stored[c] - color[c]));
    }
    CHECK(worst <= 8);
}

TEST_CASE("ETC1 at 4 bits a texel beats RGBA4 at 16 on painted art", "[assets][texture]") {
    const Image face = load_model("mascot").materials[0].map(MapRole::Color).image->pixels();
    CHECK(peak_signal_to_noise(face, through_format(face, TextureFormat::Etc1)) >
          peak_signal_to_noise(face, through_format(face, TextureFormat::Rgba4)));
}

TEST_CASE("A highlight map becomes the normal's length", "[assets][texture]") {
    const Image flat(1, 1, kFlatNormal);
    // (1 + length) / 2 in blue; the rim mask goes where the normal is short.
    CHECK(fold_highlight(flat, Image(1, 1, kWhite)).at(0, 0) == Rgba8{128, 128, 255, 255});
    CHECK(fold_highlight(flat, Image(1, 1, {191, 191, 191, 255})).at(0, 0) == Rgba8{128, 128, 223, 255});
    CHECK(fold_highlight(flat, Image(1, 1, {51, 51, 51, 255})).at(0, 0) == Rgba8{128, 128, 153, 0});
}

}  // namespace
}  // namespace pica200::test
