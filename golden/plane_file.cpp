#include "pica200/golden/plane_file.h"

#include <algorithm>

#include "pica200/base/image_file.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// After the signature and the header chunk.
constexpr std::size_t kSecondChunkOffset = 33;

/// Whole chunks: the length, the type, the keyword and its text, and the CRC.
constexpr auto kDepthChunk = std::string_view(
    "\0\0\0\x0D"
    "tEXtpica200\0"
    "depth"
    "\xD1\x53\x67\x63",
    25);
constexpr auto kStencilChunk = std::string_view(
    "\0\0\0\x0F"
    "tEXtpica200\0"
    "stencil"
    "\xDD\xE6\xC1\x38",
    27);

std::string_view chunk_of(Plane plane) {
    return plane == Plane::Depth ? kDepthChunk : plane == Plane::Stencil ? kStencilChunk : "";
}

/// As `--depth` writes them. Exact depths are all grey only where a buffer is merely cleared.
bool is_in_shades_of_grey(const Image& image) {
    return std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.r == pixel.g && pixel.g == pixel.b; }) &&
           std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.r != 0 && pixel.r != 255; });
}

}  // namespace

Bytes encode_plane_png(const Image& image, Plane plane) {
    Bytes file = encode_png(image);
    const ByteView chunk = bytes_of(chunk_of(plane));
    file.insert(file.begin() + kSecondChunkOffset, chunk.begin(), chunk.end());
    return file;
}

PlaneFile read_plane_file(const Path& path) {
    const Bytes file = read_file(path);
    PlaneFile result{decode_image(file, path.string())};
    const std::string_view chunks = text_of(file).substr(std::min(kSecondChunkOffset, file.size()));
    for (const Plane plane : {Plane::Depth, Plane::Stencil}) {
        const bool is_named_so = lower_extension(path.stem()) == "." + enum_name(plane);
        if (chunks.starts_with(chunk_of(plane))) return {std::move(result.image), plane};
        if (is_named_so && !is_in_shades_of_grey(result.image)) result.plane = plane;
    }
    return result;
}

}  // namespace pica200
