// Sets up the triangles of a batch, and evaluates depth and attributes at its fragments.
// A value is its first corner's plus two weighted differences, so a constant comes out unchanged.
#pragma once

#include "pica200/raster/kernels/triangles_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// Some of a batch's fragments. A vector's worth of valid ones follows the last.
struct Fragments {
    const i32* words;
    u32 count;
    bool one_triangle;
    bool of_large_triangles = true;
};

HWY_INLINE void store_varying(Floats first, Floats second, Floats third, Varying& varying, u32 slot) {
    store(first, &varying[0][slot]);
    store(second - first, &varying[1][slot]);
    store(third - first, &varying[2][slot]);
}

/// Notes the batch's triangle if it has just one, and returns whether that one was noted before.
HWY_INLINE bool is_set_up(const FragmentBatch& batch, u32& triangle) {
    const u32 before = std::exchange(triangle, batch.slots == 1 ? batch.triangles[0] : TriangleTables::kNoTriangle);
    return batch.slots == 1 && before == triangle;
}

HWY_INLINE FourFloats load_corner(const std::vector<Row>& rows, const TriangleTables& tables, u32 slot, u32 k) {
    return load_corner<4>(rows, reinterpret_cast<const u32*>(&tables.corners[slot]), k);
}

inline void set_up_geometry(const DrawJob& job, const FragmentBatch& batch, TriangleTables& tables) {
    if (is_set_up(batch, tables.geometry_of)) return;
    stage_corners(job.mesh, batch.triangles.data(), batch.slots, tables.corners.data());
    std::fill_n(&tables.corners[batch.slots], kLanes, std::array<u32, 4>{});
    const std::vector<Row>& window = job.mesh.rows[kWindowRow];
    for (u32 slot = 0; slot < batch.slots; slot += kLanes) {
        const FourFloats a = load_corner(window, tables, slot, 0);
        const FourFloats b = load_corner(window, tables, slot, 1);
        const FourFloats c = load_corner(window, tables, slot, 2);
        const Floats scale = floats(256) / doubled_area(a, b, c);
        store((a[0] - floats(128)) * floats(1.0F / 256), &tables.origin[0][slot]);
        store((a[1] - floats(128)) * floats(1.0F / 256), &tables.origin[1][slot]);
        store((c[1] - a[1]) * scale, &tables.gradients[0][0][slot]);
        store((a[0] - c[0]) * scale, &tables.gradients[0][1][slot]);
        store((a[1] - b[1]) * scale, &tables.gradients[1][0][slot]);
        store((b[0] - a[0]) * scale, &tables.gradients[1][1][slot]);
        store_varying(a[2], b[2], c[2], tables.depth, slot);
        if (!job.has_perspective) continue;
        store_varying(a[3], b[3], c[3], tables.inverse_w, slot);
        store(b[3], &tables.perspective[0][slot]);
        store(c[3], &tables.perspective[1][slot]);
    }
}

/// Takes the shorter way round from the first corner. Clipping has done so already for the triangles that it made.
HWY_INLINE void align_quaternions(const FourFloats& first, IntMask uncut, FourFloats& other) {
    const Floats product = first[0] * other[0] + first[1] * other[1] + first[2] * other[2] + first[3] * other[3];
    const Floats sign = IfThenElseZero(And(product < floats(0), for_floats(uncut)), floats(-0.0F));
#pragma GCC unroll 4
    for (Floats& component : other) component = Xor(component, sign);
}

inline void set_up_attributes(const DrawPlan& plan, const ShadedMesh& mesh, const FragmentBatch& batch,
                              TriangleTables& tables) {
    if (is_set_up(batch, tables.attributes_of)) return;
    for (u32 rows = plan.attribute_rows; rows != 0; rows &= rows - 1) {
        const u32 row = lowest_bit(rows);
        const std::vector<Row>& values = mesh.rows[row];
        for (u32 slot = 0; slot < batch.slots; slot += kLanes) {
            const FourFloats a = load_corner(values, tables, slot, 0);
            FourFloats b = load_corner(values, tables, slot, 1);
            FourFloats c = load_corner(values, tables, slot, 2);
            if (row == kColorRow) {
                for (u32 axis = 0; axis < 4; ++axis)
                    store_varying(a[axis] * floats(256), b[axis] * floats(256), c[axis] * floats(256),
                                  tables.attributes[row][axis], slot);
                continue;
            }
            if (row == kQuaternionRow) {
                const Ints first_corners =
                    as_ints(load_rows([&](u32 lane) PICA200_INLINE { return &tables.corners[slot + lane]; })[0]);
                const IntMask uncut = first_corners < words(corner_of(mesh.first_cut_vertex));
                align_quaternions(a, uncut, b);
                align_quaternions(a, uncut, c);
            }
#pragma GCC unroll 4
            for (u32 axis = 0; axis < 4; ++axis)
                store_varying(a[axis], b[axis], c[axis], tables.attributes[row][axis], slot);
        }
    }
}

/// Reads a table by the slot of each fragment of a vector.
template <bool OneTriangle>
class BySlot {
public:
    HWY_INLINE explicit BySlot(const i32* fragments)
        : first_(OneTriangle ? 0 : static_cast<u32>(fragments[0]) >> kFragmentSlotShift),
          lanes_(IndicesFromVec(
              kFloats, (hn::ShiftRight<kFragmentSlotShift>(load(fragments)) - words(first_)) & words(kLanes - 1))) {}

    HWY_INLINE Floats operator()(const FloatPlane& table) const {
        if constexpr (OneTriangle) return floats(table[0]);
        return TableLookupLanes(load(&table[first_]), lanes_);
    }

    HWY_INLINE Floats operator()(const Varying& varying, Floats second, Floats third) const {
        return (*this)(varying[0]) + (second * (*this)(varying[1]) + third * (*this)(varying[2]));
    }

private:
    u32 first_;
    decltype(IndicesFromVec(kFloats, Ints())) lanes_;
};

/// Calls `visit(i, by_slot)` for each vector.
template <class Visit>
HWY_INLINE void for_each_vector(const Fragments fragments, const Visit& visit) {
    if (fragments.one_triangle) {
        for (u32 i = 0; i < fragments.count; i += kLanes) visit(i, BySlot<true>(fragments.words + i));
    } else {
        for (u32 i = 0; i < fragments.count; i += kLanes) visit(i, BySlot<false>(fragments.words + i));
    }
}

HWY_INLINE Ints columns_of(Ints fragments) { return field<0, kFragmentRowShift>(fragments); }
HWY_INLINE Ints rows_of(Ints fragments) {
    return field<kFragmentRowShift, kFragmentSlotShift - kFragmentRowShift>(fragments);
}

/// The weights of the second and third corner on the screen.
struct ScreenWeights {
    Floats second;
    Floats third;

    template <class Slots>
    HWY_INLINE ScreenWeights(const TriangleTables& tables, const Slots& by_slot, Ints fragments) {
        const Floats x = to_floats(columns_of(fragments)) - by_slot(tables.origin[0]);
        const Floats y = to_floats(rows_of(fragments)) - by_slot(tables.origin[1]);
        second = x * by_slot(tables.gradients[0][0]) + y * by_slot(tables.gradients[0][1]);
        third = x * by_slot(tables.gradients[1][0]) + y * by_slot(tables.gradients[1][1]);
    }

    /// The fragment's clip w.
    template <class Slots>
    [[nodiscard]] HWY_INLINE Floats w(const TriangleTables& tables, const Slots& by_slot) const {
        return floats(1) / by_slot(tables.inverse_w, second, third);
    }
};

/// Finds the depths or the weights at one point, or both.
template <bool Depths, bool Weights>
void find_at_point(const DrawJob& job, SamplePoint point, const Fragments fragments, Workspace& work) {
    constexpr std::array<i32, kSamplePoints> kOffsets{0, 0, fragment_at(1, 0), fragment_at(0, 1)};
    const Ints kept_bits = ints(point == kAtFragment ? -1 : ~fragment_at(1, 1));
    const Ints offset = ints(kOffsets[point]);
    const DepthMap map = job.plan.state.raster.depth_map;
    const bool needs_w = job.has_perspective && (Weights || map.w_buffer);
    for_each_vector(fragments, [&](u32 i, const auto& by_slot) PICA200_INLINE {
        ScreenWeights weights(work.tables, by_slot, (load(fragments.words + i) & kept_bits) | offset);
        const Floats w = needs_w ? weights.w(work.tables, by_slot) : floats(1);
        if constexpr (Depths) {
            const Floats depth =
                by_slot(work.tables.depth, weights.second, weights.third) * floats(map.scale) + floats(map.offset);
            store(clamp(map.w_buffer ? depth * w : depth, 0, 1), &work.depth[i]);
        }
        if constexpr (Weights) {
            if (needs_w) {
                weights.second = weights.second * by_slot(work.tables.perspective[0]) * w;
                weights.third = weights.third * by_slot(work.tables.perspective[1]) * w;
            }
            store(weights.second, &work.weights[point][0][i]);
            store(weights.third, &work.weights[point][1][i]);
        }
    });
}

/// Calls `take(axis, i, value)` for each of `Axes` varyings.
template <u32 Axes, class Take>
HWY_INLINE void evaluate_varyings(const Varying* varyings, SamplePoint point, const Fragments fragments,
                                  const Workspace& work, const Take& take) {
    for_each_vector(fragments, [&](u32 i, const auto& by_slot) PICA200_INLINE {
        const Floats second = load(&work.weights[point][0][i]);
        const Floats third = load(&work.weights[point][1][i]);
#pragma GCC unroll 4
        for (u32 axis = 0; axis < Axes; ++axis) take(axis, i, by_slot(varyings[axis], second, third));
    });
}

template <u32 Axes>
void interpolate(const Varying* varyings, SamplePoint point, const Fragments fragments, const Workspace& work,
                 FloatPlane* planes) {
    evaluate_varyings<Axes>(varyings, point, fragments, work,
                            [=](u32 axis, u32 i, Floats value) PICA200_INLINE { store(value, &planes[axis][i]); });
}

inline void interpolate_color(const Fragments fragments, Workspace& work) {
    ColorPlanes& color = work.color_of(CombinerSource::VertexColor);
    evaluate_varyings<4>(work.tables.attributes[kColorRow].data(), kAtFragment, fragments, work,
                         [&](u32 channel, u32 i, Floats value)
                             PICA200_INLINE { store_channel(to_ints(clamp(value, 0, 255)), &color[channel][i]); });
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
