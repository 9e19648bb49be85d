#include "pica200/texture/format.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "pica200/base/pixel_format.h"
#include "pica200/base/tiling.h"

namespace pica200 {
namespace {

constexpr u32 kOpaque = 0xFF000000;
constexpr u32 kGrey = 0x010101;

/// `word_of(n)` gives texel `n` as an RGBA word. The loops are simple enough for the compiler to vectorise.
template <class WordOf>
void decode_each(std::span<Rgba8> texels, WordOf word_of) {
    for (std::size_t n = 0; n < texels.size(); ++n) {
        const u32 word = word_of(n);
        std::memcpy(static_cast<void*>(texels.data() + n), &word, sizeof word);
    }
}

template <ColorFormat Format>
void decode_color_texels(const u8* bytes, std::span<Rgba8> texels) {
    decode_each(texels, [=](std::size_t n) {
        u32 value = 0;
        for (u32 byte = 0; byte < bytes_per_pixel(Format); ++byte)
            value |= u32{bytes[bytes_per_pixel(Format) * n + byte]} << (8 * byte);
        return unpack_pixel(Format, value).word();
    });
}

/// The four colours that one half of an ETC1 block can take, by its two selector bits.
std::array<u32, 4> etc1_palette(u64 block, u32 half) {
    const auto high = static_cast<u32>(block >> 32);
    const auto& steps = kEtc1Steps[bit_field(high, half == 0 ? 5 : 2, 3)];
    std::array<u32, 4> palette{};
    for (u32 channel = 0; channel < 3; ++channel) {
        const u32 byte = bit_field(high, 24 - 8 * channel, 8);
        const bool differential = bit_field(high, 1, 1) != 0;
        const u32 summed = (byte >> 3) + (half == 0 ? 0 : static_cast<u32>(sign_extend(byte, 3)));
        const int base =
            differential ? widen_channel(summed & 31, 5) : widen_channel(bit_field(byte, 4 - 4 * half, 4), 4);
        for (u32 selector = 0; selector < 4; ++selector) {
            const int step = selector < 2 ? steps[selector] : -steps[selector - 2];
            palette[selector] |= static_cast<u32>(std::clamp(base + step, 0, 255)) << (8 * channel);
        }
    }
    return palette;
}

void decode_etc1_texels(const u8* bytes, bool has_alpha, std::span<Rgba8> texels) {
    const auto next_word = [&] {
        u64 word = 0;
        std::memcpy(&word, bytes, sizeof word);
        bytes += sizeof word;
        return word;
    };
    for (std::size_t first = 0; first < texels.size(); first += 16) {
        const u64 alphas = has_alpha ? next_word() : ~u64{0};
        const u64 block = next_word();
        const std::array palettes{etc1_palette(block, 0), etc1_palette(block, 1)};
        const bool split_by_rows = (block >> 32 & 1) != 0;
        for (u32 k = 0; k < 16; ++k) {
            const u32 x = k / 4;
            const u32 y = k % 4;
            const u32 color = palettes[(split_by_rows ? y : x) / 2][(block >> k & 1) | (block >> (15 + k) & 2)];
            texels[first + tiled_index(x, y, 8)] =
                Rgba8::from_word(color | static_cast<u32>(alphas >> (4 * k) & 15) * 17 << 24);
        }
    }
}

}  // namespace

void decode_texels(TextureFormat format, ByteView encoded, std::span<Rgba8> texels) {
    const u8* bytes = encoded.data();
    const auto nibble = [=](std::size_t n) { return bit_field(bytes[n / 2], n % 2 * 4, 4) * 17; };
    switch (format) {
        case TextureFormat::Rgba8:
            return decode_each(texels, [=](std::size_t n) {
                u32 word = 0;
                std::memcpy(&word, bytes + sizeof word * n, sizeof word);
                return __builtin_bswap32(word);
            });
        case TextureFormat::Rgb8: return decode_color_texels<ColorFormat::Rgb8>(bytes, texels);
        case TextureFormat::Rgb5a1: return decode_color_texels<ColorFormat::Rgb5a1>(bytes, texels);
        case TextureFormat::Rgb565: return decode_color_texels<ColorFormat::Rgb565>(bytes, texels);
        case TextureFormat::Rgba4: return decode_color_texels<ColorFormat::Rgba4>(bytes, texels);
        case TextureFormat::La8:
            return decode_each(texels,
                               [=](std::size_t n) { return bytes[2 * n + 1] * kGrey | u32{bytes[2 * n]} << 24; });
        case TextureFormat::Hilo8:
            return decode_each(texels,
                               [=](std::size_t n) { return bytes[2 * n + 1] | u32{bytes[2 * n]} << 8 | kOpaque; });
        case TextureFormat::L8: return decode_each(texels, [=](std::size_t n) { return bytes[n] * kGrey | kOpaque; });
        case TextureFormat::A8: return decode_each(texels, [=](std::size_t n) { return u32{bytes[n]} << 24; });
        case TextureFormat::La4:
            return decode_each(texels, [=](std::size_t n) { return nibble(2 * n + 1) * kGrey | nibble(2 * n) << 24; });
        case TextureFormat::L4: return decode_each(texels, [=](std::size_t n) { return nibble(n) * kGrey | kOpaque; });
        case TextureFormat::A4: return decode_each(texels, [=](std::size_t n) { return nibble(n) << 24; });
        case TextureFormat::Etc1: return decode_etc1_texels(bytes, false, texels);
        case TextureFormat::Etc1a4: return decode_etc1_texels(bytes, true, texels);
    }
}

}  // namespace pica200
