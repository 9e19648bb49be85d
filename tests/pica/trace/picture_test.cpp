#include "support/catch.h"
#include "support/flat_painter.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

constexpr Rgba8 kMarkColor{200, 100, 50, 255};

TEST_CASE("Without annotations the picture is the LCD, else the last transfer, else the colour buffer", "[trace]") {
    const int steps = GENERATE(0, 1, 2);
    FlatPainter painter(240, 400);
    painter.paint({238, 4}, {240, 6}, kMarkColor);
    const Surface whole = painter.allocate_surface(240, 400, ColorFormat::Rgb8);
    if (steps >= 2) painter.transfer(color_surface(painter.target()), whole);
    if (steps >= 2) painter.show(Screen::Top, whole);
    if (steps >= 1)
        painter.transfer(color_surface(painter.target()), painter.allocate_surface(120, 200, ColorFormat::Rgba8));
    Gpu gpu;
    gpu.replay(painter.finish());

    const Image picture = read_picture(gpu, {});
    // A screen's last column is the top of the picture, and its rows run from left to right.
    CHECK(picture.width == (steps == 1 ? 120 : 400));
    CHECK((steps == 1 ? picture.at(119, 2) : picture.at(4, 0)) == kMarkColor);
    CHECK(picture.at(3, 0) == kPaperColor);
    CHECK_THAT(error_from([&] { read_screen(gpu, {}, Screen::Bottom); }), has_text("nothing is shown"));
}

TEST_CASE("A screen's depth outlasts the clear for the next frame", "[trace]") {
    FlatPainter painter(240, 400);
    painter.paint({0, 0}, {240, 400}, kMarkColor, 0.25F);
    const Surface shown = painter.allocate_surface(240, 400, ColorFormat::Rgb8);
    painter.transfer(color_surface(painter.target()), shown);
    painter.show(Screen::Top, shown);
    painter.clear_depth(painter.target());
    const Trace trace = painter.finish();
    Gpu gpu;
    gpu.replay(trace);
    CHECK(depth_in(ScreenPlanes(gpu, trace, Screen::Top).read(Plane::Depth).at(9, 9)) == 0x3FFFFF);
}

TEST_CASE("Depth and stencil follow the screen, even if both screens were drawn in one buffer", "[trace]") {
    FlatPainter painter(480, 400);
    const auto draw_screen = [&](Screen screen, u32 lines, float nearness, u8 stencil) {
        painter.clear_depth(painter.target(), 0, stencil);
        painter.paint({476, 4}, {480, 6}, kMarkColor, nearness);
        Surface source = color_surface(painter.target());
        source.height = lines;
        const Surface shown = painter.allocate_surface(240, lines, ColorFormat::Rgb8);
        painter.transfer(source, shown, screen == Screen::Bottom);
        painter.show(screen, shown);
    };
    draw_screen(Screen::Top, 400, 0.25F, 3);
    draw_screen(Screen::Bottom, 320, 0.5F, 4);
    const Trace trace = painter.finish();
    Gpu gpu;
    gpu.replay(trace);

    for (const std::optional<Screen> screen : {std::optional<Screen>(), {Screen::Top}, {Screen::Bottom}}) {
        const bool is_bottom = screen == Screen::Bottom;
        const int x = is_bottom ? 315 : 4;  // its transfer flips
        ScreenPlanes planes(gpu, trace, screen);
        const Image depth = planes.read(Plane::Depth);
        CHECK((depth.width == (is_bottom ? 320 : 400) && depth.height == 240));
        CHECK(planes.read(Plane::Color).at(x, 1) == kMarkColor);
        CHECK(depth_in(depth.at(x, 1)) == (is_bottom ? 0x7FFFFFU : 0x3FFFFFU));
        CHECK(depth_in(depth.at(x, 2)) == 0);
        CHECK(planes.read(Plane::Stencil).at(0, 0).r == (is_bottom ? 4 : 3));
    }
}

TEST_CASE("Annotations crop the picture, and locate its depth and stencil", "[trace]") {
    FlatPainter painter(16, 16);
    painter.clear_depth(painter.target(), 0x123456, 7);
    painter.paint({4, 2}, {5, 3}, kMarkColor, 1);
    PictureLocation location = whole_picture(painter.target());
    location.crop_x = 3;
    location.crop_width = 5;
    Gpu gpu;
    gpu.replay(painter.finish());

    const Annotations stereo{{location, location}};
    const Image picture = read_picture(gpu, stereo);
    CHECK(picture.width == 10);
    CHECK((picture.at(1, 2) == kMarkColor && picture.at(6, 2) == kMarkColor && picture.at(2, 2) == kPaperColor));
    const Image depth = read_picture(gpu, stereo, Plane::Depth);
    CHECK(depth_in(depth.at(0, 0)) == 0x123456);
    CHECK(depth_in(depth.at(1, 2)) == 0xFFFFFF);
    CHECK(read_picture(gpu, stereo, Plane::Stencil).at(0, 0).r == 7);
    CHECK_THAT(error_from([] { read_picture(Gpu(), {}); }), has_text("there is no picture"));
    CHECK(unpremultiply({64, 32, 0, 128}) == Rgba8{128, 64, 0, 128});
}

}  // namespace
}  // namespace pica200::test
