#include "pica200/pica/trace/picture.h"

#include <algorithm>
#include <cstring>

#include "pica200/base/error.h"
#include "pica200/base/tiling.h"

namespace pica200 {
namespace {

/// A screen's buffer is 240 pixels wide, or twice that for anti-aliasing.
bool is_screen_shaped(const Surface& surface) {
    return (surface.width == 240 || surface.width == 480) &&
           (surface.height == 320 || surface.height == 400 || surface.height == 640 || surface.height == 800);
}

/// Calls `color_at(column, row)` for each pixel, in strips, so that turning a picture stays within the cache.
template <class Source>
Image upright_image(const PictureLocation& location, Source color_at) {
    constexpr int kStrip = 16;
    const auto [width, height] = upright_size(location);
    Image image(width, height);
    for (int left = 0; left < width; left += kStrip) {
        for (int y = 0; y < height; ++y) {
            Rgba8* line = &image.at(0, y);
            OutputPixel pixel = output_pixel(location, left, y);
            u32& along_x = location.sideways ? pixel.row : pixel.column;
            for (int x = left; x < std::min(left + kStrip, width); ++x, ++along_x) line[x] = color_at(pixel);
        }
    }
    return image;
}

Image color_image(const Gpu& gpu, const PictureLocation& location) {
    const Image stored = gpu.read_surface(location.output);
    Image image = upright_image(location, [pixels = stored.pixels.data(), stride = location.output.width](
                                              OutputPixel pixel) { return pixels[pixel.row * stride + pixel.column]; });
    if (location.premultiplied)
        std::transform(image.pixels.begin(), image.pixels.end(), image.pixels.begin(), unpremultiply);
    return image;
}

Rgba8 depth_as_color(u32 depth) {
    return {static_cast<u8>(depth >> 16), static_cast<u8>(depth >> 8), static_cast<u8>(depth), 255};
}

Rgba8 stencil_as_color(u32 value) {
    return {static_cast<u8>(value), static_cast<u8>(value * 167), static_cast<u8>(value * 229), 255};
}

Image depth_buffer_image(const Gpu& gpu, const PictureLocation& location, Plane plane, bool flipped = false) {
    if (location.depth_address == 0) throw Error({.cause = "the picture has no depth buffer"});
    if (plane == Plane::Stencil && location.depth_format != DepthFormat::D24S8)
        throw Error({.cause = "the picture's depth buffer has no stencil", .remedy = "use the format D24S8"});
    const Surface& target = location.target;
    const u32 side = std::max(target.tile_side, 8U);
    const u32 size = bytes_per_pixel(location.depth_format);
    const u32 deepest = location.depth_format == DepthFormat::D16 ? 0xFFFF : 0xFFFFFF;
    const ByteView memory =
        gpu.memory(location.depth_address, round_up(target.width, side) * round_up(target.height, side) * size);
    Image image = upright_image(location, [&](OutputPixel pixel) {
        const u32 column = pixel.column * location.samples_x;
        const u32 row = (flipped ? location.output.height - 1 - pixel.row : pixel.row) * location.samples_y;
        u32 value = 0;
        if (column < target.width && row < target.height)  // a screen can show more than was drawn
            std::memcpy(&value, &memory[std::size_t{size} * tiled_index(column, row, target.width, side)], size);
        return plane == Plane::Stencil ? stencil_as_color(value >> 24) : depth_as_color(value & deepest);
    });
    if (plane == Plane::GreyDepth) stretch_to_grey({&image}, deepest);
    return image;
}

Image located_image(const Gpu& gpu, const PictureLocation& location, Plane plane) {
    return plane == Plane::Color ? color_image(gpu, location) : depth_buffer_image(gpu, location, plane);
}

Image side_by_side(const Image& left, const Image& right) {
    Image both(left.width + right.width, std::max(left.height, right.height));
    for (const Image* part : {&left, &right}) {
        for (int y = 0; y < part->height; ++y)
            std::copy_n(&part->pixels[static_cast<std::size_t>(y) * part->width], part->width,
                        &both.at(part == &left ? 0 : left.width, y));
    }
    return both;
}

std::optional<Screen> first_shown_screen(const Gpu& gpu) {
    for (const Screen screen : {Screen::Top, Screen::Bottom})
        if (gpu.screen(screen)) return screen;
    return std::nullopt;
}

std::optional<Image> shown_image(const Gpu& gpu) {
    std::optional<Image> top = gpu.screen(Screen::Top);
    return top ? top : gpu.screen(Screen::Bottom);
}

bool has_pixels(const std::optional<Surface>& surface) { return surface && surface->width > 0 && surface->height > 0; }

std::optional<Framebuffer> drawn_target(const Gpu& gpu) {
    const std::optional<Framebuffer> target = gpu.last_framebuffer();
    return target && has_pixels(color_surface(*target)) ? target : std::nullopt;
}

Image unannotated_image(const Gpu& gpu, Plane plane) {
    if (plane == Plane::Color) {
        if (std::optional<Image> shown = shown_image(gpu)) return std::move(*shown);
        if (const auto copy = gpu.last_transfer(); has_pixels(copy)) return color_image(gpu, whole_surface(*copy));
    }
    if (const auto target = drawn_target(gpu)) return located_image(gpu, whole_picture(*target), plane);
    throw Error({.cause = "there is no picture: nothing was drawn, transferred or shown",
                 .remedy = "see what the trace does with pica200 inspect, or save memory with --dump"});
}

}  // namespace

Image read_picture(const Gpu& gpu, const Annotations& annotations, Plane plane) {
    if (annotations.pictures.empty()) return unannotated_image(gpu, plane);
    Image image = located_image(gpu, annotations.pictures[0], plane);
    for (const PictureLocation& location : std::span(annotations.pictures).subspan(1))
        image = side_by_side(image, located_image(gpu, location, plane));
    return image;
}

Image read_screen(const Gpu& gpu, const Annotations& annotations, std::optional<Screen> screen) {
    if (!screen) return read_picture(gpu, annotations);
    std::optional<Image> shown = gpu.screen(*screen);
    if (!shown) throw Error({.cause = "nothing is shown on that screen", .remedy = "leave out the screen"});
    return std::move(*shown);
}

std::optional<PictureOrigin> find_origin(const Gpu& gpu, std::optional<Screen> screen) {
    if (!screen) screen = first_shown_screen(gpu);
    if (screen) return gpu.screen_origin(*screen);
    if (std::optional<PictureOrigin> origin = gpu.last_transfer_origin()) {
        origin->location.sideways = is_screen_shaped(origin->location.output);
        return origin;
    }
    if (const std::optional<Framebuffer> target = gpu.last_framebuffer()) return PictureOrigin{whole_picture(*target)};
    return std::nullopt;
}

Image ScreenPlanes::read(Plane plane) {
    if (plane == Plane::Color) return read_screen(gpu_, trace_.annotations, screen_);
    const std::optional<Screen> screen =
        screen_ || !trace_.annotations.pictures.empty() ? screen_ : first_shown_screen(gpu_);
    const std::optional<PictureOrigin> origin = screen ? gpu_.screen_origin(*screen) : std::nullopt;
    if (origin && origin->location.depth_address != 0)
        return depth_buffer_image(chip_after(*origin), origin->location, plane, origin->flipped);
    if (!screen_) return read_picture(gpu_, trace_.annotations, plane);
    throw Error({.cause = "that screen shows nothing that was drawn with a depth buffer",
                 .remedy = "choose another screen, or none"});
}

const Gpu& ScreenPlanes::chip_after(const PictureOrigin& origin) {
    const Counters& counters = gpu_.counters();
    const bool is_untouched = counters.draws == origin.end_draw && counters.fills == origin.fills;
    if (is_untouched || origin.first_draw == origin.end_draw) return gpu_;
    if (!earlier_) {
        Gpu& chip = earlier_.emplace();
        chip.replay(trace_, {.last_draw = origin.end_draw - 1,
                             .on_frame = [&](u32 /*frame*/) { return chip.counters().draws < origin.end_draw; }});
    }
    return *earlier_;
}

bool has_picture(const Gpu& gpu, const Annotations& annotations) {
    return !annotations.pictures.empty() || has_pixels(gpu.last_transfer()) || drawn_target(gpu) || shown_image(gpu);
}

PictureLocation whole_surface(const Surface& surface) {
    return {.output = surface,
            .target = surface,
            .crop_width = surface.width,
            .crop_height = surface.height,
            .sideways = is_screen_shaped(surface)};
}

PictureLocation whole_picture(const Framebuffer& target) {
    PictureLocation location = whole_surface(color_surface(target));
    location.depth_address = target.depth_address;
    location.depth_format = target.depth_format;
    return location;
}

PictureSize upright_size(const PictureLocation& location) {
    const auto columns = static_cast<int>(location.crop_width);
    const auto rows = static_cast<int>(location.crop_height);
    return location.sideways ? PictureSize{rows, columns} : PictureSize{columns, rows};
}

OutputPixel output_pixel(const PictureLocation& location, int x, int y) {
    if (location.sideways) return {location.crop_x + location.crop_width - 1 - y, location.crop_y + x};
    return {location.crop_x + x, location.crop_y + y};
}

u32 deepest_value(std::initializer_list<const Image*> depths) {
    const auto needs_24_bits = [](const Image* image) {
        return std::ranges::any_of(image->pixels, [](Rgba8 pixel) { return pixel.r != 0; });
    };
    return std::ranges::any_of(depths, needs_24_bits) ? 0xFFFFFF : 0xFFFF;
}

void stretch_to_grey(std::initializer_list<Image*> depths, u32 deepest) {
    constexpr u32 kDarkest = 48;
    u32 low = deepest;
    u32 high = 0;
    for (const Image* image : depths) {
        for (const Rgba8 pixel : image->pixels) {
            // The two extremes are left out of the range, because one of them is what the buffer was cleared to.
            const u32 depth = depth_in(pixel);
            if (depth == 0 || depth == deepest) continue;
            low = std::min(low, depth);
            high = std::max(high, depth);
        }
    }
    for (Image* image : depths) {
        for (Rgba8& pixel : image->pixels) {
            const u32 depth = depth_in(pixel);
            const auto grey =
                static_cast<u8>(depth == 0      ? 0
                                : depth >= high ? 255
                                                : kDarkest + u64{depth - low} * (255 - kDarkest) / (high - low));
            pixel = {grey, grey, grey, 255};
        }
    }
}

Rgba8 unpremultiply(Rgba8 color) {
    if (color.a == 0 || color.a == 255) return color;
    const auto straight = [&](u32 value) {
        return static_cast<u8>(std::min(255U, (255 * value + color.a / 2) / color.a));
    };
    return {straight(color.r), straight(color.g), straight(color.b), color.a};
}

}  // namespace pica200
