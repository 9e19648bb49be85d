// T3X, the texture files of devkitPro's tex3ds.
#pragma once

#include <string>
#include <vector>

#include "pica200/base/image.h"
#include "pica200/texture/format.h"

namespace pica200 {

struct T3xTexture {
    /// One picture of an atlas. Its edges are texture coordinates times 1024; `top < bottom` means it is stored turned.
    struct Part {
        u16 width, height, left, top, right, bottom;
    };

    TextureFormat format = TextureFormat::Rgba8;
    u32 width = 0;
    u32 height = 0;
    u32 levels = 1;
    bool is_cube = false;
    std::vector<Part> parts;
    /// As the chip reads them: one mip chain, or six in the order +X, -X, +Y, -Y, +Z, -Z. The top row comes first.
    SharedBytes texels;
};

/// `name` stands for the file in errors.
T3xTexture decode_t3x(ByteView file, const std::string& name);

/// The format and size, and a line for each part.
std::string describe_t3x(const T3xTexture& texture);

/// The faces of a cube are below each other.
Image largest_level(const T3xTexture& texture);

/// Whether it is one picture that does not simply fill the texture: tex3ds pads to a power of two.
bool is_padded(const T3xTexture& texture);

/// The picture without its padding, and upright. An atlas is given whole.
Image picture_of(const T3xTexture& texture);

}  // namespace pica200
