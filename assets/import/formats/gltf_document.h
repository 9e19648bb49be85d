// A parsed glTF 2 document and its buffers. A missing or mistyped value throws simdjson_error.
#pragma once

#include <simdjson.h>

#include "pica200/assets/import/formats/gltf.h"

namespace pica200 {

using GltfValue = simdjson::dom::element;

/// The items of an array that may be absent.
std::vector<GltfValue> gltf_list(GltfValue owner, std::string_view key);

template <class T>
T gltf_value_or(GltfValue owner, std::string_view key, T fallback) {
    T value{};
    return owner[key].get(value) == simdjson::SUCCESS ? value : fallback;
}

/// The item that `owner[key]` numbers.
GltfValue gltf_item(const std::vector<GltfValue>& items, GltfValue owner, std::string_view key);

class GltfDocument {
public:
    GltfDocument(GltfValue document, ByteView binary_chunk, const ReadNamedFile& read_named);

    /// The numbers of the accessor that `owner[key]` names, with integers scaled to 1.
    [[nodiscard]] std::vector<float> floats(GltfValue owner, std::string_view key) const;

    GltfValue root;
    std::vector<GltfValue> nodes;
    std::vector<GltfValue> accessors;
    std::vector<GltfValue> views;

private:
    std::vector<ByteView> buffers_;
    std::vector<Bytes> inline_buffers_;
};

std::vector<Clip> read_gltf_clips(const GltfDocument& document);

}  // namespace pica200
