// Reads an index list.
#pragma once

#include <algorithm>

#include "pica200/base/simd/vectors.h"
#include "pica200/pica/shader/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

template <class Index>
HWY_INLINE Index index_at(const u8* indices, std::size_t position) {
    Index index = 0;
    std::memcpy(&index, indices + position * sizeof index, sizeof index);
    return index;
}

/// Sets `used[index]` for each. One load for several indices leaves the processor's memory unit to the stores.
template <class Index>
HWY_INLINE void mark_used(const u8* __restrict indices, std::size_t count, u8* __restrict used) {
    constexpr std::size_t kInWord = sizeof(u64) / sizeof(Index);
    for (std::size_t i = 0; i < count / kInWord; ++i) {
        const u64 word = index_at<u64>(indices, i);
#pragma GCC unroll 8
        for (std::size_t k = 0; k < kInWord; ++k)
            used[std::size_t{static_cast<Index>(word >> (8 * sizeof(Index) * k))}] = 1;
    }
    for (std::size_t i = count - count % kInWord; i < count; ++i) used[index_at<Index>(indices, i)] = 1;
}

/// Plain loops, which the compiler vectorises for each instruction set.
template <class Index>
IndexBounds rebase(const u8* __restrict indices, std::size_t count, u32* __restrict offsets, u8* used) {
    Index low = count == 0 ? 0 : index_at<Index>(indices, 0);
    Index high = low;
    for (std::size_t i = 0; i < count; ++i) {
        low = std::min(low, index_at<Index>(indices, i));
        high = std::max(high, index_at<Index>(indices, i));
    }
    std::fill(used + low, used + high + 1, 0);
    mark_used<Index>(indices, count, used);
    for (std::size_t i = 0; i < count; ++i) offsets[i] = (u32{index_at<Index>(indices, i)} - low) * u32{sizeof(Row)};
    return {low, high};
}

inline IndexBounds rebase_indices(const IndexList& indices, u32* offsets, u8* used) {
    return (indices.wide ? rebase<u16> : rebase<u8>)(indices.bytes.data(), indices.size(), offsets, used);
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
