#include "pica200/golden/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 4> kChannelNames{"red", "green", "blue", "alpha"};

struct PixelGap {
    u32 channel = 0;
    u32 amount = 0;
    u32 squares = 0;
};

PixelGap gap_between(Rgba8 expected, Rgba8 actual, const Tolerance& tolerance) {
    PixelGap gap;
    for (u32 channel = 0; channel < (tolerance.ignore_alpha ? 3U : 4U); ++channel) {
        const auto amount = static_cast<u32>(std::abs(expected[channel] - actual[channel]));
        gap.squares += amount * amount;
        if (amount <= gap.amount) continue;
        gap.channel = channel;
        gap.amount = amount;
    }
    return gap;
}

u32 brightness_of(Rgba8 color) { return (color.r + 2U * color.g + color.b) * color.a / (4 * 255); }

bool is_masked(const Image* mask, int x, int y) { return mask != nullptr && brightness_of(mask->at(x, y)) < 128; }

void require_mask_size(const Image* mask, const Image& picture) {
    if (mask == nullptr || (mask->width == picture.width && mask->height == picture.height)) return;
    throw Error({.cause = fmt::format("the mask is {}x{}, and the picture is {}x{}", mask->width, mask->height,
                                      picture.width, picture.height),
                 .remedy = "paint the mask over a copy of the picture"});
}

void note_differing_pixel(Comparison& result, const WorstPixel& pixel) {
    PixelBox& box = result.box;
    if (result.differing++ == 0) box = {pixel.x, pixel.y, pixel.x, pixel.y};
    box = {std::min(box.left, pixel.x), box.top, std::max(box.right, pixel.x), pixel.y};
    if (pixel.amount > result.worst.amount) result.worst = pixel;
}

std::string describe_worst(const WorstPixel& worst, Plane plane) {
    if (plane == Plane::Depth)
        return fmt::format("depth {} became {}", depth_in(worst.expected), depth_in(worst.actual));
    if (plane == Plane::Stencil) return fmt::format("stencil {} became {}", worst.expected.r, worst.actual.r);
    return fmt::format("{} off by {}, {} became {}", kChannelNames[worst.channel], worst.amount,
                       describe_color(worst.expected), describe_color(worst.actual));
}

Json size_as_json(PictureSize size) { return Json::array({size.width, size.height}); }

}  // namespace

Comparison compare_images(const Image& expected, const Image& actual, const Tolerance& tolerance, const Image* mask) {
    Comparison result{{expected.width, expected.height}, {actual.width, actual.height}};
    if (!result.same_size()) return result;
    require_mask_size(mask, expected);
    const ByteView expected_bytes = raw_bytes(expected.pixels);
    if (mask == nullptr && std::memcmp(expected_bytes.data(), actual.pixels.data(), expected_bytes.size()) == 0) {
        result.compared = expected.pixels.size();
        result.passes = true;
        return result;
    }

    u64 squares = 0;
    bool has_transparency = false;
    for (int y = 0; y < expected.height; ++y) {
        for (int x = 0; x < expected.width; ++x) {
            if (is_masked(mask, x, y)) continue;
            const Rgba8 was = expected.at(x, y);
            const Rgba8 now = actual.at(x, y);
            ++result.compared;
            has_transparency |= (was.a & now.a) != 255;
            if (was.word() == now.word()) continue;
            const PixelGap gap = gap_between(was, now, tolerance);
            squares += gap.squares;
            if (gap.amount > tolerance.channel) note_differing_pixel(result, {x, y, gap.channel, gap.amount, was, now});
        }
    }
    if (result.compared == 0)
        throw Error({.cause = "the mask leaves out every pixel", .remedy = "paint white what should be compared"});
    const auto compared = static_cast<double>(result.compared);
    const double samples = compared * (has_transparency && !tolerance.ignore_alpha ? 4 : 3);
    if (squares != 0) result.psnr = 10 * std::log10(255.0 * 255.0 * samples / static_cast<double>(squares));
    result.passes = static_cast<double>(result.differing) / compared <= tolerance.share;
    return result;
}

Image difference_image(const Image& expected, const Image& actual, const Tolerance& tolerance, const Image* mask) {
    constexpr Rgba8 kTolerated{96, 160, 240, 255};
    require_mask_size(mask, expected);
    Image image(expected.width, expected.height);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const bool masked = is_masked(mask, x, y);
            const u32 amount = masked ? 0 : gap_between(expected.at(x, y), actual.at(x, y), tolerance).amount;
            // Few shades keep the file small.
            const auto grey = static_cast<u8>((masked ? 64 : 192) + brightness_of(expected.at(x, y)) / 32 * 8);
            const Rgba8 heat{230, static_cast<u8>(120 - 2 * std::min(amount, 60U)), 0, 255};
            image.at(x, y) = amount == 0                  ? Rgba8{grey, grey, grey, 255}
                             : amount > tolerance.channel ? heat
                                                          : kTolerated;
        }
    }
    return image;
}

std::string describe_comparison(const Comparison& comparison, Plane plane) {
    const auto& [was, now, passes, compared, differing, worst, box, psnr] = comparison;
    if (!comparison.same_size())
        return fmt::format("the sizes differ: {}x{} became {}x{}", was.width, was.height, now.width, now.height);
    if (!psnr) return fmt::format("all {} pixels are equal", compared);
    if (differing == 0) return fmt::format("all {} pixels are within the tolerance; PSNR {:.1f} dB", compared, *psnr);
    return fmt::format("{} of {} pixels differ{} ({:.3g}%); worst at {},{}: {}; box {},{} to {},{}; PSNR {:.1f} dB",
                       differing, compared, differing == 1 ? "s" : "",
                       100.0 * static_cast<double>(differing) / static_cast<double>(compared), worst.x, worst.y,
                       describe_worst(worst, plane), box.left, box.top, box.right, box.bottom, *psnr);
}

Json comparison_as_json(const Comparison& comparison) {
    const auto& [was, now, passes, compared, differing, worst, box, psnr] = comparison;
    Json json = Json::object({{"passes", passes},
                              {"expected_size", size_as_json(was)},
                              {"actual_size", size_as_json(now)},
                              {"compared", compared},
                              {"differing", differing}});
    if (psnr) json["psnr"] = *psnr;
    if (differing == 0) return json;
    json["worst"] = Json::object({{"x", worst.x},
                                  {"y", worst.y},
                                  {"channel", kChannelNames[worst.channel]},
                                  {"amount", worst.amount},
                                  {"expected", color_as_json(worst.expected)},
                                  {"actual", color_as_json(worst.actual)}});
    json["box"] = Json::array({box.left, box.top, box.right, box.bottom});
    return json;
}

std::string describe_color(Rgba8 color) { return fmt::format("({}, {}, {}, {})", color.r, color.g, color.b, color.a); }

Json color_as_json(Rgba8 color) { return Json::array({color.r, color.g, color.b, color.a}); }

}  // namespace pica200
