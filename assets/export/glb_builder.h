// A glTF document and its one buffer, as they are being written.
#pragma once

#include <map>

#include "pica200/assets/glb.h"
#include "pica200/assets/model.h"
#include "pica200/base/json.h"

namespace pica200 {

class GlbBuilder {
public:
    explicit GlbBuilder(std::span<const ImageFile> image_files) : image_files_(image_files) {}

    /// Adds to a top-level list, and gives the item's number.
    std::size_t append(std::string_view list, Json item);
    Json& item(std::string_view list, std::size_t number) { return document[list].edit_items()[number]; }

    /// Each gives the number of a new accessor. `type` is glTF's, such as "VEC3".
    template <class Values>
    std::size_t floats(std::string_view type, const Values& values) {
        return accessor(type, GltfComponent::Float, raw_bytes(values));
    }
    std::size_t accessor(std::string_view type, GltfComponent component, ByteView bytes);

    void add_material(const Material& material);

    Bytes finish();

    Json document;

private:
    std::size_t add_view(ByteView bytes);
    Json texture_of(const Map& map);

    std::span<const ImageFile> image_files_;
    Bytes buffer_;
    std::map<SharedImage, std::size_t> images_;
};

template <class Vector>
Json json_numbers(const Vector& vector) {
    Json list;
    for (int i = 0; i < vector.length(); ++i) list.push_back(vector[i]);
    return list;
}

/// glTF's colours are linear.
glm::vec4 linear_color(Rgba8 color);

}  // namespace pica200
