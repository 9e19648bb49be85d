#include "pica200/golden/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 4> kChannelNames{"red", "green", "blue", "alpha"};

struct PixelGap {
    u32 channel = 0;
    u32 amount = 0;
    u64 squares = 0;
};

bool holds_numbers(Plane plane) { return plane == Plane::Depth || plane == Plane::Stencil; }
u32 number_in(Rgba8 pixel, Plane plane) { return plane == Plane::Depth ? depth_in(pixel) : pixel.r; }

PixelGap gap_between(Rgba8 expected, Rgba8 actual, const Tolerance& tolerance, Plane plane) {
    PixelGap gap;
    if (holds_numbers(plane)) {
        gap.amount = static_cast<u32>(std::abs(i64{number_in(expected, plane)} - number_in(actual, plane)));
        gap.squares = u64{gap.amount} * gap.amount;
        return gap;
    }
    for (u32 channel = 0; channel < (tolerance.ignore_alpha ? 3U : 4U); ++channel) {
        const auto amount = static_cast<u32>(std::abs(expected[channel] - actual[channel]));
        gap.squares += u64{amount} * amount;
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
    if (holds_numbers(plane)) {
        return fmt::format("{} {} became {}, off by {}", enum_name(plane), number_in(worst.expected, plane),
                           number_in(worst.actual, plane), worst.amount);
    }
    return fmt::format("{} off by {}, {} became {}", kChannelNames[worst.channel], worst.amount,
                       describe_color(worst.expected), describe_color(worst.actual));
}

Json size_as_json(PictureSize size) { return Json::array({size.width, size.height}); }

}  // namespace

Comparison compare_images(const Image& expected, const Image& actual, const Tolerance& tolerance, const Image* mask,
                          Plane plane) {
    Comparison result{{expected.width, expected.height}, {actual.width, actual.height}};
    if (!result.same_size()) return result;
    require_mask_size(mask, expected);
    const ByteView expected_bytes = raw_bytes(expected.pixels);
    if (mask == nullptr && std::memcmp(expected_bytes.data(), actual.pixels.data(), expected_bytes.size()) == 0) {
        result.compared = expected.pixels.size();
        result.passes = true;
        return result;
    }

    double squares = 0;
    bool has_transparency = false;
    for (int y = 0; y < expected.height; ++y) {
        for (int x = 0; x < expected.width; ++x) {
            if (is_masked(mask, x, y)) continue;
            const Rgba8 was = expected.at(x, y);
            const Rgba8 now = actual.at(x, y);
            ++result.compared;
            has_transparency |= (was.a & now.a) != 255;
            if (was.word() == now.word()) continue;
            const PixelGap gap = gap_between(was, now, tolerance, plane);
            squares += static_cast<double>(gap.squares);
            if (gap.amount > tolerance.channel) note_differing_pixel(result, {x, y, gap.channel, gap.amount, was, now});
        }
    }
    if (result.compared == 0)
        throw Error({.cause = "the mask leaves out every pixel", .remedy = "paint white what should be compared"});
    const auto compared = static_cast<double>(result.compared);
    const double channels = holds_numbers(plane) ? 1 : has_transparency && !tolerance.ignore_alpha ? 4 : 3;
    const double peak = plane == Plane::Depth ? deepest_value({&expected, &actual}) : 255;
    if (squares != 0) result.psnr = 10 * std::log10(peak * peak * compared * channels / squares);
    result.passes = static_cast<double>(result.differing) / compared <= tolerance.share;
    return result;
}

Image difference_image(const Image& expected, const Image& actual, const Tolerance& tolerance, const Image* mask,
                       Plane plane) {
    constexpr Rgba8 kTolerated{96, 160, 240, 255};
    require_mask_size(mask, expected);
    const u64 largest =
        holds_numbers(plane) ? std::max(compare_images(expected, actual, {}, mask, plane).worst.amount, 1U) : 0;
    Image image = expected;
    if (plane == Plane::Depth) stretch_to_grey({&image}, deepest_value({&expected, &actual}));
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const bool masked = is_masked(mask, x, y);
            const u32 amount = masked ? 0 : gap_between(expected.at(x, y), actual.at(x, y), tolerance, plane).amount;
            // Few shades keep the file small.
            const auto grey = static_cast<u8>((masked ? 64 : 192) + brightness_of(image.at(x, y)) / 32 * 8);
            const u64 green = largest != 0 ? 200 - 200 * u64{amount} / largest : 120 - 2 * std::min(amount, 60U);
            const Rgba8 heat{230, static_cast<u8>(green), 0, 255};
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

Json comparison_as_json(const Comparison& comparison, Plane plane) {
    const auto& [was, now, passes, compared, differing, worst, box, psnr] = comparison;
    Json json = Json::object({{"passes", passes},
                              {"expected_size", size_as_json(was)},
                              {"actual_size", size_as_json(now)},
                              {"compared", compared},
                              {"differing", differing}});
    if (psnr) json["psnr"] = *psnr;
    if (differing == 0) return json;
    const auto value = [&](Rgba8 pixel) {
        return holds_numbers(plane) ? Json(number_in(pixel, plane)) : color_as_json(pixel);
    };
    json["worst"] =
        Json::object({{"x", worst.x},
                      {"y", worst.y},
                      {"channel", holds_numbers(plane) ? enum_name(plane) : std::string(kChannelNames[worst.channel])},
                      {"amount", worst.amount},
                      {"expected", value(worst.expected)},
                      {"actual", value(worst.actual)}});
    json["box"] = Json::array({box.left, box.top, box.right, box.bottom});
    return json;
}

std::string describe_color(Rgba8 color) { return fmt::format("({}, {}, {}, {})", color.r, color.g, color.b, color.a); }

Json color_as_json(Rgba8 color) { return Json::array({color.r, color.g, color.b, color.a}); }

}  // namespace pica200
