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

inline void project_coordinates(const Sampler& sampler, u32 points, u32 count, SamplingPlanes& planes) {
    for (u32 point = 0; point < points; ++point) {
        auto& [u, v, w] = planes.coordinates[point];
        for (u32 i = 0; i < count; i += kLanes) {
            const Floats divisor = load(&w[i]);
            if (sampler.is_shadow()) store_shadow_reference(sampler, Abs(divisor), &planes.shadow_reference[i]);
            if (sampler.is_shadow() && !sampler.shadow_perspective) continue;
            store(load(&u[i]) / divisor, &u[i]);
            store(load(&v[i]) / divisor, &v[i]);
        }
    }
}

/// The fragment chooses the face, and its whole group is projected on that one.
inline void choose_cube_faces(const Sampler& sampler, u32 points, u32 count, SamplingPlanes& planes) {
    for (u32 i = 0; i < count; i += kLanes) {
        const auto& own = planes.coordinates[kAtFragment];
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
        for (u32 point = 0; point < points; ++point) {
            auto& at = planes.coordinates[point];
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
}

inline void find_level_of_detail(const Sampler& sampler, u32 count, SamplingPlanes& planes) {
    const std::array sizes{static_cast<float>(sampler.unit.width), static_cast<float>(sampler.unit.height)};
    for (u32 i = 0; i < count; i += kLanes) {
        Floats rho = floats(0x1p-64F);
        for (u32 axis = 0; axis < 2; ++axis) {
            const Floats here = load(&planes.coordinates[kAtGroup][axis][i]);
            for (const SamplePoint point : {kRightOfGroup, kAboveGroup}) {
                rho = at_least(Abs(load(&planes.coordinates[point][axis][i]) - here) * floats(sizes[axis]), rho);
            }
        }
        store(log2(at_most(rho, floats(0x1p64F))) + floats(sampler.unit.lod_bias), &planes.level_of_detail[i]);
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

/// Gives each fragment its footprint and weights. A nearest sample is a footprint whose weights are zero.
/// `place(coordinate, size in steps, whether it is linear, wrap mode)` gives the position along one axis.
template <bool Mipmapped, bool Plain, class Place>
HWY_INLINE void store_footprints(const Sampler& sampler, u32 count, SamplingPlanes& planes, const Place& place) {
    const TextureLayout layout = sampler.texture->layout();
    const bool mixed_filters = !Plain && sampler.needs_level_of_detail() && sampler.unit.magnify != sampler.unit.minify;
    const IntMask magnify_linear = ints(static_cast<i32>(sampler.unit.magnify)) > ints(0);
    const Ints rows_per_face = words(layout.rows_per_face());
    for (u32 i = 0; i < count; i += kLanes) {
        Ints width = words(layout.width);
        Ints height = words(layout.height);
        Ints first_row = ints(1);
        if constexpr (Mipmapped) {
            const Ints level = load(&planes.level[i]);
            width = width >> level;
            height = height >> level;
            first_row += hn::ShiftLeft<1>(words(layout.height) - height + level);
        }
        if (!Plain && layout.faces > 1) first_row += load(&planes.face[i]) * rows_per_face;
        IntMask linear = magnify_linear;
        if (mixed_filters) linear = Xor(linear, for_ints(load(&planes.level_of_detail[i]) > floats(0)));
        const Ints s =
            place(load(&planes.coordinates[kAtFragment][0][i]), hn::ShiftLeft<8>(width), linear, layout.wrap_u);
        const Ints t =
            place(load(&planes.coordinates[kAtFragment][1][i]), hn::ShiftLeft<8>(height), linear, layout.wrap_v);
        const Ints pair = (hn::ShiftRight<8>(t) + first_row) * words(layout.pitch()) + hn::ShiftRight<8>(s) + ints(1);
        store(hn::ShiftLeft<3>(pair), &planes.offset[i]);
        store((hn::ShiftLeft<16>(t) & ints(0xFF0000)) | (s & ints(0xFF)), &planes.weights[i]);
    }
}

/// The first texel of the footprint, in steps.
HWY_INLINE Ints first_texel(Ints steps, IntMask linear) {
    return (steps - IfThenElseZero(linear, ints(kTexelSteps / 2))) & IfThenElse(linear, ints(-1), ints(-kTexelSteps));
}

template <bool Mipmapped>
void find_footprints(const Sampler& sampler, u32 count, SamplingPlanes& planes) {
    const TextureLayout& layout = sampler.texture->layout();
    const bool power_of_two = std::has_single_bit(layout.width) && std::has_single_bit(layout.height);
    if (power_of_two && layout.faces == 1 && layout.wrap_u == Wrap::Repeat && layout.wrap_v == Wrap::Repeat &&
        sampler.unit.magnify == sampler.unit.minify) {
        // The commonest case. The farthest coordinate is a whole number of repeats, so it can count as 0 too.
        return store_footprints<Mipmapped, true>(
            sampler, count, planes, [](Floats coordinate, Ints size, IntMask linear, Wrap /*wrap*/) PICA200_INLINE {
                const Floats steps = coordinate * to_floats(size);
                return first_texel(to_ints(Floor(IfThenElseZero(Abs(steps) < floats(kFarthestStep), steps))), linear) &
                       (size - ints(1));
            });
    }
    store_footprints<Mipmapped, false>(
        sampler, count, planes, [=](Floats coordinate, Ints size, IntMask linear, Wrap wrap) PICA200_INLINE {
            return wrap_position(first_texel(to_texel_steps(coordinate, size), linear), size, wrap, power_of_two);
        });
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
