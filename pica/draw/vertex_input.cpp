#include "pica200/pica/draw/vertex_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "pica200/pica/registers/geometry_fields.h"
#include "pica200/raster/mesh.h"

namespace pica200 {
namespace {

constexpr Row kUnfedValue{{0, 0, 0, 1}};

struct ArrayLayout {
    std::array<u32, 12> offsets{};  ///< by component
    u32 components = 0;
    u32 size = 0;
    u32 alignment = 1;
    u32 delivered_bytes = 0;  ///< up to the end of the last attribute that the shader gets
};

ArrayLayout lay_out_array(const VertexArrayState& state, const AttributeArray& array) {
    ArrayLayout layout{.components = std::min<u32>(array.component_count, kArrayAttributes)};
    for (u32 component = 0; component < layout.components; ++component) {
        const u32 code = array.components[component];
        const bool is_padding = code >= kArrayAttributes;
        const u32 alignment = is_padding ? 4 : element_bytes(state.attributes[code].type);
        layout.offsets[component] = round_up(layout.size, alignment);
        layout.size = layout.offsets[component] +
                      alignment * (is_padding ? code - kArrayAttributes + 1 : state.attributes[code].elements);
        layout.alignment = std::max(layout.alignment, alignment);
        if (!is_padding && code < state.attribute_count) layout.delivered_bytes = layout.size;
    }
    return layout;
}

}  // namespace

std::vector<u16> split_groups(const IndexList& entries, std::vector<u32>& group_sizes) {
    const auto entry = [&](u32 position) -> u16 {
        return entries.wide ? entries.bytes[std::size_t{2} * position] | entries.bytes[2 * position + 1] << 8
                            : entries.bytes[position];
    };
    std::vector<u16> indices;
    for (u32 position = 0; position < entries.size() && entry(position) < entries.size() - position;
         position += 1 + group_sizes.back()) {
        group_sizes.push_back(entry(position));
        for (u32 member = 1; member <= group_sizes.back(); ++member) indices.push_back(entry(position + member));
    }
    return indices;
}

void VertexSelection::select_range(u32 first, std::span<u32> corners) {
    lowest_ = first;
    count_ = static_cast<u32>(corners.size());
    reach_ = count_ - 1;
    for (u32 vertex = 0; vertex < corners.size(); ++vertex) corners[vertex] = corner_of(vertex);
}

void VertexSelection::select_indexed(const ShaderKernels& kernels, const IndexList& indices, std::span<u32> corners) {
    const auto [low, high] = kernels.rebase_indices(indices, corners.data(), used_.data());
    lowest_ = low;
    reach_ = high - low;
    count_ = reach_ + 1;

    const u8* used = &used_[low];
    if (std::memchr(used, 0, count_) == nullptr) return;

    numbers_.clear();
    corner_by_number_.resize(count_);
    for (u32 number = 0; number <= reach_; ++number) {
        if (used[number] == 0) continue;
        corner_by_number_[number] = corner_of(static_cast<u32>(numbers_.size()));
        numbers_.push_back(static_cast<u16>(number));
    }
    count_ = static_cast<u32>(numbers_.size());
    for (u32& corner : corners) corner = corner_by_number_[vertex_of(corner)];
}

void VertexSelection::numbers_from(u32 first, Lanes<i32>& numbers) const {
    const auto last = static_cast<i32>(count_ - 1);
    for (u32 lane = 0; lane < kShaderLanes; ++lane) numbers[lane] = std::min(static_cast<i32>(first + lane), last);
    if (count_ == reach_ + 1) return;
    for (i32& number : numbers) number = numbers_[number];
}

VertexInputs locate_attributes(const VertexArrayState& state, const FixedAttributes& fixed,
                               const VertexSelection& selection, Machine& machine) {
    VertexInputs inputs{.count = state.attribute_count};
    for (u32 number = 0; number < state.arrays.size(); ++number) {
        const AttributeArray& array = state.arrays[number];
        const ArrayLayout layout = lay_out_array(state, array);
        if (layout.delivered_bytes == 0) continue;
        if (array.stride != layout.size && array.stride != round_up(layout.size, layout.alignment)) {
            machine.report.raise_at_register(
                rules::kVertexStride, fields::kFirstArrayId + 3 * number + 2,
                fmt::format(
                    "the stride is {} but the aligned components take {} bytes; a console hangs or draws nothing",
                    array.stride, layout.size));
        }
        const u64 start = u64{state.base_address} + array.offset + u64{selection.lowest()} * array.stride;
        MemoryView view = machine.memory.read({start, u64{selection.reach()} * array.stride + layout.delivered_bytes},
                                              "a vertex array");
        for (u32 component = 0; component < layout.components; ++component) {
            const u32 code = array.components[component];
            if (code >= std::min(kArrayAttributes, inputs.count)) continue;
            inputs.attributes[code] = {&view.bytes[layout.offsets[component]], array.stride,
                                       state.attributes[code].type, state.attributes[code].elements, false};
        }
        inputs.arrays[number] = std::move(view);
    }
    for (u32 number = 0; number < inputs.count; ++number) {
        if (inputs.attributes[number].data != nullptr) continue;
        const bool is_fixed = number < kArrayAttributes && state.attributes[number].fixed;
        inputs.attributes[number].data = reinterpret_cast<const u8*>(is_fixed ? &fixed[number] : &kUnfedValue);
        if (!is_fixed) inputs.unfed |= 1U << number;
    }
    return inputs;
}

}  // namespace pica200
