#include "pica200/pica/language/t3x.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "pica200/base/byte_stream.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"
#include "pica200/base/tiling.h"

namespace pica200 {
namespace {

constexpr u32 kWholeSide = 1024;  // in a part's coordinates

enum class Compression : u8 { Stored = 0x00, Lz10 = 0x10, Lz11 = 0x11, Huffman = 0x28, RunLength = 0x30 };

struct BackReference {
    std::size_t length;
    std::size_t distance;
};

BackReference read_reference(ByteReader& reader, Compression compression) {
    u32 code = reader.read<u8>();
    const auto shift_in = [&](int count) {
        while (count-- > 0) code = code << 8 | reader.read<u8>();
    };
    // In LZ11 a first nibble of 0 or 1 announces a longer length field, which the mask then leaves out.
    const u32 nibble = code >> 4;
    const bool is_long = compression == Compression::Lz11 && nibble < 2;
    shift_in(is_long ? 2 + static_cast<int>(nibble) : 1);
    const u32 shortest = compression == Compression::Lz10 ? 3 : !is_long ? 1 : nibble == 0 ? 0x11 : 0x111;
    return {bit_field(code, 12, 16) + shortest, bit_field(code, 0, 12) + 1};
}

void expand_lz(ByteReader& reader, Compression compression, std::size_t size, Bytes& output) {
    while (output.size() < size) {
        const u8 flags = reader.read<u8>();
        for (int bit = 7; bit >= 0 && output.size() < size; --bit) {
            if (bit_field(flags, bit, 1) == 0) {
                output.push_back(reader.read<u8>());
                continue;
            }
            const auto [length, distance] = read_reference(reader, compression);
            if (distance > output.size()) reader.fail("the compressed data refers to bytes before its start");
            for (std::size_t i = std::min(length, size - output.size()); i > 0; --i)
                output.push_back(output[output.size() - distance]);
        }
    }
}

void expand_runs(ByteReader& reader, std::size_t size, Bytes& output) {
    constexpr std::size_t kRunFlag = 0x80;
    while (output.size() < size) {
        const std::size_t control = reader.read<u8>();
        const std::size_t room = size - output.size();
        if (control < kRunFlag) {
            append_bytes(output, reader.bytes(std::min(control + 1, room)));
        } else {
            output.insert(output.end(), std::min(control - kRunFlag + 3, room), reader.read<u8>());
        }
    }
}

void expand_huffman(ByteReader& reader, std::size_t size, Bytes& output) {
    constexpr std::size_t kRoot = 1;
    const std::size_t pairs = ByteReader(reader).read<u8>() + 1;
    const ByteView tree = reader.bytes(2 * pairs);
    std::size_t node = kRoot;
    while (output.size() < size) {
        const u32 word = reader.read<u32>();
        for (int position = 31; position >= 0 && output.size() < size; --position) {
            const u32 bit = bit_field(word, position, 1);
            const bool reaches_leaf = bit_field(tree[node], 7 - bit, 1) != 0;
            const std::size_t child = (node / 2 + bit_field(tree[node], 0, 6) + 1) * 2 + bit;
            if (child >= tree.size()) reader.fail("the compressed data has a damaged Huffman tree");
            if (reaches_leaf) output.push_back(tree[child]);
            node = reaches_leaf ? kRoot : child;
        }
    }
}

Bytes decompress_texels(ByteReader reader, std::size_t expected) {
    const u32 header = reader.read<u32>();
    std::size_t size = header >> 8;
    if (bit_field(header, 7, 1) != 0) size |= reader.read<u32>() << 24;
    if (size != expected)
        reader.fail(fmt::format("not a T3X file: its header needs {} bytes of texels, and it has {}", expected, size));

    Bytes output;
    output.reserve(size);
    switch (const auto compression = static_cast<Compression>(bit_field(header, 0, 7))) {
        case Compression::Stored: append_bytes(output, reader.bytes(size)); break;
        case Compression::Lz10:
        case Compression::Lz11: expand_lz(reader, compression, size, output); break;
        case Compression::Huffman: expand_huffman(reader, size, output); break;
        case Compression::RunLength: expand_runs(reader, size, output); break;
        default: reader.fail(fmt::format("unknown compression type 0x{:02X}", bit_field(header, 0, 7)));
    }
    return output;
}

}  // namespace

T3xTexture decode_t3x(ByteView file, const std::string& name) {
    constexpr u32 kSmallestSide = 8;
    ByteReader reader(file, name, "convert the image again with tex3ds, without --raw");
    const u16 part_count = reader.read<u16>();
    const u8 shape = reader.read<u8>();
    T3xTexture texture{.format = static_cast<TextureFormat>(reader.read<u8>()),
                       .width = kSmallestSide << bit_field(shape, 0, 3),
                       .height = kSmallestSide << bit_field(shape, 3, 3),
                       .levels = reader.read<u8>() + 1U,
                       .is_cube = bit_field(shape, 6, 1) != 0};
    if (texture.format > TextureFormat::Etc1a4) reader.fail("not a T3X file: its texture format is unknown");
    if (std::cmp_greater(texture.levels, std::bit_width(std::min(texture.width, texture.height) / kSmallestSide)))
        reader.fail("not a T3X file: it has mipmap levels smaller than 8x8");

    const auto next = [&] { return reader.read<u16>(); };
    for (u32 i = 0; i < part_count; ++i) texture.parts.push_back({next(), next(), next(), next(), next(), next()});
    const std::size_t chain = mip_chain_bytes(texture.format, texture.width, texture.height, texture.levels);
    texture.texels =
        SharedBytes(decompress_texels(reader.part("texels", reader.offset(), 0), chain * (texture.is_cube ? 6 : 1)));
    return texture;
}

std::string describe_t3x(const T3xTexture& texture) {
    std::string text =
        fmt::format("{} {}x{}, {}, levels {}, bytes {}\n", texture.is_cube ? "cube map" : "texture", texture.width,
                    texture.height, enum_name(texture.format), texture.levels, texture.texels.size());
    for (std::size_t number = 0; number < texture.parts.size(); ++number) {
        const auto [width, height, left, top, right, bottom] = texture.parts[number];
        text += fmt::format("part {}: {}x{}, left {}, top {}, right {}, bottom {}{}\n", number, width, height,
                            left / 1024.0, top / 1024.0, right / 1024.0, bottom / 1024.0,
                            top < bottom ? ", stored turned" : "");
    }
    return text;
}

Image largest_level(const T3xTexture& texture) {
    const u32 faces = texture.is_cube ? 6 : 1;
    Image image(static_cast<int>(texture.width), static_cast<int>(texture.height * faces));
    std::vector<Rgba8> tiled(std::size_t{texture.width} * texture.height);
    auto pixel = image.pixels.begin();
    for (u32 face = 0; face < faces; ++face) {
        decode_texels(texture.format,
                      texture.texels.view().subspan(face * texture.texels.size() / faces,
                                                    mip_chain_bytes(texture.format, texture.width, texture.height, 1)),
                      tiled);
        for (u32 row = 0; row < texture.height; ++row)
            for (u32 x = 0; x < texture.width; ++x) *pixel++ = tiled[tiled_index(x, row, texture.width)];
    }
    return image;
}

bool is_padded(const T3xTexture& texture) {
    if (texture.is_cube || texture.parts.size() != 1) return false;
    const T3xTexture::Part& part = texture.parts[0];
    return part.left != 0 || part.top != kWholeSide || part.right != kWholeSide || part.bottom != 0;
}

Image picture_of(const T3xTexture& texture) {
    Image stored = largest_level(texture);
    if (!is_padded(texture)) return stored;
    const T3xTexture::Part& part = texture.parts[0];
    // In a turned part, `top` and `bottom` are columns, and the picture's x runs up the texture from `left`.
    const bool turned = part.top < part.bottom;
    const auto column = [&](u32 u) { return static_cast<int>(u * texture.width / kWholeSide); };
    const auto row = [&](u32 v) { return static_cast<int>((kWholeSide - v) * texture.height / kWholeSide); };
    const int width = turned ? row(part.left) - row(part.right) : column(part.right) - column(part.left);
    const int height = turned ? column(part.bottom) - column(part.top) : row(part.bottom) - row(part.top);
    if (std::max({part.left, part.top, part.right, part.bottom}) > kWholeSide || width <= 0 || height <= 0) {
        throw Error({.cause = "its picture is empty or lies outside the texture",
                     .remedy = "convert the image again with tex3ds"});
    }
    Image picture(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            picture.at(x, y) = turned ? stored.at(column(part.top) + y, row(part.left) - 1 - x)
                                      : stored.at(column(part.left) + x, row(part.top) + y);
        }
    }
    return picture;
}

}  // namespace pica200
