// Finding, reading and writing the pixels under a vector of fragments.
#pragma once

#include "pica200/base/tiling.h"
#include "pica200/raster/block_order.h"
#include "pica200/raster/kernels/interpolate_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// `tiled_index` of each fragment.
template <int SideLog2>
HWY_INLINE Ints pixel_indices(Ints columns, Ints rows, u32 width) {
    constexpr i32 kInTile = (1 << SideLog2) - 1;
    Ints spread = (columns & ints(kInTile)) | hn::ShiftLeft<16>(rows & ints(kInTile));
    if constexpr (SideLog2 > 4) spread = (spread | hn::ShiftLeft<4>(spread)) & ints(0x0F0F0F0F);
    spread = (spread | hn::ShiftLeft<2>(spread)) & ints(0x33333333);
    spread = (spread | hn::ShiftLeft<1>(spread)) & ints(0x55555555);
    const Ints tile = hn::ShiftRight<SideLog2>(rows) * words(width >> SideLog2) + hn::ShiftRight<SideLog2>(columns);
    return hn::ShiftLeft<2 * SideLog2>(tile) | (spread & ints(0xFFFF)) | hn::ShiftRight<15>(spread);
}

HWY_INLINE bool has_equal_lanes(Ints values) {
    IntMask equal = FirstN(kInts, 0);
#pragma GCC unroll 8
    for (i32 turn = 1; turn <= static_cast<i32>(kLanes / 2); ++turn)
        equal = Or(equal, values == permute(values, Iota(kInts, turn) & words(kLanes - 1)));
    return !AllFalse(kInts, equal);
}

/// Locates the 16 fragments from `i` on if they are one block of a buffer of 8x8 tiles, in the order of memory.
HWY_INLINE bool locate_block(const Framebuffer& target, const i32* fragments, u32 i, PixelPlaces& places) {
    const BlockOrder& order = kBlockOrders[target.top_row_first ? 1 : 0];
    const i32 corner = fragments[i] & ~fragment_at(3, 3);
    Ints differences = ints(0);
    for (u32 first = 0; first < kBlockPixels; first += kLanes)
        differences |= load(fragments + i + first) ^ load(&order.fragments[first]) ^ ints(corner);
    if (!AllTrue(kInts, differences == ints(0))) return false;

    const u32 x = bit_field(corner, 0, kFragmentRowShift);
    const u32 y = bit_field(corner, kFragmentRowShift, kFragmentSlotShift - kFragmentRowShift);
    const u32 index = tiled_index(x & ~3U, (target.top_row_first ? target.height - 4 - y : y) & ~3U, target.width);
    for (u32 first = 0; first < kBlockPixels; first += kLanes) {
        store(Iota(kInts, 0) + words(index + first), &places.indices[i + first]);
        places.layouts[(i + first) / kLanes] = PixelLayout::Consecutive;
        places.alive[(i + first) / kLanes] = kAllLanes;
    }
    return true;
}

inline void locate_pixels(const Framebuffer target, const Fragments fragments, PixelPlaces& places) {
    // Among smaller triangles, whole blocks come too irregularly for the branch to pay.
    const bool expects_blocks = fragments.of_large_triangles && target.height % 4 == 0 && !target.blocks_of_32;
    for (u32 i = 0; i < fragments.count; i += kLanes) {
        while (expects_blocks && i + kBlockPixels <= fragments.count &&
               locate_block(target, fragments.words, i, places))
            i += kBlockPixels;
        if (i == fragments.count) return;
        const Ints at = load(fragments.words + i);
        const Ints rows = target.top_row_first ? words(target.height - 1) - rows_of(at) : rows_of(at);
        const Ints indices = target.blocks_of_32 ? pixel_indices<5>(columns_of(at), rows, target.width)
                                                 : pixel_indices<3>(columns_of(at), rows, target.width);
        const u32 alive = lanes_below(fragments.count, i);
        const bool repeats =
            !fragments.one_triangle &&
            has_equal_lanes(IfThenElse(mask_of(alive), indices, Iota(kInts, -static_cast<i32>(kLanes))));
        store(indices, &places.indices[i]);
        places.layouts[i / kLanes] = repeats ? PixelLayout::Repeating : PixelLayout::Distinct;
        places.alive[i / kLanes] = alive;
    }
}

/// The pixels under one vector of fragments.
class PixelVector {
public:
    HWY_INLINE PixelVector(const i32* indices, PixelLayout layout) : indices_(indices), layout_(layout) {}

    /// The first of `lanes` on each pixel. A pixel that is hit again must see what the earlier fragment left.
    [[nodiscard]] HWY_INLINE u32 next_round(u32 lanes) const {
        if (HWY_LIKELY(layout_ != PixelLayout::Repeating)) return lanes;
        u32 round = 0;
        for (; lanes != 0; lanes &= ~bits_of(load(indices_) == ints(indices_[lowest_bit(lanes)])))
            round |= 1U << lowest_bit(lanes);
        return round;
    }

    [[nodiscard]] HWY_INLINE Ints read(const PixelBuffer buffer) const {
        if (HWY_LIKELY(buffer.bytes_per_pixel == 4)) {
            const auto* pixels = reinterpret_cast<const i32*>(buffer.pixels);
            return layout_ == PixelLayout::Consecutive ? load(pixels + indices_[0]) : load_each(pixels, indices_);
        }
        if (buffer.bytes_per_pixel == 3) return read_each<3>(buffer.pixels);
        if (buffer.bytes_per_pixel == 0) return ints(0);
        return layout_ == PixelLayout::Consecutive
                   ? load_channel(reinterpret_cast<const u16*>(buffer.pixels) + indices_[0])
                   : read_each<2>(buffer.pixels);
    }

    /// `lanes` are one round, and not none.
    HWY_INLINE void write(const PixelBuffer buffer, Ints values, u32 lanes) const {
        if (layout_ == PixelLayout::Consecutive && buffer.bytes_per_pixel != 3) {
            if (lanes != kAllLanes) values = IfThenElse(mask_of(lanes), values, read(buffer));
            if (buffer.bytes_per_pixel == 4) return store(values, reinterpret_cast<i32*>(buffer.pixels) + indices_[0]);
            return store_channel(values, reinterpret_cast<u16*>(buffer.pixels) + indices_[0]);
        }
        if (lanes == kAllLanes && buffer.bytes_per_pixel == 4)
            return write_each<4>(buffer.pixels, indices_, opaque(spill(values).data()));
        // The other lanes repeat a write of these, which is cheaper than a branch for each.
        const Ints writers = IfThenElse(mask_of(lanes), Iota(kInts, 0), words(lowest_bit(lanes)));
        const Spilled<i32> indices = spill(permute(load(indices_), writers));
        const Spilled<i32> pixels = spill(permute(values, writers));
        if (HWY_LIKELY(buffer.bytes_per_pixel == 4))
            return write_each<4>(buffer.pixels, opaque(indices.data()), opaque(pixels.data()));
        (buffer.bytes_per_pixel == 3 ? write_each<3> : write_each<2>)(buffer.pixels, indices.data(), pixels.data());
    }

private:
    template <std::size_t Bytes>
    HWY_INLINE Ints read_each(const u8* pixels) const {
        Spilled<i32> values;
        copy_from<Bytes>(pixels, indices_, values.data());
        return load(values.data());
    }

    template <std::size_t Bytes>
    static HWY_NOINLINE void copy_from(const u8* pixels, const i32* indices, i32* values) {
        for (u32 lane = 0; lane < kLanes; ++lane) {
            const u8* pixel = pixels + Bytes * static_cast<u32>(indices[lane]);
            values[lane] = (pixel[0] | pixel[1] << 8) | (Bytes == 3 ? pixel[2] << 16 : 0);
        }
    }

    template <std::size_t Bytes>
    static inline void write_each(u8* pixels, const i32* indices, const i32* values) {
#pragma GCC unroll 16
        for (u32 lane = 0; lane < kLanes; ++lane)
            std::memcpy(pixels + Bytes * static_cast<u32>(indices[lane]), values + lane, Bytes);
    }

    const i32* indices_;
    PixelLayout layout_;
};

/// Calls `merge(i, pixels, lanes)` for the living fragments, in rounds that touch no pixel twice.
template <class Merge>
HWY_INLINE void for_each_round(const PixelPlaces& places, u32 count, const Merge& merge) {
    for (u32 i = 0; i < count; i += kLanes) {
        const PixelLayout layout = places.layouts[i / kLanes];
        if (layout == PixelLayout::Consecutive && places.alive[i / kLanes] == kAllLanes) {
            merge(i, PixelVector(&places.indices[i], PixelLayout::Consecutive),
                  kAllLanes);  // compiles without the other cases
            continue;
        }
        const PixelVector pixels(&places.indices[i], layout);
        for (u32 waiting = places.alive[i / kLanes]; waiting != 0;) {
            const u32 round = pixels.next_round(waiting);
            merge(i, pixels, round);
            waiting &= ~round;
        }
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
