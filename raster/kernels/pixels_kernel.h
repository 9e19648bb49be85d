// Finding, reading and writing the pixels under a vector of fragments.
#pragma once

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

inline void locate_pixels(const Framebuffer target, const Fragments fragments, PixelPlaces& places) {
    for (u32 i = 0; i < fragments.count; i += kLanes) {
        const Ints at = load(fragments.words + i);
        const Ints rows = target.top_row_first ? words(target.height - 1) - rows_of(at) : rows_of(at);
        const Ints indices = target.blocks_of_32 ? pixel_indices<5>(columns_of(at), rows, target.width)
                                                 : pixel_indices<3>(columns_of(at), rows, target.width);
        const u32 alive = lanes_below(fragments.count, i);
        PixelLayout layout = PixelLayout::Distinct;
        // Among smaller triangles it happens too irregularly for the branch to pay.
        if (fragments.of_large_triangles && AllTrue(kInts, indices - Iota(kInts, 0) == permute(indices, ints(0)))) {
            layout = PixelLayout::Consecutive;
        } else if (!fragments.one_triangle &&
                   has_equal_lanes(IfThenElse(mask_of(alive), indices, Iota(kInts, -static_cast<i32>(kLanes))))) {
            layout = PixelLayout::Repeating;
        }
        store(indices, &places.indices[i]);
        places.layouts[i / kLanes] = layout;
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
