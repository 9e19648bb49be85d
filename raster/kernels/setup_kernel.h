// Fills the tables from which the fragments of a batch take the values of their triangles.
#pragma once

#include "pica200/raster/kernels/triangles_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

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
        if (!job.mesh.has_perspective) continue;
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

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
