#include "pica200/assets/import/formats/gltf_document.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "pica200/assets/glb.h"
#include "pica200/assets/import/refusals.h"

namespace pica200 {
namespace {

Bytes from_base64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<u8, 256> values{};
    for (std::size_t i = 0; i < kDigits.size(); ++i) values[kDigits[i]] = static_cast<u8>(i);
    text = text.substr(0, text.find('='));
    Bytes bytes(text.size() * 6 / 8);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const std::size_t digit = i * 8 / 6;
        const u32 pair = u32{values[static_cast<u8>(text[digit])]} << 6 | values[static_cast<u8>(text[digit + 1])];
        bytes[i] = static_cast<u8>(pair >> (4 - i * 8 % 6));
    }
    return bytes;
}

ByteView bytes_within(ByteView whole, u64 offset, u64 length) {
    if (offset > whole.size() || length > whole.size() - offset) refuse_damaged("an accessor lies outside its buffer");
    return whole.subspan(offset, length);
}

template <class T>
std::vector<float> unpacked_floats(ByteView view, u64 offset, u64 count, u64 width, u64 stride) {
    if (stride == 0) stride = width * sizeof(T);
    if (count == 0 || count > view.size() || stride > view.size() || stride < width * sizeof(T))
        refuse_damaged("an accessor has an impossible count or stride");
    const ByteView bytes = bytes_within(view, offset, (count - 1) * stride + width * sizeof(T));
    std::vector<float> values(count * width);
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            T stored{};
            std::memcpy(&stored, &bytes[row * stride + column * sizeof(T)], sizeof(T));
            float& value = values[row * width + column] = static_cast<float>(stored);
            if constexpr (std::is_integral_v<T>) value = std::max(value / std::numeric_limits<T>::max(), -1.0F);
        }
    }
    return values;
}

}  // namespace

std::vector<GltfValue> gltf_list(GltfValue owner, std::string_view key) {
    std::vector<GltfValue> items;
    if (simdjson::dom::array array; owner[key].get(array) == simdjson::SUCCESS) {
        items.reserve(array.size());
        for (const GltfValue item : array) items.push_back(item);
    }
    return items;
}

GltfValue gltf_item(const std::vector<GltfValue>& items, GltfValue owner, std::string_view key) {
    const u64 number = gltf_value_or<u64>(owner, key, items.size());
    if (number >= items.size()) refuse_damaged(fmt::format("a \"{}\" is missing or names nothing", key));
    return items[number];
}

GltfDocument::GltfDocument(GltfValue document, ByteView binary_chunk, const ReadNamedFile& read_named)
    : root(document),
      nodes(gltf_list(root, "nodes")),
      accessors(gltf_list(root, "accessors")),
      views(gltf_list(root, "bufferViews")) {
    for (const GltfValue buffer : gltf_list(root, "buffers")) {
        const auto uri = gltf_value_or<std::string_view>(buffer, "uri", "");
        const bool is_inline = uri.starts_with("data:");
        if (is_inline) inline_buffers_.push_back(from_base64(uri.substr(uri.find(',') + 1)));
        buffers_.push_back(is_inline ? inline_buffers_.back() : uri.empty() ? binary_chunk : read_named(uri));
        const u64 declared = gltf_value_or<u64>(buffer, "byteLength", 0);
        if (buffers_.back().size() >= declared) continue;
        refuse_damaged(fmt::format("{} is truncated: it has {} of its {} bytes",
                                   is_inline || uri.empty() ? "its buffer" : uri, buffers_.back().size(), declared));
    }
}

std::vector<float> GltfDocument::floats(GltfValue owner, std::string_view key) const {
    const GltfValue accessor = gltf_item(accessors, owner, key);
    if (accessor["sparse"].error() == simdjson::SUCCESS) refuse_damaged("sparse animation keys are not supported");
    const GltfValue view = gltf_item(views, accessor, "bufferView");
    const u64 buffer = view["buffer"];
    const ByteView bytes = bytes_within(buffer < buffers_.size() ? buffers_[buffer] : ByteView(),
                                        gltf_value_or<u64>(view, "byteOffset", 0), view["byteLength"]);
    const std::string_view type = accessor["type"];
    const u64 width = type == "VEC4" ? 4 : type == "VEC3" ? 3 : 1;
    const auto unpack = [&](auto read) {
        return read(bytes, gltf_value_or<u64>(accessor, "byteOffset", 0), accessor["count"], width,
                    gltf_value_or<u64>(view, "byteStride", 0));
    };
    switch (static_cast<GltfComponent>(u64{accessor["componentType"]})) {
        case GltfComponent::Byte: return unpack(unpacked_floats<i8>);
        case GltfComponent::UnsignedByte: return unpack(unpacked_floats<u8>);
        case GltfComponent::Short: return unpack(unpacked_floats<i16>);
        case GltfComponent::UnsignedShort: return unpack(unpacked_floats<u16>);
        case GltfComponent::Float: return unpack(unpacked_floats<float>);
        default: refuse_damaged("animation keys are of an unknown type");
    }
}

}  // namespace pica200
