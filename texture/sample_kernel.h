// Sampling an image unit: nearest, bilinear and trilinear filtering, and the comparison of shadow maps.
#pragma once

#include "pica200/base/simd/rows.h"
#include "pica200/texture/coordinates_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

struct BilinearWeights {
    Shorts right;
    Shorts left;
    Shorts upper_times_256;

    HWY_INLINE BilinearWeights(Shorts column, Shorts row)
        : right(column), left(shorts(kTexelSteps) - column), upper_times_256(hn::ShiftLeft<8>(row)) {}
};

/// The weighted sum of four texels, rounded once, in 16-bit lanes.
HWY_INLINE Shorts bilinear(Shorts texel, Shorts above, Shorts right, Shorts above_right,
                           const BilinearWeights& weights) {
    const Shorts lower = texel * weights.left + right * weights.right;
    const Shorts upper = above * weights.left + above_right * weights.right;
    // The difference needs 17 bits. Where it wrapped, its high product is too large by the weight.
    const Shorts wrapped = IfThenZeroElse(Max(upper, lower) == upper, weights.upper_times_256);
    return hn::ShiftRight<8>(lower + MulHigh(upper - lower, weights.upper_times_256) - wrapped + shorts(128));
}

template <bool Linear, bool Alpha>
void filter_texels(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    // Two vectors of fragments fill one of channels, and the second may be past the last footprint.
    store(ints(0), &planes.footprint[round_up(count, kLanes)]);
    const TexelPair* pairs = sampler.texture->pairs();
    for (std::size_t i = 0; i < count; i += kShortLanes) {
        // Red and green, then blue and alpha, of each of the four texels.
        const EightShorts texels = load_short_rows_at(pairs, &planes.footprint[i]);
        const BilinearWeights weights(load(&planes.weights[0][i]), load(&planes.weights[1][i]));
#pragma GCC unroll 4
        for (u32 channel = 0; channel < (Alpha ? 4 : 3); ++channel) {
            const auto texel = [&](u32 corner) PICA200_INLINE {
                const Shorts both = texels[2 * corner + channel / 2];
                return channel % 2 == 0 ? both & shorts(255) : hn::ShiftRight<8>(both);
            };
            store(Linear ? bilinear(texel(0), texel(1), texel(2), texel(3), weights) : texel(0), &out[channel][i]);
        }
    }
}

inline void filter_level(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    if (sampler.unit.magnify == Filter::Linear || sampler.unit.minify == Filter::Linear) {
        (sampler.needs_alpha ? filter_texels<true, true> : filter_texels<true, false>)(sampler, count, planes, out);
    } else {
        filter_texels<false, true>(sampler, count, planes, out);
    }
}

/// Compares first, then filters.
inline void filter_shadow(const Sampler& sampler, u32 count, const SamplingPlanes& planes, ColorPlanes& out) {
    for (u32 i = 0; i < count; i += kLanes) {
        const FourFloats texels = load_rows_at(sampler.texture->pairs(), &planes.footprint[i]);
        const Ints reference = load(&planes.shadow_reference[i]);
        const auto intensity = [&](u32 k) PICA200_INLINE {
            const Ints texel = as_ints(texels[k]);
            return as_shorts(IfThenZeroElse(field<8, 24>(texel) < reference, field<0, 8>(texel)));
        };
        const BilinearWeights weights(as_shorts(load_channel(&planes.weights[0][i])),
                                      as_shorts(load_channel(&planes.weights[1][i])));
        const Shorts light = bilinear(intensity(0), intensity(1), intensity(2), intensity(3), weights);
        for (ChannelPlane& channel : out) store_channel(as_ints(light), &channel[i]);
    }
}

/// Returns whether any fragment takes a share of the next level.
inline bool choose_levels(const Sampler& sampler, u32 count, SamplingPlanes& planes) {
    const auto last_level = static_cast<float>(sampler.texture->layout().levels - 1);
    const auto first_level = static_cast<float>(sampler.unit.min_level);
    const bool nearest = sampler.unit.mip_filter == Filter::Nearest;
    Ints fractions = ints(0);
    for (std::size_t i = 0; i < count; i += kLanes) {
        const Floats level = clamp(load(&planes.level_of_detail[i]), first_level, last_level);
        if (nearest) {
            store(to_ints(Ceil(level - floats(0.5F))), &planes.level[i]);
            continue;
        }
        const Ints steps = to_ints(level * floats(256));
        store(hn::ShiftRight<8>(steps), &planes.level[i]);
        store_channel(steps & ints(255), &planes.level_fraction[i]);
        fractions |= steps & ints(255);
    }
    return !AllTrue(kInts, fractions == ints(0));
}

inline void sample_mipmaps(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    const bool between_levels = choose_levels(sampler, count, planes);
    find_footprints<true>(sampler, count, planes);
    filter_level(sampler, count, planes, out);
    if (!between_levels) return;

    const Ints last_level = words(sampler.texture->layout().levels - 1);
    for (u32 i = 0; i < count; i += kLanes) store(Min(load(&planes.level[i]) + ints(1), last_level), &planes.level[i]);
    find_footprints<true>(sampler, count, planes);
    filter_level(sampler, count, planes, planes.coarser);
    for (u32 channel = 0; channel < (sampler.needs_alpha ? 4 : 3); ++channel) {
        for (u32 i = 0; i < count; i += kShortLanes) {
            const Shorts fraction = load(&planes.level_fraction[i]);
            const Shorts sum =
                load(&out[channel][i]) * (shorts(256) - fraction) + load(&planes.coarser[channel][i]) * fraction;
            store(hn::ShiftRight<8>(sum + shorts(128)), &out[channel][i]);
        }
    }
}

/// Samples at the fragments' `planes.coordinates`, and at `planes.level_of_detail` if the sampler needs that.
inline void sample_texture(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    flatten_coordinates(sampler, kAtFragment, count, planes);
    if (sampler.texture->layout().levels > 1) return sample_mipmaps(sampler, count, planes, out);
    find_footprints<false>(sampler, count, planes);
    if (sampler.is_shadow()) {
        filter_shadow(sampler, count, planes, out);
    } else {
        filter_level(sampler, count, planes, out);
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
