// Reading the usual image formats. `png.h` writes.
#pragma once

#include <string>

#include "pica200/base/files.h"
#include "pica200/base/image.h"
#include "pica200/base/png.h"

namespace pica200 {

inline constexpr int kMaxImageSide = 16384;
inline constexpr std::size_t kMaxImagePixels = std::size_t{8192} * 8192;

struct ImageSize {
    int width = 0;
    int height = 0;
};

/// PNG, JPEG, WebP, BMP, TGA, GIF, PSD or PNM, in any of their pixel formats. `name` stands for the file in errors.
Image decode_image(ByteView file, const std::string& name);
Image read_image(const Path& path);

/// The size alone, from the header. An image past the limits is an error here too.
ImageSize decode_image_size(ByteView file, const std::string& name);

/// False if the header shows that every pixel is opaque.
bool may_have_alpha(ByteView file);

}  // namespace pica200
