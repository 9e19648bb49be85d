#pragma once

#include "pica200/assets/import/gltf/document.h"

namespace pica200 {

/// An accessor's elements in turn. Floats hold every index too, because a mesh has far fewer than 2^24 vertices.
struct GltfNumbers {
    std::size_t width = 1;
    std::vector<float> values;

    [[nodiscard]] std::size_t size() const { return values.size() / width; }
    [[nodiscard]] std::span<const float> row(std::size_t i) const {
        return std::span(values).subspan(i * width, width);
    }

    /// Components that the accessor lacks are 1, as a colour's alpha is.
    template <int N>
    [[nodiscard]] glm::vec<N, float> vector(std::size_t i) const {
        glm::vec<N, float> result(1);
        for (int k = 0; k < N && k < static_cast<int>(width); ++k) result[k] = values[i * width + k];
        return result;
    }
};

/// How many numbers an element may have.
struct GltfWidths {
    std::size_t least;
    std::size_t most = least;
};

/// The accessor that `number` names. `decoded` is its stored numbers if Draco holds them instead of a buffer view.
GltfNumbers read_accessor(const GltfDocument& document, const GltfValue& number, GltfWidths widths,
                          std::optional<GltfNumbers> decoded = std::nullopt);

}  // namespace pica200
