#include "pica200/base/image_file.h"

#include <random>

#include "support/catch.h"
#include "support/scratch.h"

using namespace pica200;

namespace {

Path image_fixture(const std::string& name) { return Path(PICA200_SOURCE_DIR) / "tests/base/images" / name; }

/// What the fixtures hold. The five rows of the RGB and RGBA files use the five filters of PNG.
Image fixture_pattern(bool has_alpha) {
    Image image(7, 5);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            image.at(x, y) = {static_cast<u8>(x * 37 + y * 91), static_cast<u8>(x * x * 11 + y * 53),
                              static_cast<u8>(250 - x * 29 - y * y * 17),
                              static_cast<u8>(has_alpha ? 255 - x * y * 9 : 255)};
        }
    }
    return image;
}

/// A zlib stream of one block that is not compressed, with zeros for a checksum.
Bytes stored(const Bytes& data) {
    const auto low = static_cast<u8>(data.size());
    const auto high = static_cast<u8>(data.size() >> 8);
    Bytes stream{0x78, 0x01, 1, low, high, static_cast<u8>(~low), static_cast<u8>(~high)};
    stream.insert(stream.end(), data.begin(), data.end());
    stream.resize(stream.size() + 4);
    return stream;
}

Bytes grey_png(u8 width, u8 height, bool interlaced, const Bytes& stream) {
    Bytes file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    const auto add_chunk = [&](std::string_view type, const Bytes& data) {
        file.insert(file.end(), {0, 0, static_cast<u8>(data.size() >> 8), static_cast<u8>(data.size())});
        file.insert(file.end(), type.begin(), type.end());
        file.insert(file.end(), data.begin(), data.end());
        file.resize(file.size() + 4);  // the checksum
    };
    add_chunk("IHDR", {0, 0, 0, width, 0, 0, 0, height, 8, 0, 0, 0, static_cast<u8>(interlaced)});
    add_chunk("IDAT", stream);
    add_chunk("IEND", {});
    return file;
}

std::vector<u8> reds_of(const Bytes& file) {
    std::vector<u8> reds;
    for (const Rgba8 pixel : decode_image(file, "grey.png").pixels) reds.push_back(pixel.r);
    return reds;
}

}  // namespace

TEST_CASE("Every pixel format gives the same picture", "[images]") {
    const std::string name =
        GENERATE("rgba.png", "rgb.png", "rgba16.png", "paletted.png", "rgb.bmp", "rgba.tga", "rgba.webp");
    CAPTURE(name);
    CHECK(read_image(image_fixture(name)) == fixture_pattern(name.starts_with("rgba")));
    CHECK(may_have_alpha(read_file(image_fixture(name))) == name.starts_with("rgba"));
}

TEST_CASE("Grey and lossy images are read", "[images]") {
    CHECK(read_image(image_fixture("grey.png")).at(1, 1) == Rgba8{128, 128, 128, 255});
    CHECK(read_image(image_fixture("flat.jpg")).at(9, 9).r == Approx(200).margin(1));
    CHECK(read_image(image_fixture("flat.webp")).at(9, 9).r == Approx(200).margin(3));
}

TEST_CASE("A PNM sample is a share of the file's own white, with its high byte first", "[images]") {
    using namespace std::string_view_literals;
    const auto pixels = [](std::string_view file) { return decode_image(bytes_of(file), "a.pnm").pixels; };
    const auto grey = [](u8 value) { return Rgba8{value, value, value, 255}; };
    CHECK(pixels("P5 2 1 65535\n\x80\x00\x00\xFF"sv) == std::vector{grey(128), grey(1)});
    CHECK(pixels("P6\n# a comment\n1 1\n1023\n\x03\xFF\x01\x00\x00\x00"sv) == std::vector{Rgba8{255, 64, 0, 255}});
    CHECK(pixels("P5 2 1 15\n\x0A\x0F"sv) == std::vector{grey(170), grey(255)});
    CHECK(pixels("P3\r\n1 1\r\n1000\r\n1000 # red\r\n200 0") == std::vector{Rgba8{255, 51, 0, 255}});
    CHECK(pixels("P1 2 1 01") == std::vector{grey(255), grey(0)});
    CHECK(pixels("P4 1 2\n\x80\x7F") == std::vector{grey(0), grey(255)});
    for (const std::string_view bad :
         {"P5 2 1 65535\n\x80\x00\x00"sv, "P5 1 1 15\n\x10"sv, "P2 2 1 9 1  "sv, "P5 1 1 0 a"sv})
        CHECK_THAT(test::error_from([&] { pixels(bad); }), has_text("a.pnm: cannot decode the image"));
}

TEST_CASE("A truncated image is refused, not padded", "[images]") {
    const std::string name = GENERATE("rgba.png", "paletted.png", "rgb.bmp", "rgba.tga", "flat.jpg", "rgba.webp");
    const Bytes file = read_file(image_fixture(name));
    constexpr std::size_t kTrailer = 26;  // a TGA's footer holds no pixels
    for (std::size_t size = 0; size < file.size() - kTrailer; ++size) {
        CAPTURE(name, size);
        REQUIRE_THAT(test::error_from([&] { decode_image(ByteView(file).first(size), name); }),
                     has_text(name + ": cannot decode the image"));
    }
}

TEST_CASE("An image past the limit is refused from its header", "[images]") {
    CHECK_THAT(test::error_from([] { decode_image(bytes_of("P5 9000 9000 255 "), "big"); }),
               has_text("big: the image is 9000x9000"));
}

TEST_CASE("A written PNG reads back", "[images]") {
    std::mt19937 random(GENERATE(range(0, 20)));
    const auto side = [&] { return static_cast<int>(1 + random() % 70); };
    Image image{side(), side()};
    const u32 varying_bits = random();
    for (Rgba8& pixel : image.pixels) pixel = Rgba8::from_word(random() & varying_bits);
    CHECK(decode_image(encode_png(image), "fast") == image);
    CHECK(decode_image(encode_png(image, PngEffort::Smallest), "small") == image);
}

TEST_CASE("A PNG is read though it holds more data than its size suggests, or a wrong checksum", "[images]") {
    // The passes of interlacing take columns 0, 4, 2, and then 1 and 3. Each starts with the number of its filter.
    const std::vector<u8> row{10, 20, 30, 40, 50};
    CHECK(reds_of(grey_png(5, 1, true, stored({0, 10, 0, 50, 0, 30, 0, 20, 40}))) == row);
    Bytes spare{0, 10, 20, 30, 40, 50};
    spare.resize(GENERATE(6, 7, 12, 13, 5000));
    CHECK(reds_of(grey_png(5, 1, false, stored(spare))) == row);
}

TEST_CASE("An index past the palette of a PNG is transparent black", "[images]") {
    constexpr std::size_t kColorType = 25;
    constexpr std::ptrdiff_t kAfterHeader = 33;
    Bytes row{0};
    for (u32 index = 0; index < 255; ++index) row.push_back(static_cast<u8>(index));
    Bytes file = grey_png(255, 1, false, stored(row));
    file[kColorType] = 3;
    file.insert(file.begin() + kAfterHeader, {0, 0, 0, 3, 'P', 'L', 'T', 'E', 10, 20, 30, 0, 0, 0, 0});
    Image expected(255, 1, {0, 0, 0, 0});
    expected.at(0, 0) = {10, 20, 30, 255};
    CHECK(decode_image(file, "short.png") == expected);
}

TEST_CASE("A PNG that needs an unknown chunk is refused for that", "[images]") {
    Bytes file = grey_png(2, 1, false, stored({0, 10, 20}));
    file.insert(file.end() - 12, {0, 0, 0, 0, 'N', 'E', 'W', 'S', 0, 0, 0, 0});
    CHECK_THAT(test::error_from([&] { reds_of(file); }), has_text("not supported"));
}

TEST_CASE("Apple's kind of PNG is read, which has no zlib header", "[images]") {
    const Bytes stream = stored({0, 10, 20});
    Bytes file = grey_png(2, 1, false, {stream.begin() + 2, stream.end()});
    file.insert(file.begin() + 8, {0, 0, 0, 0, 'C', 'g', 'B', 'I', 0, 0, 0, 0});
    CHECK(reds_of(file) == std::vector<u8>{10, 20});
}

TEST_CASE("A PNG whose compressed data is damaged is refused", "[images]") {
    const auto error_of = [](const Bytes& stream) {
        return test::error_from([&] { reds_of(grey_png(2, 1, false, stream)); });
    };
    const Bytes sound = stored({0, 10, 20});
    const auto with_byte = [&](std::size_t place, u8 value) {
        Bytes stream = sound;
        stream[place] = value;
        return stream;
    };
    const auto refused = has_text("grey.png: cannot decode the image: the file is truncated or damaged");
    CHECK_THAT(error_of(with_byte(1, 2)), refused);      // in the header
    CHECK_THAT(error_of(with_byte(2, 7)), refused);      // an unknown kind of block
    CHECK_THAT(error_of(stored({0, 10})), refused);      // a pixel is missing
    CHECK_THAT(error_of(stored({5, 10, 20})), refused);  // there is no filter 5
    for (auto end = sound.begin(); end != sound.end() - 4; ++end) CHECK_THAT(error_of({sound.begin(), end}), refused);
}

TEST_CASE("An animated PNG numbers its frames, and shows the first to a plain reader", "[images]") {
    using namespace std::string_view_literals;
    const std::vector frames{compress_png_frame(fixture_pattern(true)), compress_png_frame(Image(7, 5))};
    const Bytes file = encode_animated_png(frames, 30);
    CHECK(decode_image(file, "animation") == fixture_pattern(true));
    const std::string text(text_of(file));
    CHECK_THAT(text, has_text("acTL\0\0\0\2\0\0\0\0"sv));
    CHECK_THAT(text, has_text("fcTL\0\0\0\1\0\0\0\7\0\0\0\5\0\0\0\0\0\0\0\0\0\x64\x0B\xB8"sv));
    CHECK_THAT(text, has_text("fdAT\0\0\0\2"sv));
}
