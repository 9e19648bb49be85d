#include "pica200/base/image_file.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <webp/decode.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "pica200/base/error.h"
#include "pica200/base/pnm.h"

// A private copy, so that it cannot clash with the one in Assimp or in a user's program.
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR  // it calls pow
#define STBI_NO_HDR
#define STBI_NO_PIC
#define STBI_NO_PNM   // it overruns its buffer on 16-bit samples, and ignores the value of white
#define STBI_NO_ZLIB  // libdeflate takes its place below, which halves the time to read a golden
#define STBI_FAILURE_USERMSG
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

/// What stb_image calls to inflate a PNG. It frees the result. Its guess at the size falls short for an interlaced
/// file and for one with spare data. Like its own version, this one does not ask for a right checksum.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): these names say more
STBIDEF char* stbi_zlib_decode_malloc_guesssize_headerflag(const char* stream, int stream_size, int guess, int* size,
                                                           int has_zlib_header) {
    const int header = has_zlib_header != 0 ? 2 : 0;
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater || stream_size < header) return nullptr;
    // A sound zlib header is a multiple of 31.
    if (header > 0 && (static_cast<pica200::u8>(stream[0]) << 8 | static_cast<pica200::u8>(stream[1])) % 31 != 0)
        return nullptr;
    constexpr std::size_t kSpareBytes = 16 << 20;
    const std::size_t most =
        std::min<std::size_t>(std::size_t{4} * guess + kSpareBytes, std::numeric_limits<int>::max());
    for (std::size_t room = std::max(guess, 1); room <= most; room *= 2) {
        std::unique_ptr<char, void (*)(void*)> inflated(static_cast<char*>(std::malloc(room)), std::free);
        if (!inflated) break;
        std::size_t used = 0;
        const libdeflate_result result = libdeflate_deflate_decompress(
            inflater.get(), stream + header, stream_size - header, inflated.get(), room, &used);
        *size = static_cast<int>(used);
        if (result == LIBDEFLATE_SUCCESS) return inflated.release();
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE) break;
    }
    return nullptr;
}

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

std::optional<WebPBitstreamFeatures> read_webp_header(ByteView file) {
    WebPBitstreamFeatures header;
    if (!text_of(file).starts_with("RIFF") || WebPGetFeatures(file.data(), file.size(), &header) != VP8_STATUS_OK)
        return std::nullopt;
    return header;
}

std::optional<Image> decode_webp(ByteView file, ImageSize size) {
    Image image(size.width, size.height);
    const u8* decoded = WebPDecodeRGBAInto(file.data(), file.size(), reinterpret_cast<u8*>(image.pixels.data()),
                                           image.pixels.size() * sizeof(Rgba8), size.width * int{sizeof(Rgba8)});
    return decoded != nullptr ? std::optional(std::move(image)) : std::nullopt;
}

std::optional<Image> decode_with_stb(ByteView file, const std::string& name) {
    ImageStream stream{file};
    ImageSize size;
    const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::at_end};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &stream, &size.width, &size.height, nullptr, STBI_rgb_alpha),
        stbi_image_free);
    if (!stream.ran_out && !pixels &&
        std::string_view(stbi_failure_reason()).find("not supported") != std::string_view::npos)
        refuse_image(name, stbi_failure_reason());
    if (stream.ran_out || !pixels) return std::nullopt;
    Image image(size.width, size.height);
    std::memcpy(static_cast<void*>(image.pixels.data()), pixels.get(), image.pixels.size() * sizeof(Rgba8));
    return image;
}

std::optional<Image> decode_any_format(ByteView file, ImageSize size, const std::string& name) {
    if (read_webp_header(file)) return decode_webp(file, size);
    if (const auto pnm = read_pnm_header(file)) return decode_pnm(*pnm);
    return decode_with_stb(file, name);
}

}  // namespace

ImageSize decode_image_size(ByteView file, const std::string& name) {
    if (file.empty()) refuse_image(name, "the file is empty");
    ImageSize size;
    const int length = static_cast<int>(std::min(file.size(), kMaxFileBytes));
    if (const auto webp = read_webp_header(file)) {
        if (webp->has_animation != 0) refuse_image(name, "it is an animated WebP");
        size = {webp->width, webp->height};
    } else if (const auto pnm = read_pnm_header(file)) {
        size = {pnm->width, pnm->height};
    } else if (stbi_info_from_memory(file.data(), length, &size.width, &size.height, nullptr) == 0) {
        refuse_image(name, "its header is damaged, of an unknown format, or past the size limit");
    }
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
    std::optional<Image> image = decode_any_format(file, decode_image_size(file, name), name);
    if (!image) refuse_image(name, "the file is truncated or damaged");
    return std::move(*image);
}

bool may_have_alpha(ByteView file) {
    constexpr std::size_t kPngColorType = 25;
    constexpr u8 kPngAlphaFlag = 4;
    const std::string_view text = text_of(file);
    if (text.starts_with("\x89PNG") && file.size() > kPngColorType)
        return (file[kPngColorType] & kPngAlphaFlag) != 0 || text.find("tRNS") != std::string_view::npos;
    if (const auto webp = read_webp_header(file)) return webp->has_alpha != 0;
    if (text.starts_with("GIF") || text.starts_with("8BPS")) return true;
    int channels = STBI_rgb_alpha;
    stbi_info_from_memory(file.data(), static_cast<int>(file.size()), nullptr, nullptr, &channels);
    return channels == STBI_grey_alpha || channels == STBI_rgb_alpha;
}

Image read_image(const Path& path) { return decode_image(read_file(path), path.string()); }

}  // namespace pica200
