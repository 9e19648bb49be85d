#include "pica200/assets/glb.h"

#include <array>
#include <cstring>

#include "pica200/assets/import/refusals.h"

namespace pica200 {
namespace {

constexpr std::string_view kGlbSignature{"glTF\2\0\0\0", 8};
constexpr std::string_view kBufferChunk{"BIN\0", 4};
constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;

ByteView take_glb_chunk(ByteView& rest) {
    u32 length = 0;
    if (rest.size() >= kChunkHeaderBytes) std::memcpy(&length, rest.data(), sizeof length);
    if (rest.size() < kChunkHeaderBytes + length) refuse_damaged("the file is truncated");
    const ByteView chunk = rest.subspan(kChunkHeaderBytes, length);
    rest = rest.subspan(std::min(rest.size(), kChunkHeaderBytes + round_up<std::size_t>(length, 4)));
    return chunk;
}

void append_glb_word(Bytes& file, std::size_t value) {
    for (int shift = 0; shift < 32; shift += 8) file.push_back(static_cast<u8>(value >> shift));
}

void append_glb_chunk(Bytes& file, std::string_view type, ByteView content, u8 padding) {
    append_glb_word(file, round_up<std::size_t>(content.size(), 4));
    file.insert(file.end(), type.begin(), type.end());
    file.insert(file.end(), content.begin(), content.end());
    file.resize(round_up<std::size_t>(file.size(), 4), padding);
}

}  // namespace

std::string_view image_media_type(ByteView file) {
    const std::string_view start = text_of(file);
    if (start.starts_with("\x89PNG")) return "image/png";
    if (start.starts_with("\xFF\xD8")) return "image/jpeg";
    if (start.starts_with("\xABKTX 20")) return "image/ktx2";
    return start.starts_with("RIFF") ? "image/webp" : "";
}

std::optional<GlbChunks> split_glb(ByteView file) {
    if (file.size() < kGlbHeaderBytes || !text_of(file).starts_with(kGlbSignature)) return std::nullopt;
    ByteView rest = file.subspan(kGlbHeaderBytes);
    const std::string_view text = text_of(take_glb_chunk(rest));
    // Only the second chunk can be the buffer. Any other belongs to an extension.
    const bool has_buffer = rest.size() >= kChunkHeaderBytes && text_of(rest.subspan(4)).starts_with(kBufferChunk);
    // Some exporters pad the text with zeros.
    return GlbChunks{text.substr(0, text.find_last_not_of('\0') + 1), has_buffer ? take_glb_chunk(rest) : ByteView()};
}

Bytes join_glb(const GlbChunks& chunks) {
    const auto stored = [](std::size_t size) {
        return size == 0 ? 0 : kChunkHeaderBytes + round_up<std::size_t>(size, 4);
    };
    const std::size_t size = kGlbHeaderBytes + stored(chunks.text.size()) + stored(chunks.buffer.size());
    Bytes file(kGlbSignature.begin(), kGlbSignature.end());
    file.reserve(size);
    append_glb_word(file, size);
    append_glb_chunk(file, "JSON", bytes_of(chunks.text), ' ');
    if (!chunks.buffer.empty()) append_glb_chunk(file, kBufferChunk, chunks.buffer, 0);
    return file;
}

}  // namespace pica200
