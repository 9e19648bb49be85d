#include "pica200/golden/compare.h"

#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

const Image kGrey(10, 10, {100, 100, 100, 255});

Image changed_grey() {
    Image image = kGrey;
    image.at(7, 2).r = 103;
    image.at(3, 6).b = 96;
    return image;
}

TEST_CASE("A comparison counts, locates and measures the differences", "[compare]") {
    // The squares are 9 and 16 over 300 samples, and 10 log10(255^2 * 300 / 25) is 58.92.
    CHECK(describe_comparison(compare_images(kGrey, changed_grey())) ==
          "2 of 100 pixels differ (2%); worst at 3,6: blue off by 4, (100, 100, 100, 255) became (100, 100, 96, 255); "
          "box 3,2 to 7,6; PSNR 58.9 dB");
    CHECK(describe_comparison(compare_images(kGrey, kGrey)) == "all 100 pixels are equal");
    const Comparison resized = compare_images(kGrey, Image(5, 20, kGrey.at(0, 0)), {.channel = 254, .share = 0.99});
    CHECK_FALSE(resized.passes);
    CHECK(describe_comparison(resized) == "the sizes differ: 10x10 became 5x20");
}

TEST_CASE("Any one bit of any channel fails by default", "[compare]") {
    for (u32 bit = 0; bit < 32; ++bit) {
        Image image = kGrey;
        image.at(9, 9) = Rgba8::from_word(image.at(9, 9).word() ^ 1U << bit);
        const Comparison comparison = compare_images(kGrey, image);
        CHECK((!comparison.passes && comparison.worst.channel == bit / 8 && comparison.worst.amount == 1U << bit % 8));
        CHECK(compare_images(kGrey, image, {.ignore_alpha = true}).passes == (bit >= 24));
    }
}

TEST_CASE("Tolerances hold up to their edge", "[compare]") {
    const auto passes = [](Tolerance tolerance) { return compare_images(kGrey, changed_grey(), tolerance).passes; };
    CHECK(passes({.channel = 4}));
    CHECK_FALSE(passes({.channel = 3}));
    CHECK(passes({.channel = 3, .share = 0.01}));
    CHECK(passes({.share = 0.02}));
    CHECK_FALSE(passes({.share = 0.019}));
}

TEST_CASE("The PSNR of depths that fit 16 bits is measured against 65,535", "[compare]") {
    const Comparison comparison =
        compare_images(Image(1, 1, {0, 1, 0, 255}), Image(1, 1, {0, 1, 1, 255}), {}, nullptr, Plane::Depth);
    CHECK_THAT(describe_comparison(comparison, Plane::Depth), has_text("PSNR 96.3 dB"));  // 20 log10(65535)
}

TEST_CASE("Depth is compared as one number, and its difference is scaled to the largest change", "[compare]") {
    const Image was(3, 1, {0x40, 0x00, 0xFF, 255});
    Image now = was;
    now.at(0, 0) = {0x40, 0x01, 0x00, 255};  // one step further, though blue falls by 255
    now.at(1, 0) = {0x42, 0x00, 0xFF, 255};
    const Comparison comparison = compare_images(was, now, {}, nullptr, Plane::Depth);
    // 10 log10(16777215^2 * 3 / (1 + 131072^2)) is 46.92.
    CHECK(describe_comparison(comparison, Plane::Depth) ==
          "2 of 3 pixels differ (66.7%); worst at 1,0: depth 4194559 became 4325631, off by 131072; box 0,0 to 1,0; "
          "PSNR 46.9 dB");
    const Json worst = comparison_as_json(comparison, Plane::Depth).at("worst");
    CHECK((worst.at("channel").text() == "depth" && worst.at("actual").dump() == "4325631"));
    CHECK(compare_images(was, now, {.channel = 1}, nullptr, Plane::Depth).differing == 1);
    const Image difference = difference_image(was, now, {}, nullptr, Plane::Depth);
    CHECK(difference.at(0, 0) == Rgba8{230, 200, 0, 255});
    CHECK(difference.at(1, 0) == Rgba8{230, 0, 0, 255});
}

TEST_CASE("A mask leaves out dark and transparent pixels, but never all", "[compare]") {
    Image mask(10, 10, {255, 255, 255, 255});
    mask.at(7, 2) = {0, 0, 0, 255};
    CHECK(compare_images(kGrey, changed_grey(), {}, &mask).differing == 1);
    const Image difference = difference_image(kGrey, changed_grey(), {}, &mask);
    CHECK((difference.at(3, 6).b == 0 && difference.at(7, 2).r < 128 && difference.at(0, 0).b >= 192));
    mask.at(3, 6).a = 0;
    const Comparison masked = compare_images(kGrey, changed_grey(), {}, &mask);
    CHECK((masked.passes && masked.compared == 98));

    const auto error_with = [](const Image& bad) {
        return error_from([&] { compare_images(kGrey, kGrey, {}, &bad); });
    };
    CHECK_THAT(error_with(Image(10, 10)), has_text("every pixel"));
    CHECK_THAT(error_with(Image(4, 4)), has_text("the mask is 4x4"));
}

}  // namespace
}  // namespace pica200::test
