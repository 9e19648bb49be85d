#include "pica200/pica/record/vertex_layout.h"

#include <algorithm>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr u32 kPaddingUnit = 4;
constexpr u32 kLongestPadding = 16;

void require_layout(bool condition, const char* rule) {
    if (!condition) throw Error({.cause = std::string("the chip cannot read this vertex layout: ") + rule});
}

void add_component(AttributeArray& array, u32 code) {
    require_layout(array.component_count < array.components.size(), "a buffer has at most 12 attributes and gaps");
    array.components[array.component_count++] = static_cast<u8>(code);
}

/// The chip has no offsets: it finds each attribute by adding up what comes before, so gaps must be listed too.
void pad_array(AttributeArray& array, u32 position, u32 end, u32 alignment) {
    if (round_up(position, alignment) == end) return;
    position = round_up(position, kPaddingUnit);
    require_layout(position < end && end % kPaddingUnit == 0, "attributes overlap, are misaligned or leave an odd gap");
    for (; position < end; position += kLongestPadding)
        add_component(array, kArrayAttributes - 1 + std::min(end - position, kLongestPadding) / kPaddingUnit);
}

}  // namespace

VertexLayout lay_out_vertices(std::span<const VertexBuffer> buffers, std::span<const FixedAttribute> fixed) {
    VertexLayout layout;
    // As in citro3d, every attribute without an array is marked as fixed.
    layout.arrays.attributes.fill({.fixed = true});
    u32 count = 0;
    const auto add_attribute = [&](u32 input, AttributeFormat format) {
        require_layout(count < kArrayAttributes && input < layout.input_registers.size(),
                       "there are at most 12 attributes, for v0 to v15");
        layout.input_registers[count] = static_cast<u8>(input);
        layout.arrays.attributes[count] = format;
        return count++;
    };

    require_layout(buffers.size() <= layout.arrays.arrays.size(), "there are at most 12 buffers");
    for (std::size_t number = 0; number < buffers.size(); ++number) {
        const VertexBuffer& buffer = buffers[number];
        AttributeArray& array = layout.arrays.arrays[number];
        array.stride = static_cast<u8>(buffer.stride);
        require_layout(array.stride == buffer.stride, "a vertex is at most 255 bytes");
        u32 position = 0;
        u32 alignment = 1;
        for (const VertexAttribute& attribute : buffer.attributes) {
            const u32 element = element_bytes(attribute.type);
            require_layout(attribute.elements >= 1 && attribute.elements <= 4, "an attribute has one to four elements");
            pad_array(array, position, attribute.offset, element);
            add_component(array, add_attribute(attribute.input, {attribute.type, static_cast<u8>(attribute.elements)}));
            position = attribute.offset + element * attribute.elements;
            alignment = std::max(alignment, element);
        }
        if (position != buffer.stride) pad_array(array, position, buffer.stride, alignment);
    }
    for (const FixedAttribute& attribute : fixed) add_attribute(attribute.input, {.fixed = true});
    require_layout(count > 0, "there must be an attribute");
    layout.arrays.attribute_count = static_cast<u8>(count);
    return layout;
}

}  // namespace pica200
