// From interpolated coordinates to a place in an image: projection, cube faces, the level of detail and wrapping.
#pragma once

#include "pica200/base/simd/powers.h"
#include "pica200/texture/sampler.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// Coordinates have this many steps to a texel.
inline constexpr i32 kTexelSteps = 256;
inline constexpr float kFarthestStep = 0x1p30F;

HWY_INLINE void store_shadow_reference(const Sampler& sampler, Floats distance, i32* to) {
    store(Max(to_integer_depth(clamp(distance, 0, 1), 0x1p24F) - words(sampler.shadow_bias), ints(0)), to);
}

inline void project_coordinates(const Sampler& sampler, SamplePoint point, u32 count, SamplingPlanes& planes) {
    auto& [u, v, w] = planes.coordinates[point];
    for (u32 i = 0; i < count; i += kLanes) {
        const Floats divisor = load(&w[i]);
        if (sampler.is_shadow()) store_shadow_reference(sampler, Abs(divisor), &planes.shadow_reference[i]);
        if (sampler.is_shadow() && !sampler.shadow_perspective) continue;
        store(load(&u[i]) / divisor, &u[i]);
        store(load(&v[i]) / divisor, &v[i]);
    }
}

/// The fragment chooses the face, so it must be the last of the points to be projected.
inline void project_on_cube(const Sampler& sampler, SamplePoint point, u32 count, SamplingPlanes& planes) {
    const auto& own = planes.coordinates[kAtFragment];
    auto& at = planes.coordinates[point];
    for (u32 i = 0; i < count; i += kLanes) {
        const Floats x = load(&own[0][i]);
        const Floats y = load(&own[1][i]);
        const Floats z = load(&own[2][i]);
        const FloatMask on_x = And(Abs(x) > Abs(y), Abs(x) > Abs(z));
        const FloatMask on_y = AndNot(on_x, Abs(y) > Abs(z));
        const Floats major = IfThenElse(on_x, x, IfThenElse(on_y, y, z));
        const FloatMask positive = major > floats(0);
        const Floats sign = IfThenZeroElse(positive, floats(-0.0F));
        const Ints axis = IfThenElse(for_ints(on_x), ints(0), IfThenElse(for_ints(on_y), ints(2), ints(4)));
        store(axis + IfThenZeroElse(for_ints(positive), ints(1)), &planes.face[i]);
        if (sampler.is_shadow()) store_shadow_reference(sampler, Abs(major), &planes.shadow_reference[i]);
        const Floats u = load(&at[0][i]);
        const Floats v = load(&at[1][i]);
        const Floats w = load(&at[2][i]);
        const Floats magnitude = Abs(IfThenElse(on_x, u, IfThenElse(on_y, v, w)));
        const Floats p = IfThenElse(on_x, Xor(Neg(w), sign), IfThenElse(on_y, u, Xor(u, sign)));
        const Floats q = IfThenElse(on_y, Xor(w, sign), Neg(v));
        store((p / magnitude + floats(1)) * floats(0.5F), &at[0][i]);
        store((q / magnitude + floats(1)) * floats(0.5F), &at[1][i]);
    }
}

/// Turns three coordinates into the two of an image.
inline void flatten_coordinates(const Sampler& sampler, SamplePoint point, u32 count, SamplingPlanes& planes) {
    if (sampler.unit.kind == TextureKind::Flat) return;
    (sampler.is_cube() ? project_on_cube : project_coordinates)(sampler, point, count, planes);
}

/// From the coordinates of `count` groups.
inline void find_level_of_detail(const Sampler& sampler, u32 count, SamplingPlanes& planes, FloatPlane& levels) {
    for (const SamplePoint point : kGroupPoints) flatten_coordinates(sampler, point, count, planes);
    const std::array sizes{static_cast<float>(sampler.unit.width), static_cast<float>(sampler.unit.height)};
    for (u32 i = 0; i < count; i += kLanes) {
        Floats rho = floats(0x1p-64F);
        for (u32 axis = 0; axis < 2; ++axis) {
            const Floats here = load(&planes.coordinates[kAtGroup][axis][i]);
            for (const SamplePoint point : {kRightOfGroup, kAboveGroup}) {
                rho = at_least(Abs(load(&planes.coordinates[point][axis][i]) - here) * floats(sizes[axis]), rho);
            }
        }
        store(log2(at_most(rho, floats(0x1p64F))) + floats(sampler.unit.lod_bias), &levels[i]);
    }
}

/// floor(coordinate * size * 256). What is not finite counts as 0.
HWY_INLINE Ints to_texel_steps(Floats coordinate, Ints size_in_steps) {
    const Floats finite = IfThenElseZero(Abs(coordinate) < Inf(kFloats), coordinate);
    return to_ints(Floor(clamp(finite * to_floats(size_in_steps), -kFarthestStep, kFarthestStep)));
}

HWY_INLINE Ints modulo(Ints value, Ints modulus, bool power_of_two) {
    if (HWY_LIKELY(power_of_two)) return value & (modulus - ints(1));
    const Ints rest = value - modulus * to_ints(Floor(to_floats(value) / to_floats(modulus)));
    return IfThenElse(rest < ints(0), rest + modulus, IfThenElse(rest < modulus, rest, rest - modulus));
}

/// Brings the position of a footprint's first texel into -1..size, where the decoded margin does the rest.
HWY_INLINE Ints wrap_position(Ints position, Ints size, Wrap wrap, bool power_of_two) {
    const Ints texel = ints(kTexelSteps);
    if (wrap == Wrap::Repeat) return modulo(position, size, power_of_two);
    if (wrap < Wrap::Repeat) return Min(Max(position, Neg(texel)), size);
    if (wrap == Wrap::Mirror) {
        const Ints in_period = modulo(position, size + size, power_of_two);
        return IfThenElse(in_period < size, in_period, size + size - texel - in_period);
    }
    return IfThenElse(position < ints(0), modulo(position + texel, size, power_of_two) - texel, Min(position, size));
}

/// Where the footprints of a vector start along one axis, in steps, and the weights of their second texels.
struct FootprintSide {
    Ints position;
    Ints weight;
};

/// Gives each fragment its footprint and weights. `side(axis, coordinate, size in steps, i)` places one side.
template <bool Mipmapped, bool MayBeCube, class Side>
HWY_INLINE void store_footprints(const Sampler& sampler, u32 count, SamplingPlanes& planes, const Side& side) {
    const TextureLayout layout = sampler.texture->layout();
    const Ints rows_per_face = words(layout.rows_per_face());
    for (std::size_t i = 0; i < count; i += kLanes) {
        Ints width = words(layout.width);
        Ints height = words(layout.height);
        Ints first_row = ints(0);
        if constexpr (Mipmapped) {
            const Ints level = load(&planes.level[i]);
            width = width >> level;
            height = height >> level;
            first_row = hn::ShiftLeft<1>(words(layout.height) - height + level);
        }
        if (MayBeCube && layout.faces > 1) first_row += load(&planes.face[i]) * rows_per_face;
        const FootprintSide s = side(0, load(&planes.coordinates[kAtFragment][0][i]), hn::ShiftLeft<8>(width), i);
        const FootprintSide t = side(1, load(&planes.coordinates[kAtFragment][1][i]), hn::ShiftLeft<8>(height), i);
        store((hn::ShiftRight<8>(t.position) + first_row) * words(layout.pitch()) + hn::ShiftRight<8>(s.position) +
                  words(layout.pitch() + 1),  // past the margin
              &planes.footprint[i]);
        store_channel(s.weight, &planes.weights[0][i]);
        store_channel(t.weight, &planes.weights[1][i]);
    }
}

/// For a flat image with one filter, which repeats or clamps on both axes. It does not look out for coordinates that
/// are very far or not finite, and returns false if there was one.
template <bool Mipmapped, bool Repeats>
bool find_usual_footprints(const Sampler& sampler, u32 count, SamplingPlanes& planes) {
    constexpr auto kFarthest = static_cast<i32>(kFarthestStep);
    const bool linear = sampler.unit.magnify == Filter::Linear;
    const Ints to_first_texel = ints(linear ? kTexelSteps / 2 : 0);
    const Ints weight_bits = ints(linear ? kTexelSteps - 1 : 0);
    Ints too_far = ints(0);
    store_footprints<Mipmapped, false>(
        sampler, count, planes, [&](u32 /*axis*/, Floats coordinate, Ints size, std::size_t /*i*/) PICA200_INLINE {
            // Out of range, processors convert differently, but always to 0 for NaN or else to a limit.
            const Ints steps = to_ints(Floor(coordinate * to_floats(size)));
            too_far |= steps + ints(kFarthest);
            const Ints position =
                wrap_position(steps - to_first_texel, size, Repeats ? Wrap::Repeat : Wrap::ClampToEdge, true);
            return FootprintSide{position, position & weight_bits};
        });
    return sign_bits(too_far) == 0;
}

/// A nearest sample is a footprint whose weights are zero.
template <bool Mipmapped>
void find_footprints(const Sampler& sampler, u32 count, SamplingPlanes& planes) {
    const TextureLayout& layout = sampler.texture->layout();
    const bool power_of_two = std::has_single_bit(layout.width) && std::has_single_bit(layout.height);
    const bool mixed_filters = sampler.needs_level_of_detail() && sampler.unit.magnify != sampler.unit.minify;
    if (layout.faces == 1 && !mixed_filters) {
        const bool repeats = layout.wrap_u == Wrap::Repeat && layout.wrap_v == Wrap::Repeat && power_of_two;
        const bool clamps = layout.wrap_u < Wrap::Repeat && layout.wrap_v < Wrap::Repeat;
        if (repeats && find_usual_footprints<Mipmapped, true>(sampler, count, planes)) return;
        if (clamps && find_usual_footprints<Mipmapped, false>(sampler, count, planes)) return;
    }
    const std::array wraps{layout.wrap_u, layout.wrap_v};
    const IntMask magnify_linear = ints(static_cast<i32>(sampler.unit.magnify)) > ints(0);
    store_footprints<Mipmapped, true>(
        sampler, count, planes, [&](u32 axis, Floats coordinate, Ints size, std::size_t i) PICA200_INLINE {
            const IntMask linear = mixed_filters
                                       ? Xor(magnify_linear, for_ints(load(&planes.level_of_detail[i]) > floats(0)))
                                       : magnify_linear;
            const Ints steps = to_texel_steps(coordinate, size);
            const Ints first = IfThenElse(linear, steps - ints(kTexelSteps / 2), steps & ints(-kTexelSteps));
            const Ints position = wrap_position(first, size, wraps[axis], power_of_two);
            return FootprintSide{position, position & ints(kTexelSteps - 1)};
        });
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
