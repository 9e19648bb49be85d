#include "pica200/pica/draw/output_routing.h"

#include <algorithm>
#include <optional>

namespace pica200 {
namespace {

struct RowComponent {
    VertexRow row;
    u32 axis;
};

std::optional<RowComponent> component_of_semantic(u32 code) {
    constexpr std::array kWholeRows{kPositionRow, kQuaternionRow, kColorRow};
    if (code < 0x0C) return RowComponent{kWholeRows[code / 4], code % 4};
    if (code < 0x0E) return RowComponent{kTexture0Row, code - 0x0C};
    if (code < 0x10) return RowComponent{kTexture12Row, code - 0x0E};
    if (code == 0x10) return RowComponent{kTexture0Row, 2};
    if (code >= 0x12 && code < 0x15) return RowComponent{kViewRow, code - 0x12};
    if (code == 0x16 || code == 0x17) return RowComponent{kTexture12Row, code - 0x14};
    return std::nullopt;
}

}  // namespace

OutputSlots::OutputSlots(u32 output_mask) {
    for (u8 number = 0; number < 16; ++number) {
        if (bit_field(output_mask, number, 1) == 0) continue;
        registers[count++] = number;
        planes |= u64{0b1111} << (4 * number);
    }
}

OutputRouting::OutputRouting(const OutputMap& map, const OutputSlots& slots) {
    constexpr u32 kColorInterpolator = 1 << 1;
    for (auto& row : planes) row.fill(kUnmapped);
    for (u32 slot = 0; slot < std::min<u32>(map.slot_count, slots.count); ++slot) {
        for (u32 axis = 0; axis < 4; ++axis) {
            const std::optional<RowComponent> component = component_of_semantic(map.semantics[slot][axis]);
            if (!component) continue;
            const u32 plane = 4 * slots.registers[slot] + axis;
            semantics |= 1U << map.semantics[slot][axis];
            mapped_planes |= u64{1} << plane;
            if (component->row == kColorRow && (map.interpolators & kColorInterpolator) == 0) continue;
            planes[component->row][component->axis] = static_cast<u8>(plane);
            mapped_rows |= 1U << component->row;
        }
    }
}

u64 OutputRouting::planes_of_rows(u32 rows) const {
    u64 feeding = 0;
    for (u32 row = 0; row < kShadedRows; ++row) {
        for (const u8 plane : planes[row]) {
            if (bit_field(rows, row, 1) != 0 && plane != kUnmapped) feeding |= u64{1} << plane;
        }
    }
    return feeding;
}

}  // namespace pica200
