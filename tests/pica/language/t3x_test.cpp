#include "pica200/pica/language/t3x.h"

#include "pica200/base/byte_stream.h"
#include "pica200/base/tiling.h"
#include "support/catch.h"
#include "support/scratch.h"

using namespace pica200;

namespace {

/// A 32x16 L8 texture of one part, so 512 bytes of texels.
Bytes t3x_with(u8 compression, const Bytes& stream) {
    Bytes file{1, 0, 2 | 1 << 3, 7, 0};
    append_le<u16>(file, 30, 16, 0, 1024, 960, 0);
    append_le<u32>(file, compression | 512 << 8);
    append_bytes(file, stream);
    return file;
}

Bytes repeated_bytes(const Bytes& pattern, std::size_t size) {
    Bytes bytes;
    while (bytes.size() < size) bytes.push_back(pattern[bytes.size() % pattern.size()]);
    return bytes;
}

void check_t3x(const Bytes& file, const Bytes& expected) {
    const T3xTexture texture = decode_t3x(file, "a.t3x");
    CHECK(text_of(texture.texels.view()) == text_of(expected));
    for (std::size_t size = 0; size < file.size(); ++size)
        REQUIRE_THAT(test::error_from([&] { decode_t3x(ByteView(file).first(size), "a.t3x"); }), has_text("truncated"));
}

}  // namespace

TEST_CASE("Every compression of T3X is read, and refused when cut short", "[t3x]") {
    const Bytes alternating = repeated_bytes({5, 9}, 512);
    SECTION("stored") { check_t3x(t3x_with(0x00, alternating), alternating); }
    SECTION("LZ10: two literals, then 29 copies of 18 bytes") {
        Bytes stream{0x3F, 5, 9};
        for (int item = 2; item < 31; ++item) {
            if (item % 8 == 0) stream.push_back(0xFF);
            append_le<u8>(stream, 0xF0, 0x01);
        }
        check_t3x(t3x_with(0x10, stream), alternating);
    }
    SECTION("LZ11: copies of 3, 0x11 + 0x12 and 0x111 + 198 bytes, then a literal") {
        Bytes expected = alternating;
        expected.back() = 7;
        check_t3x(t3x_with(0x11, {0x38, 5, 9, 0x20, 0x01, 0x01, 0x20, 0x01, 0x10, 0x0C, 0x60, 0x01, 7}), expected);
    }
    SECTION("run length, ending inside a run") {
        Bytes expected(512, 3);
        expected[0] = 1;
        expected[1] = 2;
        check_t3x(t3x_with(0x30, {0x01, 1, 2, 0xFF, 3, 0xFF, 3, 0xFF, 3, 0xFF, 3}), expected);
    }
    SECTION("Huffman: 0 is 5, 10 is 6 and 11 is 9") {
        Bytes stream{2, 0x80, 5, 0xC0, 6, 9};
        for (int word = 0; word < 26; ++word)
            append_le<u32>(stream, 0b0'10'11'0'10'11'0'10'11'0'0'10'11'0'10'11'0'10'11'0U);
        check_t3x(t3x_with(0x28, stream),
                  repeated_bytes({5, 6, 9, 5, 6, 9, 5, 6, 9, 5, 5, 6, 9, 5, 6, 9, 5, 6, 9, 5}, 512));
    }
}

TEST_CASE("A T3X header gives the shape, and a wrong one is refused", "[t3x]") {
    const T3xTexture texture = decode_t3x(t3x_with(0, Bytes(512)), "a.t3x");
    CHECK(texture.width == 32);
    CHECK(texture.height == 16);
    CHECK(texture.format == TextureFormat::L8);
    CHECK(texture.parts.at(0).right == 960);

    Bytes cube{0, 0, 1 | 1 << 3 | 1 << 6, 10, 1};
    append_le<u32>(cube, 0x80 | 6 * (128 + 32) << 8, 0);
    cube.resize(cube.size() + 960);
    CHECK(decode_t3x(cube, "a.t3x").levels == 2);
    cube[4] = 2;
    CHECK_THAT(test::error_from([&] { decode_t3x(cube, "a.t3x"); }), has_text("smaller than 8x8"));
    CHECK_THAT(test::error_from([] {
                   decode_t3x(t3x_with(0x10, {0x80, 0, 0}), "a.t3x");
               }),
               has_text("before its start"));
}

TEST_CASE("A T3X texture is described, and its tiles are laid out as a picture", "[t3x]") {
    Bytes texels(512);
    texels[64 + 2] = 99;  // the second tile, whose third texel starts its second row
    const T3xTexture texture = decode_t3x(t3x_with(0x00, texels), "a.t3x");
    CHECK(describe_t3x(texture) ==
          "texture 32x16, l8, levels 1, bytes 512\npart 0: 30x16, left 0, top 1, right 0.9375, bottom 0\n");
    CHECK(largest_level(texture).at(8, 1) == Rgba8{99, 99, 99, 255});
}

TEST_CASE("A T3X picture is cut out of its padding and turned upright", "[t3x]") {
    Bytes texels(512);
    for (u32 y = 0; y < 16; ++y)
        for (u32 x = 0; x < 32; ++x) texels[tiled_index(x, y, 32)] = static_cast<u8>(x % 16 + 16 * y);
    T3xTexture texture = decode_t3x(t3x_with(0x00, texels), "a.t3x");
    const auto greys = [&](T3xTexture::Part part) {
        texture.parts = {part};
        Bytes values;
        for (const Rgba8 pixel : picture_of(texture).pixels) values.push_back(pixel.r);
        return values;
    };
    // Columns 1 to 3 of rows 1 and 2. A column is 32 wide in these coordinates, and a row 64.
    CHECK(greys({3, 2, 32, 960, 128, 832}) == Bytes{0x11, 0x12, 0x13, 0x21, 0x22, 0x23});
    CHECK(greys({2, 3, 832, 32, 960, 128}) == Bytes{0x21, 0x11, 0x22, 0x12, 0x23, 0x13});
    CHECK(greys({32, 16, 0, 1024, 1024, 0}).size() == 512);
    CHECK_THAT(test::error_from([&] { greys({3, 2, 32, 960, 2000, 832}); }), has_text("outside the texture"));
}
