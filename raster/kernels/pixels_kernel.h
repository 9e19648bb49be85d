// Finding, reading and writing the pixels under a vector of fragments.
#pragma once

#include "pica200/base/simd/rows.h"
#include "pica200/base/tiling.h"
#include "pica200/raster/block_order.h"
#include "pica200/raster/kernels/fragments_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

HWY_INLINE Ints memory_rows_of(Ints fragments, const Framebuffer& target) {
    return target.top_row_first ? words(target.height - 1) - rows_of(fragments) : rows_of(fragments);
}

/// `spread_bits` of the low three bits.
HWY_INLINE Ints spread_three_bits(Ints values) {
    alignas(16) static constexpr std::array<u8, 16> kSpread{0, 1, 4, 5, 16, 17, 20, 21};
    return as_ints(TableLookupBytes(LoadDup128(kBytes, kSpread.data()), BitCast(kBytes, values & ints(7))));
}

/// `tiled_index` of each fragment.
template <int SideLog2>
HWY_INLINE Ints pixel_indices(Ints columns, Ints rows, u32 width) {
    const auto spread = [](Ints place) PICA200_INLINE {
        if constexpr (SideLog2 == 3) return spread_three_bits(place);
        return spread_three_bits(place) | hn::ShiftLeft<6>(spread_three_bits(field<3, 2>(place)));
    };
    const Ints tile = hn::ShiftRight<SideLog2>(rows) * words(width >> SideLog2) + hn::ShiftRight<SideLog2>(columns);
    return hn::ShiftLeft<2 * SideLog2>(tile) + spread(columns) + (spread(rows) + spread(rows));
}

HWY_INLINE bool has_equal_lanes(Ints values) {
    // Each block of four lanes against itself, then against every turn of the other blocks.
    IntMask equal = Or(values == Shuffle0321(values), values == Shuffle1032(values));
#pragma GCC unroll 2
    for (u32 distance = 4; distance <= kLanes / 2; distance += 4) {
        const Ints others = permute(values, count_from(distance) & words(kLanes - 1));
        equal = Or(Or(equal, Or(values == others, values == Shuffle0321(others))),
                   Or(values == Shuffle1032(others), values == Shuffle2103(others)));
    }
    return !AllFalse(kInts, equal);
}

HWY_INLINE Ints pixel_indices(const Framebuffer& target, Ints fragments) {
    const Ints rows = memory_rows_of(fragments, target);
    return target.blocks_of_32 ? pixel_indices<5>(columns_of(fragments), rows, target.width)
                               : pixel_indices<3>(columns_of(fragments), rows, target.width);
}

inline void locate_pixels(const Framebuffer& given, const Fragments fragments, Workspace& work) {
    const Framebuffer target = given;
    PixelPlaces& places = work.places;
    // Rows are counted from the other end in memory, so with any other height a block of the window is not one there.
    const u32 blocks = target.height % 4 == 0 ? fragments.whole_blocks : 0;
    for (u32 block = 0; block < blocks; block += kLanes) {
        const Ints corners = load(&work.batch.block_corners[block]);
        store(pixel_indices(target, corners) & words(-kBlockPixels), &places.block_indices[block]);
    }
    places.in_whole_blocks = blocks * kBlockPixels;
    for (std::size_t i = places.in_whole_blocks; i < fragments.count; i += kLanes)
        store(pixel_indices(target, load(fragments.words + i)), &places.indices[i]);
    for (std::size_t i = places.in_whole_blocks; i < fragments.count; i += kLanes)
        places.repeat[i / kLanes] = !fragments.one_triangle() && has_equal_lanes(load(&places.indices[i]));
}

enum class PixelLayout : u8 { Consecutive, Distinct, Repeating };

/// The pixels under one vector of fragments.
class PixelVector {
public:
    HWY_INLINE explicit PixelVector(std::size_t first) : first_(first), layout_(PixelLayout::Consecutive) {}
    HWY_INLINE PixelVector(const i32* indices, bool repeat)
        : indices_(indices), layout_(repeat ? PixelLayout::Repeating : PixelLayout::Distinct) {}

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
            return layout_ == PixelLayout::Consecutive ? load(pixels + first_) : load_each(pixels, indices_);
        }
        if (buffer.bytes_per_pixel == 3) return read_each<3>(buffer.pixels);
        if (buffer.bytes_per_pixel == 0) return ints(0);
        return layout_ == PixelLayout::Consecutive ? load_channel(reinterpret_cast<const u16*>(buffer.pixels) + first_)
                                                   : read_each<2>(buffer.pixels);
    }

    /// `lanes` are one round, and not none.
    HWY_INLINE void write(const PixelBuffer buffer, Ints values, u32 lanes) const {
        if (layout_ == PixelLayout::Consecutive && buffer.bytes_per_pixel != 3) {
            if (lanes != kAllLanes) values = IfThenElse(mask_of(lanes), values, read(buffer));
            if (buffer.bytes_per_pixel == 4) return store(values, reinterpret_cast<i32*>(buffer.pixels) + first_);
            return store_channel(values, reinterpret_cast<u16*>(buffer.pixels) + first_);
        }
        if (lanes == kAllLanes && buffer.bytes_per_pixel == 4)
            return write_each<4>(buffer.pixels, indices_, opaque(spill(values).data()));
        // The other lanes repeat a write of these, which is cheaper than a branch for each.
        const Ints writers = IfThenElse(mask_of(lanes), Iota(kInts, 0), words(lowest_bit(lanes)));
        const Spilled<i32> places = spill(permute(indices(), writers));
        const Spilled<i32> pixels = spill(permute(values, writers));
        if (HWY_LIKELY(buffer.bytes_per_pixel == 4))
            return write_each<4>(buffer.pixels, opaque(places.data()), opaque(pixels.data()));
        (buffer.bytes_per_pixel == 3 ? write_each<3> : write_each<2>)(buffer.pixels, places.data(), pixels.data());
    }

private:
    [[nodiscard]] HWY_INLINE Ints indices() const {
        return layout_ == PixelLayout::Consecutive ? count_from(first_) : load(indices_);
    }

    template <std::size_t Bytes>
    HWY_INLINE Ints read_each(const u8* pixels) const {
        Spilled<i32> values;
        copy_from<Bytes>(pixels, layout_ == PixelLayout::Consecutive ? spill(indices()).data() : indices_,
                         values.data());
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

    std::size_t first_ = 0;         ///< of consecutive pixels
    const i32* indices_ = nullptr;  ///< of any others
    PixelLayout layout_;
};

/// Calls `merge(i, pixels, lanes)` for the living fragments, in rounds that touch no pixel twice. Full vectors have
/// loops of their own, so that those are compiled without the other cases.
template <class Merge>
HWY_INLINE void for_each_round(const PixelPlaces& places, std::size_t count, const Merge& merge) {
    const std::size_t in_blocks = places.in_whole_blocks;
    const auto alive = [&](std::size_t i) PICA200_INLINE { return places.alive[i / kLanes]; };
    const auto in_block = [&](std::size_t i) PICA200_INLINE {
        return PixelVector(static_cast<u32>(places.block_indices[i / kBlockPixels]) + i % kBlockPixels);
    };
    std::size_t i = 0;
    while (i < in_blocks) {
        for (; i < in_blocks && alive(i) == kAllLanes; i += kLanes) merge(i, in_block(i), kAllLanes);
        for (; i < in_blocks && alive(i) != kAllLanes; i += kLanes) {
            if (alive(i) != 0) merge(i, in_block(i), alive(i));
        }
    }
    for (; i < count; i += kLanes) {
        for (; i < count && alive(i) == kAllLanes && !places.repeat[i / kLanes]; i += kLanes)
            merge(i, PixelVector(&places.indices[i], false), kAllLanes);
        if (i >= count) return;
        const PixelVector pixels(&places.indices[i], places.repeat[i / kLanes]);
        for (u32 waiting = alive(i); waiting != 0;) {
            const u32 round = pixels.next_round(waiting);
            merge(i, pixels, round);
            waiting &= ~round;
        }
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
