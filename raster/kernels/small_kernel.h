// The coverage of small triangles, found for a vector of triangles at a time, one pixel after another.
#pragma once

#include "pica200/base/tiling.h"
#include "pica200/raster/kernels/triangles_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// The lanes whose boxes have sides of at most `side`, a power of two, and whose edge values fit 32 bits.
HWY_INLINE u32 lanes_within(const PixelSpans& columns, const PixelSpans& rows, i32 side) {
    constexpr i32 kExactExtent = 1 << 14;
    return bits_of(
        And((columns.length | rows.length) < ints(side), (columns.extent | rows.extent) < ints(kExactExtent)));
}

/// The edge functions from the first pixel of each box. The rules are those of Edge, without its diagonal ties.
class SmallEdges {
public:
    HWY_INLINE SmallEdges(const SnappedTriangles& triangles, const PixelSpans& columns, const PixelSpans& rows)
        : last_column_(columns.length), last_row_(rows.length) {
        const IntMask clockwise = for_ints(triangles.area < floats(0));
        const bool any_clockwise = !AllFalse(kInts, clockwise);
        const bool may_be_long = !AllTrue(kInts, columns.extent < ints(4 * 256));
        const Ints x = hn::ShiftLeft<8>(columns.first) + ints(128);
        const Ints y = hn::ShiftLeft<8>(rows.first) + ints(128);
#pragma GCC unroll 3
        for (u32 k = 0; k < 3; ++k) {
            const auto run = [&](const std::array<Ints, 3>& at) PICA200_INLINE {
                const Ints forwards = at[(k + 1) % 3] - at[k];
                return any_clockwise ? IfThenElse(clockwise, Neg(forwards), forwards) : forwards;
            };
            const Ints dx = run(triangles.x);
            const Ints dy = run(triangles.y);
            // An edge owns its points if dy < 0, or dy = 0 and dx > 0.
            const Ints bias = VecFromMask(kInts, hn::ShiftLeft<16>(dy) + ints(1) > dx);
            values_[k] = dx * (y - triangles.y[k]) - dy * (x - triangles.x[k]) + bias;
            along_x_[k] = hn::ShiftLeft<8>(Neg(dy));
            along_y_[k] = hn::ShiftLeft<8>(dx);
            if (may_be_long) may_have_ties_ |= bits_of(((dx ^ dy) | (dx & ints(4 * 256 - 1))) == ints(0));
        }
    }

    [[nodiscard]] HWY_INLINE u32 may_have_ties() const { return may_have_ties_; }

    /// The 16 bits of a block, in memory order. Only `lanes` are right.
    template <i32 Column, i32 Row>
    [[nodiscard]] HWY_INLINE Ints block(u32 lanes, bool may_be_cut = true) const {
        Ints covered = two_rows<Column, Row>();
        if ((bits_of(last_row_ > ints(Row + 1)) & lanes) != 0) covered |= hn::ShiftLeft<8>(two_rows<Column, Row + 2>());
        if (!may_be_cut) return covered;
        // Edges alone would cover pixels that the box's limits have cut off.
        constexpr std::array<i32, 4> kColumnPixels{0x0505, 0x0A0A, 0x5050, 0xA0A0};
        constexpr std::array<i32, 4> kRowPixels{0x0033, 0x00CC, 0x3300, 0xCC00};
#pragma GCC unroll 4
        for (i32 step = 0; step < 4; ++step) {
            if (Column + step > 0)
                covered =
                    AndNot(IfThenElseZero(last_column_ < ints(Column + step), ints(kColumnPixels[step])), covered);
            if (Row + step > 0)
                covered = AndNot(IfThenElseZero(last_row_ < ints(Row + step), ints(kRowPixels[step])), covered);
        }
        return covered;
    }

private:
    template <i32 Column, i32 Row>
    [[nodiscard]] HWY_INLINE Ints two_rows() const {
        Ints outside = ints(0);
        std::array<Ints, 3> at = values_;
#pragma GCC unroll 3
        for (u32 k = 0; k < 3; ++k) {
            if constexpr (Column > 0) at[k] += hn::ShiftLeft<2>(along_x_[k]);
            if constexpr (Row > 0) at[k] += along_y_[k] * ints(Row);
        }
#pragma GCC unroll 4
        for (u32 x = 0; x < 4; ++x) {
            if (x == 3 && AllTrue(kInts, last_column_ < ints(Column + 3))) return outside ^ ints(0x5F);
            const Ints above = (at[0] + along_y_[0]) | (at[1] + along_y_[1]) | (at[2] + along_y_[2]);
            const Ints pair =
                shift_right_unsigned<31>(at[0] | at[1] | at[2]) | hn::ShiftLeft<2>(shift_right_unsigned<31>(above));
            outside |= ShiftLeftSame(pair, static_cast<int>(spread_bits(x)));
#pragma GCC unroll 3
            for (u32 k = 0; k < 3; ++k) at[k] += along_x_[k];
        }
        return outside ^ ints(0xFF);
    }

    std::array<Ints, 3> values_;
    std::array<Ints, 3> along_x_;
    std::array<Ints, 3> along_y_;
    Ints last_column_;
    Ints last_row_;
    u32 may_have_ties_ = 0;
};

HWY_INLINE Ints first_fragments(const PixelSpans& columns, const PixelSpans& rows) {
    return columns.first | hn::ShiftLeft<kFragmentRowShift>(rows.first);
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
