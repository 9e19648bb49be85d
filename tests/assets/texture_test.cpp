#include <bit>
#include <cmath>
#include <random>
#include <set>

#include "model_files.h"
#include "pica200/assets/texture/etc1.h"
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

TEST_CASE("Each plain format stores the bytes that tex3ds does", "[assets][texture]") {
    // Narrow channels keep their top bits. The light is 0.2127 * 0.5776 + 0.7152 * 0.1274 + 0.0722 * 0.0319 = 0.2163,
    // which is a grey of 128.1.
    const Image image(8, 8, {200, 100, 50, 150});
    using Format = TextureFormat;
    const std::vector<std::pair<Format, Bytes>> texels{{Format::Rgba8, {150, 50, 100, 200}},
                                                       {Format::Rgb8, {50, 100, 200}},
                                                       {Format::Rgb5a1, {0x0D, 0xCB}},  // 25, 12, 6, 1
                                                       {Format::Rgb565, {0x26, 0xCB}},  // 25, 25, 6
                                                       {Format::Rgba4, {0x39, 0xC6}},
                                                       {Format::La8, {150, 128}},
                                                       {Format::Hilo8, {100, 200}},
                                                       {Format::L8, {128}},
                                                       {Format::A8, {150}},
                                                       {Format::La4, {0x89}},
                                                       {Format::L4, {0x88}},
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

Image random_image(std::mt19937& random, int width, int height) {
    Image image(width, height);
    for (Rgba8& texel : image.pixels) texel = Rgba8::from_word(random() | 0xFF000000);
    return image;
}

Rgba8 mean_of_box(const Image& image, int left, int top, int across, int down) {
    std::array<double, 4> sums{};
    for (int i = 0; i < across * down; ++i)
        for (std::size_t c = 0; c < 4; ++c) sums[c] += image.at(left + i % across, top + i / across)[c];
    const auto mean = [&](int c) { return static_cast<u8>(std::lround(sums[c] / (across * down))); };
    return {mean(0), mean(1), mean(2), mean(3)};
}

TEST_CASE("Shrinking by powers of two gives the mean of each box, with a half rounded up", "[assets][texture]") {
    const int across = GENERATE(1, 2, 4, 8, 16, 32);
    const int down = GENERATE(1, 2, 4, 8, 16, 32);
    std::mt19937 random(64 * across + down);
    Image image(5 * across, 3 * down, kWhite);  // the first row of boxes stays white, which has the largest sums
    for (Rgba8& texel : std::span(image.pixels).subspan(image.pixels.size() / 3)) texel = Rgba8::from_word(random());
    Image expected(5, 3);
    for (int y = 0; y < expected.height; ++y)
        for (int x = 0; x < expected.width; ++x)
            expected.at(x, y) = mean_of_box(image, x * across, y * down, across, down);
    CAPTURE(across, down);
    CHECK(resized(image, 5, 3).pixels == expected.pixels);
}

TEST_CASE("Shrinking to a third keeps a flat colour", "[assets][texture]") {
    constexpr Rgba8 kFlat{10, 20, 30, 40};
    CHECK(resized(Image(12, 6, kFlat), 4, 2) == Image(4, 2, kFlat));
}

TEST_CASE("Filtering at the centre of a palette's texel reads only that colour", "[assets][texture]") {
    std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    for (int width = 1; width <= 100; ++width) {
        const Image palette = random_image(random, width, 1 + width % 13);
        const Image fitted = fitted_to_chip(palette, {.largest_side = 256});
        const auto read = [](int texel, int from, int to, bool upper) {
            const double place = (texel + 0.5) * to / from - 0.5;
            return static_cast<int>(upper ? std::ceil(place) : std::floor(place));
        };
        int mixed = 0;
        for (int i = 0; i < 4 * std::ssize(palette.pixels); ++i) {
            const int x = i / 4 % width;
            const int y = i / 4 / width;
            const Rgba8 tap = fitted.at(read(x, width, fitted.width, (i & 1) != 0),
                                        read(y, palette.height, fitted.height, (i & 2) != 0));
            mixed += tap == palette.at(x, y) ? 0 : 1;
        }
        CAPTURE(width);
        CHECK(mixed == 0);
    }
}

TEST_CASE("No level of nearest-filtered art has a new colour, and enlarging loses none", "[assets][texture]") {
    std::mt19937 random(6);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    const int side = GENERATE(5, 24, 64, 70, 300);
    const Image art = random_image(random, side, side);
    const PreparedTexture texture = prepare_texture(art, {.largest_side = 128, .mipmaps = true, .nearest = true});
    std::vector<Rgba8> texels(texture.data.size() / sizeof(Rgba8));
    decode_texels(texture.format, texture.data.view(), texels);
    const auto colors_of = [](const std::vector<Rgba8>& all) {
        std::set<u32> colors;
        for (const Rgba8 texel : all) colors.insert(texel.word());
        return colors;
    };
    CHECK(std::ranges::includes(colors_of(art.pixels), colors_of(texels)));
    if (side <= 128) CHECK(colors_of(texels).size() == colors_of(art.pixels).size());
}

TEST_CASE("No texel of a cut-out keeps the black of its clear ground", "[assets][texture]") {
    const int side = GENERATE(6, 32, 100, 512);
    const TextureFormat format = GENERATE(TextureFormat::Rgba8, TextureFormat::Etc1a4);
    Image leaf(side, side);
    for (int y = 0; y < side / 2; ++y)
        for (int x = 0; x < y; ++x) leaf.at(x, y) = {255, 220, 0, 255};
    const PreparedTexture texture =
        prepare_texture(leaf, {.format = format, .largest_side = 64, .mipmaps = true, .alpha_is_opacity = true});
    std::vector<Rgba8> texels(8 * texture.data.size() / bits_per_texel(format));
    decode_texels(format, texture.data.view(), texels);
    CAPTURE(side, format);
    CHECK(std::ranges::min(texels, {}, &Rgba8::r).r >= (format == TextureFormat::Rgba8 ? 255 : 247));
    CHECK(std::ranges::min(texels, {}, &Rgba8::a).a == 0);
}

TEST_CASE("An image's pixels last as long as someone holds or keeps them", "[assets][texture]") {
    int made = 0;
    const SharedImage image = lazy_image(
        "a", [&] { return Image(2, ++made); }, 100);
    std::shared_ptr<const Image> held = image->shared_pixels();
    CHECK(image->pixels().height == 1);
    image->keep();
    const std::weak_ptr<const Image> watched = std::exchange(held, nullptr);
    CHECK(image->bytes_held() == 108);
    image->release();
    CHECK(watched.expired());
    CHECK(image->bytes_held() == 100);
    CHECK(image->size().width == 2);
    CHECK(made == 1);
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

/// Of any contrast, up to black against white.
Etc1Texels random_block(std::mt19937& random) {
    const u32 base = random();
    const u32 contrast = 0x010101 * ((2U << random() % 8) - 1);
    const bool is_stark = random() % 8 == 0;
    Etc1Texels texels;
    for (Rgba8& texel : texels)
        texel = Rgba8::from_word(is_stark ? random() % 2 * 0xFFFFFF : base ^ (random() & contrast));
    return texels;
}

/// The weighted square of the distance from each texel to what the chip reads for it.
std::array<int, 16> etc1_errors(u64 word, const Etc1Texels& texels) {
    const std::array<u64, 4> tile{word, word, word, word};
    std::array<Rgba8, 64> decoded;
    decode_texels(TextureFormat::Etc1, std::bit_cast<std::array<u8, sizeof tile>>(tile), decoded);
    std::array<int, 16> errors{};
    for (u32 place = 0; place < errors.size(); ++place) {
        const auto square = [&](std::size_t c) {
            const int miss = decoded[tiled_index(place / 4, place % 4, 8)][c] - texels[place][c];
            return miss * miss;
        };
        errors[place] = 3 * square(0) + 5 * square(1) + 2 * square(2);
    }
    return errors;
}

TEST_CASE("Each ETC1 texel takes the nearest of its four colours", "[assets][texture]") {
    constexpr u64 kSelectors = 0xFFFFFFFF;
    std::mt19937 random(8);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    for (int block = 0; block < 1000; ++block) {
        const Etc1Texels texels = random_block(random);
        const u64 word = encode_etc1_block(texels);
        std::array<int, 16> least = etc1_errors(word & ~kSelectors, texels);
        for (const u64 all_alike : {u64{0x0000FFFF}, u64{0xFFFF0000}, kSelectors}) {
            std::ranges::transform(least, etc1_errors((word & ~kSelectors) | all_alike, texels), least.begin(),
                                   [](int a, int b) { return std::min(a, b); });
        }
        CAPTURE(block);
        REQUIRE(etc1_errors(word, texels) == least);
    }
}

// Users' goldens depend on these words. The digest is that of release 0.1.0, which works texel by texel in integers.
TEST_CASE("ETC1 blocks are the same in every release", "[assets][texture]") {
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    u64 digest = 0;
    for (int block = 0; block < 5000; ++block) digest = digest * 1000003 + encode_etc1_block(random_block(random));
    CHECK(digest == 0x4118F385050D9EC0);
}

TEST_CASE("ETC1 blocks that repeat, or nearly do, get the words that each would get alone", "[assets][texture]") {
    std::mt19937 random(9);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    Etc1Encoder encoder;
    std::vector<Etc1Texels> seen(1);
    for (int block = 0; block < 500; ++block) {
        Etc1Texels texels = seen[random() % seen.size()];
        if (random() % 2 == 0) texels[random() % texels.size()] = Rgba8::from_word(random());
        CAPTURE(block);
        REQUIRE(encoder.encode(texels) == encode_etc1_block(texels));
        seen.push_back(texels);
    }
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

TEST_CASE("A clear texel takes colour from the opposite edge only if it has no other neighbour", "[assets][texture]") {
    constexpr Rgba8 kLeft{255, 0, 0, 255};
    Image image(8, 8);
    image.at(0, 1) = image.at(0, 5) = kLeft;
    image.at(6, 1) = {0, 0, 255, 255};
    spread_visible_colors(image);
    CHECK(image.at(7, 1) == Rgba8{0, 0, 255, 0});
    CHECK(image.at(7, 5) == Rgba8{255, 0, 0, 0});
}

}  // namespace
}  // namespace pica200::test
