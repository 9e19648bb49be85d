// Evaluates depth and attributes at the fragments of a batch.
// A value is its first corner's plus two weighted differences, so a constant comes out unchanged.
#pragma once

#include "pica200/raster/kernels/fragments_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// The weights of the second and the third corner.
struct CornerWeights {
    Floats second;
    Floats third;
};

HWY_INLINE CornerWeights load_weights(const std::array<FloatPlane, 2>& planes, std::size_t i) {
    return {load(&planes[0][i]), load(&planes[1][i])};
}

/// A varying of the triangles under a vector.
struct VaryingLanes {
    Floats start;
    Floats to_second;
    Floats to_third;

    template <class Slots>
    HWY_INLINE VaryingLanes(const Varying& varying, const Slots& by_slot)
        : start(by_slot(varying[0])), to_second(by_slot(varying[1])), to_third(by_slot(varying[2])) {}

    [[nodiscard]] HWY_INLINE Floats at(const CornerWeights& weights) const {
        return start + (weights.second * to_second + weights.third * to_third);
    }
};

/// Finds the depths or the weights at one point, or both.
template <bool Depths, bool Weights, bool Perspective>
void weigh_corners(const DrawJob& job, SamplePoint point, const Fragments fragments, Workspace& work) {
    constexpr std::array<i32, kSamplePoints> kOffsets{0, 0, fragment_at(1, 0), fragment_at(0, 1)};
    const TriangleTables& tables = work.tables;
    const DepthMap map = job.plan.state.raster.depth_map;
    const Ints offset = ints(kOffsets[point]);
    std::array<FloatPlane, 2>& results = work.weights[point];
    for_each_stretch(
        fragments, work.batch, [&](const auto& by_slot, std::size_t first, std::size_t end) PICA200_INLINE {
            const auto both = [&](const std::array<FloatPlane, 2>& table) PICA200_INLINE {
                return std::array{by_slot(table[0]), by_slot(table[1])};
            };
            const auto origin = both(tables.origin);
            const auto second = both(tables.gradients[0]);
            const auto third = both(tables.gradients[1]);
            const auto perspective = both(tables.perspective);
            const VaryingLanes inverse_w(tables.inverse_w, by_slot);
            const VaryingLanes z(tables.depth, by_slot);
            for (std::size_t i = first; i < end; i += kLanes) {
                const Ints pixels = load(fragments.words + i) | offset;
                const Floats x = to_floats(columns_of(pixels)) - origin[0];
                const Floats y = to_floats(rows_of(pixels)) - origin[1];
                const CornerWeights on_screen{x * second[0] + y * second[1], x * third[0] + y * third[1]};
                const Floats w = Perspective ? floats(1) / inverse_w.at(on_screen) : floats(1);
                if constexpr (Depths) {
                    const Floats depth = z.at(on_screen) * floats(map.scale) + floats(map.offset);
                    store(clamp(Perspective && map.w_buffer ? depth * w : depth, 0, 1), &work.depth[i]);
                }
                if constexpr (Weights) {
                    store(Perspective ? on_screen.second * perspective[0] * w : on_screen.second, &results[0][i]);
                    store(Perspective ? on_screen.third * perspective[1] * w : on_screen.third, &results[1][i]);
                }
            }
        });
}

/// For a point of a 2x2 group, `fragments` are the groups' first pixels.
template <bool Depths, bool Weights>
HWY_INLINE void find_at_point(const DrawJob& job, SamplePoint point, const Fragments fragments, Workspace& work) {
    const bool needs_w = job.mesh.has_perspective && (Weights || job.plan.state.raster.depth_map.w_buffer);
    (needs_w ? weigh_corners<Depths, Weights, true> : weigh_corners<Depths, Weights, false>)(job, point, fragments,
                                                                                             work);
}

template <u32 Axes>
void interpolate(const Varying* varyings, SamplePoint point, const Fragments fragments, const Workspace& work,
                 FloatPlane* planes) {
    for_each_stretch(
        fragments, work.batch, [&](const auto& by_slot, std::size_t first, std::size_t end) PICA200_INLINE {
            const auto axes = [&]<std::size_t... Axis>(std::index_sequence<Axis...> /*axes*/) PICA200_INLINE {
                return std::array{VaryingLanes(varyings[Axis], by_slot)...};
            }
            (std::make_index_sequence<Axes>());
            for (std::size_t i = first; i < end; i += kLanes) {
                const CornerWeights weights = load_weights(work.weights[point], i);
#pragma GCC unroll 4
                for (u32 axis = 0; axis < Axes; ++axis) store(axes[axis].at(weights), &planes[axis][i]);
            }
        });
}

/// Sprites mostly have one colour, and most things one alpha. Without perspective the weights are finite, so
/// interpolating such a channel would change nothing.
HWY_INLINE bool is_constant(const DrawJob& job, const Varying& varying, OneSlot triangle) {
    return !job.mesh.has_perspective && varying[1][triangle.slot] == 0 && varying[2][triangle.slot] == 0;
}
HWY_INLINE bool is_constant(const DrawJob& /*job*/, const Varying& /*varying*/, const SlotOfEachLane& /*triangles*/) {
    return false;
}

inline void interpolate_color(const DrawJob& job, const Fragments fragments, Workspace& work) {
    ColorPlanes& color = work.color_of(CombinerSource::VertexColor);
    for_each_stretch(
        fragments, work.batch, [&](const auto& by_slot, std::size_t first, std::size_t end) PICA200_INLINE {
#pragma GCC unroll 4
            for (u32 channel = 0; channel < 4; ++channel) {
                const Varying& varying = work.tables.attributes[kColorRow][channel];
                const VaryingLanes lanes(varying, by_slot);
                if (is_constant(job, varying, by_slot)) {
                    for (std::size_t i = first; i < end; i += kLanes) store_as_channel(lanes.start, &color[channel][i]);
                    continue;
                }
                for (std::size_t i = first; i < end; i += kLanes)
                    store_as_channel(lanes.at(load_weights(work.weights[kAtFragment], i)), &color[channel][i]);
            }
        });
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
