// What all the lights share at a fragment: a frame from the quaternion and the bump map, and the view direction.
#pragma once

#include "pica200/base/simd/vectors.h"
#include "pica200/lut/plan.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

struct Vector3 {
    Floats x;
    Floats y;
    Floats z;
};

HWY_INLINE Vector3 vector3(const Rgb& value) { return {floats(value[0]), floats(value[1]), floats(value[2])}; }
HWY_INLINE Vector3 vector3(Floats value) { return {value, value, value}; }
HWY_INLINE Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vector3 operator*(const Vector3& a, const Vector3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Vector3 operator*(const Vector3& a, Floats b) { return a * vector3(b); }
HWY_INLINE Floats dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Vector3 load_vector(const VectorPlanes& planes, std::size_t i) {
    return {load(&planes[0][i]), load(&planes[1][i]), load(&planes[2][i])};
}

HWY_INLINE void store_vector(const Vector3& value, VectorPlanes& planes, std::size_t i) {
    store(value.x, &planes[0][i]);
    store(value.y, &planes[1][i]);
    store(value.z, &planes[2][i]);
}

HWY_INLINE Vector3 load_rgb(const ColorPlanes& color, std::size_t i) {
    return {to_floats(load_channel(&color[0][i])), to_floats(load_channel(&color[1][i])),
            to_floats(load_channel(&color[2][i]))};
}

/// A divisor is kept above this, so that a zero vector normalises to zero.
inline constexpr float kLeastDivisor = 0x1p-100F;

HWY_INLINE Floats reciprocal(Floats value) { return floats(1) / at_least(value, floats(kLeastDivisor)); }

HWY_INLINE Vector3 load_bump(const ColorPlanes& map, bool recalculates_z, std::size_t i) {
    Vector3 bump = load_rgb(map, i) * floats(2.0F / 255) + vector3(floats(-1));
    if (recalculates_z) bump.z = Sqrt(at_least(floats(1) - (bump.x * bump.x + bump.y * bump.y), floats(0)));
    return bump;
}

inline void find_frames(const LightingPlan& plan, const ColorPlanes& bump_map, u32 count, LightingPlanes& planes) {
    const BumpMode bump_mode = plan.bump_mode;
    const bool needs_tangent = plan.needs_tangent;
    for (std::size_t i = 0; i < count; i += kLanes) {
        const Floats x = load(&planes.quaternion[0][i]);
        const Floats y = load(&planes.quaternion[1][i]);
        const Floats z = load(&planes.quaternion[2][i]);
        const Floats w = load(&planes.quaternion[3][i]);
        // Every entry of the rotation has two factors from the quaternion, so normalising it takes no square root.
        const Floats scale = floats(2) / at_least(x * x + y * y + (z * z + w * w), floats(kLeastDivisor));
        const Floats sx = scale * x;
        const Floats sy = scale * y;
        const Floats sz = scale * z;
        const Floats one = floats(1);
        Vector3 normal{sx * z + sy * w, sy * z - sx * w, one - (sx * x + sy * y)};
        if (needs_tangent || bump_mode != BumpMode::None) {
            Vector3 tangent{one - (sy * y + sz * z), sx * y + sz * w, sx * z - sy * w};
            if (bump_mode != BumpMode::None) {
                const Vector3 bitangent{sx * y - sz * w, one - (sx * x + sz * z), sy * z + sx * w};
                const Vector3 bump = load_bump(bump_map, plan.recalculate_bump_z, i);
                // Not normalised: the length of a texel moves the place that is looked up, which highlight maps rely
                // on.
                const Vector3 turned = tangent * bump.x + bitangent * bump.y + normal * bump.z;
                if (bump_mode == BumpMode::NormalMap) {
                    normal = turned;
                } else {
                    tangent = turned;
                }
            }
            if (needs_tangent) store_vector(tangent, planes.tangent, i);
        }
        store_vector(normal, planes.normal, i);
    }
}

inline void find_views(u32 count, LightingPlanes& planes) {
    for (std::size_t i = 0; i < count; i += kLanes) {
        const Vector3 to_eye = load_vector(planes.to_eye, i);
        const Vector3 view = to_eye * reciprocal(Sqrt(dot(to_eye, to_eye)));
        store_vector(view, planes.view, i);
        store(dot(load_vector(planes.normal, i), view), &planes.input(TableInput::NV)[i]);
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
