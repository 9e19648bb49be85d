// PNG files that hold exact depths or stencil values, and how to tell them from pictures.
#pragma once

#include "pica200/base/files.h"
#include "pica200/pica/trace/picture.h"

namespace pica200 {

/// A file of Plane::Depth or Plane::Stencil says so in a text chunk.
Bytes encode_plane_png(const Image& image, Plane plane);

struct PlaneFile {
    Image image;
    Plane plane = Plane::Color;
};

/// Knows the plane by that chunk, or by a golden's name: "fox.depth.png" or "fox.stencil.png".
PlaneFile read_plane_file(const Path& path);

}  // namespace pica200
