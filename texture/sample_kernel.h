// Sampling an image unit: nearest, bilinear and trilinear filtering, and the comparison of shadow maps.
#pragma once

#include "pica200/base/simd/rows.h"
#include "pica200/texture/coordinates_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// The weights of a footprint, repeated in both halves of each 32-bit lane.
struct BilinearWeights {
    Shorts right;
    Shorts left;
    Shorts upper_times_256;
};

HWY_INLINE BilinearWeights unpack_weights(Ints packed) {
    const Ints column = packed & ints(0xFF);
    const Ints row = packed & ints(0xFF0000);
    const Shorts right = as_shorts(column | hn::ShiftLeft<16>(column));
    return {right, shorts(kTexelSteps) - right, as_shorts(hn::ShiftLeft<8>(row) | hn::ShiftRight<8>(row))};
}

/// The weighted sum of four texels, rounded once, in 16-bit lanes.
HWY_INLINE Shorts bilinear(Shorts texel, Shorts above, Shorts right, Shorts above_right,
                           const BilinearWeights& weights) {
    const Shorts lower = texel * weights.left + right * weights.right;
    const Shorts upper = above * weights.left + above_right * weights.right;
    // The difference needs 17 bits. Where it wrapped, its high product is too large by the weight.
    const Shorts wrapped = IfThenZeroElse(Max(upper, lower) == upper, weights.upper_times_256);
    return hn::ShiftRight<8>(lower + MulHigh(upper - lower, weights.upper_times_256) - wrapped + shorts(128));
}

HWY_INLINE FourFloats load_footprints(const Sampler& sampler, const SamplingPlanes& planes, u32 i) {
    return load_rows_at(sampler.texture->pairs(), &planes.offset[i]);
}

/// Two channels of one vector of fragments, in the halves of its 32-bit lanes.
struct PairedChannels {
    Shorts red_blue;
    Shorts green_alpha;
};

template <bool Linear>
HWY_INLINE PairedChannels filter_footprints(const Sampler& sampler, const SamplingPlanes& planes, u32 i) {
    const FourFloats texels = load_footprints(sampler, planes, i);
    const auto low = [&](u32 k) PICA200_INLINE { return as_shorts(texels[k]) & shorts(255); };
    const auto high = [&](u32 k) PICA200_INLINE { return hn::ShiftRight<8>(as_shorts(texels[k])); };
    if constexpr (!Linear) return {low(0), high(0)};
    const BilinearWeights weights = unpack_weights(load(&planes.weights[i]));
    return {bilinear(low(0), low(1), low(2), low(3), weights), bilinear(high(0), high(1), high(2), high(3), weights)};
}

template <bool Linear>
void filter_texels(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    // Two vectors of fragments fill one of channels, and the second may be past the last footprint.
    store(ints(0), &planes.offset[round_up(count, kLanes)]);
    for (u32 i = 0; i < count; i += kShortLanes) {
        const PairedChannels first = filter_footprints<Linear>(sampler, planes, i);
        const PairedChannels second = filter_footprints<Linear>(sampler, planes, i + kLanes);
        store(ConcatEven(kShorts, second.red_blue, first.red_blue), &out[0][i]);
        store(ConcatEven(kShorts, second.green_alpha, first.green_alpha), &out[1][i]);
        store(ConcatOdd(kShorts, second.red_blue, first.red_blue), &out[2][i]);
        store(ConcatOdd(kShorts, second.green_alpha, first.green_alpha), &out[3][i]);
    }
}

inline void filter_level(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    if (sampler.unit.magnify == Filter::Linear || sampler.unit.minify == Filter::Linear) {
        filter_texels<true>(sampler, count, planes, out);
    } else {
        filter_texels<false>(sampler, count, planes, out);
    }
}

/// Compares first, then filters.
inline void filter_shadow(const Sampler& sampler, u32 count, const SamplingPlanes& planes, ColorPlanes& out) {
    for (u32 i = 0; i < count; i += kLanes) {
        const FourFloats texels = load_footprints(sampler, planes, i);
        const Ints reference = load(&planes.shadow_reference[i]);
        const auto intensity = [&](u32 k) PICA200_INLINE {
            const Ints texel = as_ints(texels[k]);
            return as_shorts(IfThenZeroElse(field<8, 24>(texel) < reference, field<0, 8>(texel)));
        };
        const Shorts light =
            bilinear(intensity(0), intensity(1), intensity(2), intensity(3), unpack_weights(load(&planes.weights[i])));
        for (ChannelPlane& channel : out) store_channel(as_ints(light), &channel[i]);
    }
}

/// Returns whether any fragment takes a share of the next level.
inline bool choose_levels(const Sampler& sampler, u32 count, SamplingPlanes& planes) {
    const auto last_level = static_cast<float>(sampler.texture->layout().levels - 1);
    Ints fractions = ints(0);
    for (u32 i = 0; i < count; i += kLanes) {
        const Floats level = clamp(load(&planes.level_of_detail[i]), sampler.unit.min_level, last_level);
        if (sampler.unit.mip_filter == Filter::Nearest) {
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
    for (u32 channel = 0; channel < 4; ++channel) {
        for (u32 i = 0; i < count; i += kShortLanes) {
            const Shorts fraction = load(&planes.level_fraction[i]);
            const Shorts sum =
                load(&out[channel][i]) * (shorts(256) - fraction) + load(&planes.coarser[channel][i]) * fraction;
            store(hn::ShiftRight<8>(sum + shorts(128)), &out[channel][i]);
        }
    }
}

/// Samples at `planes.coordinates`.
inline void sample_texture(const Sampler& sampler, u32 count, SamplingPlanes& planes, ColorPlanes& out) {
    const u32 points = sampler.needs_level_of_detail() ? kSamplePoints : 1;
    if (sampler.is_cube()) {
        choose_cube_faces(sampler, points, count, planes);
    } else if (sampler.unit.kind != TextureKind::Flat) {
        project_coordinates(sampler, points, count, planes);
    }
    if (sampler.needs_level_of_detail()) find_level_of_detail(sampler, count, planes);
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
