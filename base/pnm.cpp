#include "pica200/base/pnm.h"

#include <algorithm>
#include <charconv>

namespace pica200 {
namespace {

constexpr u32 kLargestPnmSample = 65535;

void skip_pnm_comment(std::string_view& text) {
    if (text.starts_with('#')) text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
}

/// The next number after any blanks and comments. The digits of a bitmap need nothing between them.
std::optional<u32> take_pnm_number(std::string_view& text, std::size_t most_digits = std::string_view::npos) {
    do {
        skip_pnm_comment(text);
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\v\f"), text.size()));
    } while (text.starts_with('#'));
    u32 value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + std::min(text.size(), most_digits), value);
    text.remove_prefix(end - text.data());
    return error == std::errc() ? std::optional(value) : std::nullopt;
}

/// `sample(x, y)` gives the samples in the file's order. One above white marks damage.
template <class Sample>
std::optional<Image> image_of_samples(const PnmHeader& header, Sample sample) {
    Bytes levels(header.white + 1);
    for (u32 value = 0; value <= header.white; ++value)
        levels[value] = static_cast<u8>((255 * value + header.white / 2) / header.white);
    if (header.is_bitmap) std::swap(levels[0], levels[1]);

    Image image(header.width, header.height);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const u32 red = sample(x, y);
            const u32 green = header.has_color ? sample(x, y) : red;
            const u32 blue = header.has_color ? sample(x, y) : red;
            if (std::max({red, green, blue}) > header.white) return std::nullopt;
            image.at(x, y) = {levels[red], levels[green], levels[blue], 255};
        }
    }
    return image;
}

}  // namespace

std::optional<PnmHeader> read_pnm_header(ByteView file) {
    std::string_view text = text_of(file);
    if (text.size() < 2 || text[0] != 'P' || text[1] < '1' || text[1] > '6') return std::nullopt;
    const int kind = text[1] - '1';
    PnmHeader header{.is_text = kind < 3, .is_bitmap = kind % 3 == 0, .has_color = kind % 3 == 2};
    text.remove_prefix(2);
    const auto next = [&] { return static_cast<int>(std::min<u32>(take_pnm_number(text).value_or(0), INT32_MAX)); };
    header.width = next();
    header.height = next();
    if (!header.is_bitmap) header.white = next();
    skip_pnm_comment(text);
    if (header.white == 0 || header.white > kLargestPnmSample || text.empty()) return std::nullopt;
    header.samples = bytes_of(text.substr(1));  // one blank ends the header
    return header;
}

std::optional<Image> decode_pnm(const PnmHeader& header) {
    const std::size_t width = header.width;
    const std::size_t row_samples = header.has_color ? 3 * width : width;
    const bool is_packed = header.is_bitmap && !header.is_text;
    const bool is_wide = header.white > 255 && !header.is_text;
    const std::size_t least_row_bytes = is_packed ? (width + 7) / 8 : is_wide ? 2 * row_samples : row_samples;
    if (header.samples.size() < least_row_bytes * header.height) return std::nullopt;

    if (header.is_text) {
        std::string_view text = text_of(header.samples);
        const std::size_t digits = header.is_bitmap ? 1 : text.size();
        return image_of_samples(header, [&](int, int) { return take_pnm_number(text, digits).value_or(UINT32_MAX); });
    }
    const u8* next = header.samples.data();
    if (is_packed) {
        return image_of_samples(
            header, [&](int x, int y) { return bit_field(next[y * least_row_bytes + x / 8], 7 - x % 8, 1); });
    }
    return image_of_samples(header, [&](int, int) {
        const u32 first = *next++;
        return is_wide ? first << 8 | *next++ : first;
    });
}

}  // namespace pica200
