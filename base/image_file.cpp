#include "pica200/base/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "pica200/base/error.h"

// A private copy, so that it cannot clash with the one in Assimp or in a user's program.
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR  // it calls pow
#define STBI_NO_HDR
#define STBI_NO_PIC
#define STBI_FAILURE_USERMSG
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace pica200 {
namespace {

/// stb_image pads a short file with zeros, so it is fed through callbacks that notice the end.
struct ImageStream {
    static constexpr int kReadAhead = 128;  ///< stb_image asks for this much without needing it all

    ByteView rest;
    bool ran_out = false;

    static int read(void* user, char* destination, int wanted) {
        auto& stream = *static_cast<ImageStream*>(user);
        const int count = static_cast<int>(std::min(stream.rest.size(), static_cast<std::size_t>(wanted)));
        stream.ran_out |= count < wanted && (count == 0 || wanted != kReadAhead);
        std::copy_n(stream.rest.begin(), count, destination);
        skip(user, count);
        return count;
    }
    static void skip(void* user, int count) {
        ByteView& bytes = static_cast<ImageStream*>(user)->rest;
        bytes = bytes.subspan(std::min(bytes.size(), static_cast<std::size_t>(count)));
    }
    static int at_end(void* user) { return static_cast<ImageStream*>(user)->rest.empty() ? 1 : 0; }
};

[[noreturn]] void refuse_image(const std::string& name, std::string_view reason) {
    throw Error({.file = name,
                 .cause = fmt::format("cannot decode the image: {}", reason),
                 .remedy = "save it again as PNG, JPEG, BMP or TGA"});
}

}  // namespace

ImageSize decode_image_size(ByteView file, const std::string& name) {
    if (file.empty()) refuse_image(name, "the file is empty");
    ImageSize size;
    const int length = static_cast<int>(std::min(file.size(), kMaxFileBytes));
    if (stbi_info_from_memory(file.data(), length, &size.width, &size.height, nullptr) == 0)
        refuse_image(name, "its header is damaged, of an unknown format, or past the size limit");
    // A BMP stored from the top has a negative height.
    const i64 rows = std::abs(i64{size.height});
    if (size.width <= 0 || rows == 0) refuse_image(name, "it has no pixels");
    if (size.width > kMaxImageSide || rows > kMaxImageSide || size.width * rows > i64{kMaxImagePixels}) {
        throw Error({.file = name,
                     .cause = fmt::format("the image is {}x{}; the limit is {} a side and {} pixels in all", size.width,
                                          rows, kMaxImageSide, kMaxImagePixels),
                     .remedy = "scale it down; the chip's largest texture is 1024x1024"});
    }
    return {size.width, static_cast<int>(rows)};
}

Image decode_image(ByteView file, const std::string& name) {
    ImageSize size = decode_image_size(file, name);
    if (auto image = decode_plain_png(file)) return std::move(*image);

    ImageStream stream{file};
    const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::at_end};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &stream, &size.width, &size.height, nullptr, STBI_rgb_alpha),
        stbi_image_free);
    if (stream.ran_out) refuse_image(name, "the file is truncated");
    if (!pixels) refuse_image(name, "the file is truncated or damaged");

    Image image(size.width, size.height);
    std::memcpy(static_cast<void*>(image.pixels.data()), pixels.get(), image.pixels.size() * sizeof(Rgba8));
    return image;
}

Image read_image(const Path& path) { return decode_image(read_file(path), path.string()); }

}  // namespace pica200
