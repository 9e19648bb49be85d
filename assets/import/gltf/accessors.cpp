#include "pica200/assets/import/gltf/accessors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace pica200 {
namespace {

/// Calls `use` with a zero of the C++ type that a "componentType" stands for.
template <class Use>
void with_component_type(const GltfValue& type, Use use) {
    switch (static_cast<GltfComponent>(type.whole())) {
        case GltfComponent::Byte: return use(i8{});
        case GltfComponent::UnsignedByte: return use(u8{});
        case GltfComponent::Short: return use(i16{});
        case GltfComponent::UnsignedShort: return use(u16{});
        case GltfComponent::UnsignedInt: return use(u32{});
        case GltfComponent::Float: return use(float{});
    }
    type.fail(fmt::format("cannot be {}", type.whole()));
}

/// 0 for the smaller matrices, which nothing that is drawn can be made of.
std::size_t width_of_type(std::string_view type) {
    return type == "SCALAR" ? 1
           : type == "VEC2" ? 2
           : type == "VEC3" ? 3
           : type == "VEC4" ? 4
           : type == "MAT4" ? 16
                            : 0;
}

/// `place` has the "bufferView" and the "byteOffset".
template <class Number>
std::vector<Number> stored_numbers(const GltfDocument& document, const GltfValue& place, const GltfValue& type,
                                   std::size_t count, std::size_t width) {
    const GltfValue view_number = place["bufferView"];
    const ByteView view = document.view(view_number);
    const std::size_t offset = place["byteOffset"].whole(0);
    std::size_t stride = gltf_item(document.views, view_number)["byteStride"].whole(0);
    std::vector<Number> values;
    with_component_type(type, [&]<class Stored>(Stored stored) {
        const std::size_t element = width * sizeof(Stored);
        if (stride == 0) stride = element;
        if (stride < element) place.fail("has elements that are longer than the stride of its buffer view");
        if (count > 0 && (offset + element > view.size() || count - 1 > (view.size() - offset - element) / stride))
            place.fail("reaches past the end of its buffer view");
        if (std::is_integral_v<Number> && !std::is_unsigned_v<Stored>) type.fail("must be an unsigned integer");
        values.resize(count * width);
        for (std::size_t row = 0; row < count; ++row) {
            for (std::size_t column = 0; column < width; ++column) {
                std::memcpy(&stored, &view[offset + row * stride + column * sizeof stored], sizeof stored);
                values[row * width + column] = static_cast<Number>(stored);  // NOLINT(bugprone-signed-char-misuse)
            }
        }
    });
    return values;
}

void apply_sparse(const GltfDocument& document, const GltfValue& accessor, GltfNumbers& numbers) {
    const GltfValue sparse = accessor["sparse"];
    const std::size_t count = sparse["count"].whole();
    if (count > numbers.size()) sparse.fail("has more elements than its accessor");
    const auto rows = stored_numbers<u32>(document, sparse["indices"], sparse["indices"]["componentType"], count, 1);
    const auto values =
        stored_numbers<float>(document, sparse["values"], accessor["componentType"], count, numbers.width);
    for (std::size_t i = 0; i < count; ++i) {
        if (rows[i] >= numbers.size()) sparse.fail("names an element that does not exist");
        std::copy_n(&values[i * numbers.width], numbers.width, &numbers.values[rows[i] * numbers.width]);
    }
}

}  // namespace

GltfNumbers read_accessor(const GltfDocument& document, const GltfValue& number, GltfWidths widths,
                          std::optional<GltfNumbers> decoded) {
    const GltfValue& accessor = gltf_item(document.accessors, number);
    const GltfValue type = accessor["componentType"];
    const std::string_view shape = accessor["type"].text();
    GltfNumbers numbers{.width = width_of_type(shape)};
    if (numbers.width < widths.least || numbers.width > widths.most)
        number.fail(fmt::format("names an accessor of the wrong type, \"{}\"", shape));
    if (decoded) {
        if (decoded->width != numbers.width) accessor.fail("has another type than its Draco attribute");
        numbers = std::move(*decoded);
    } else {
        const std::size_t count = accessor["count"].whole();
        document.reserve(count, numbers.width * sizeof(float));
        numbers.values = accessor["bufferView"] ? stored_numbers<float>(document, accessor, type, count, numbers.width)
                                                : std::vector<float>(count * numbers.width);
    }
    if (accessor["sparse"]) apply_sparse(document, accessor, numbers);
    if (!accessor["normalized"].flag()) return numbers;
    with_component_type(type, [&]<class Stored>(Stored /*zero*/) {
        if (!std::is_integral_v<Stored>) return;
        constexpr auto kOne = static_cast<float>(std::numeric_limits<Stored>::max());
        for (float& value : numbers.values) value = std::max(value / kOne, -1.0F);
    });
    return numbers;
}

}  // namespace pica200
