// Gives each texture unit its coordinates and its level of detail, and runs it.
#pragma once

#include "pica200/raster/kernels/in_place_kernel.h"
#include "pica200/raster/kernels/interpolate_kernel.h"
#include "pica200/texture/procedural_kernel.h"
#include "pica200/texture/sample_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

class TextureUnits {
public:
    HWY_INLINE TextureUnits(const DrawJob& job, const Fragments fragments, Workspace& work)
        : job_(job), plan_(job.plan), fragments_(fragments), work_(work), planes_(work.sampling) {}

    /// The record, if any, is of the first fragment.
    HWY_INLINE void run(u32 unit, FragmentRecord* record) {
        ColorPlanes& color = work_.color_of(texture_source(unit));
        const Sampler* image = unit < kImageUnits ? &plan_.samplers[unit] : nullptr;
        const bool needs_level =
            image != nullptr ? image->needs_level_of_detail() : plan_.procedural.needs_level_of_detail();
        find_coordinates(unit, kAtFragment, fragments_);
        if (record != nullptr) {
            const auto& [u, v, w] = planes_.coordinates[kAtFragment];
            record->texels[unit] = {.coordinates = {u[0], v[0], has_three_axes(unit) ? w[0] : 0}};
        }
        if (needs_level) find_levels(unit, image);
        if (image != nullptr) {
            sample_texture(*image, fragments_.count, planes_, color);
        } else {
            sample_procedural(plan_.procedural, fragments_.count, planes_, color);
        }
        if (record == nullptr) return;
        if (needs_level) record->texels[unit]->level_of_detail = planes_.level_of_detail[0];
        record->texels[unit]->color = color_at(color, 0);
    }

private:
    [[nodiscard]] bool has_three_axes(u32 unit) const {
        return unit < kImageUnits && plan_.samplers[unit].coordinate_count() == 3;
    }

    /// There, each fragment measures its group on the face that it has chosen itself, so none can share the result.
    [[nodiscard]] bool is_on_cube() const {
        return plan_.samples[0] && !plan_.in_place[0] && plan_.samplers[0].is_cube();
    }
    [[nodiscard]] u32 whole_blocks() const { return is_on_cube() ? 0 : fragments_.whole_blocks; }

    template <class T>
    static HWY_INLINE auto repeat_four_times(const T* values) {
        return permute(load(values), hn::ShiftRight<2>(count_from(0)));
    }

    HWY_INLINE void find_coordinates(u32 unit, SamplePoint point, const Fragments fragments) {
        const auto [row, first_axis] = plan_.coordinates[unit];
        (has_three_axes(unit) ? interpolate<3> : interpolate<2>)(&work_.tables.attributes[row][first_axis], point,
                                                                 fragments, work_, planes_.coordinates[point].data());
    }

    /// The fragments of a 2x2 group have one level of detail, so it is found once for each group.
    HWY_INLINE void find_levels(u32 unit, const Sampler* image) {
        if (group_count_ == 0) find_groups();
        const Fragments groups = fragments_.others(work_.groups.firsts.data(), group_count_);
        for (const SamplePoint point : kGroupPoints) find_coordinates(unit, point, groups);
        FloatPlane& levels = work_.groups.levels;
        if (image != nullptr) {
            find_level_of_detail(*image, groups.count, planes_, levels);
        } else {
            find_procedural_levels(plan_.procedural, groups.count, planes_, levels);
        }
        const std::size_t in_blocks = whole_blocks() * kBlockPixels;
        for (std::size_t i = 0; i < in_blocks; i += kLanes)
            store(repeat_four_times(&levels[i / 4]), &planes_.level_of_detail[i]);
        for (std::size_t i = in_blocks, group = in_blocks / 4, count = fragments_.count; i < count; i += kLanes) {
            const u32 ends = work_.groups.ends[i / kLanes];
            store(permute(load(&levels[group]), run_numbers(ends)), &planes_.level_of_detail[i]);
            group += count_bits(ends);
        }
    }

    HWY_INLINE void find_groups() {
        const bool shares = !is_on_cube();
        i32* firsts = work_.groups.firsts.data();
        // A whole block is four groups in a row.
        const BlockOrder& order = kBlockOrders[plan_.state.target.top_row_first ? 1 : 0];
        const Ints within_block = LoadDup128(kInts, order.groups.data());
        u32 count = 4 * whole_blocks();
        for (u32 group = 0; group < count; group += kLanes)
            store(repeat_four_times(&work_.batch.block_corners[group / 4]) + within_block, firsts + group);
        const i32* words = fragments_.words;
        const std::size_t end = round_up(fragments_.count, kLanes);
        for (std::size_t i = whole_blocks() * kBlockPixels; i < end; i += kLanes) {
            const u32 ends = shares ? run_ends(words + i, kSameGroup) : kAllLanes;
            work_.groups.ends[i / kLanes] = ends;
            store(compress(load(words + i), ends) & ints(kSameGroup), firsts + count);
            count += count_bits(ends);
        }
        firsts[count++] = words[end - 1] & kSameGroup;  // the run that never ends
        pad_fragments(firsts, count);
        for (const SamplePoint point : kGroupPoints)
            find_at_point<false, true>(job_, point, fragments_.others(firsts, count), work_);
        group_count_ = count;
    }

    const DrawJob& job_;
    const DrawPlan& plan_;
    const Fragments fragments_;
    Workspace& work_;
    SamplingPlanes& planes_;
    u32 group_count_ = 0;  ///< until a unit needs them
};

inline void run_texture_units(const DrawJob& job, const Fragments fragments, Workspace& work, FragmentRecord* record) {
    TextureUnits units(job, fragments, work);
    for (u32 unit = 0; unit <= kProceduralUnit; ++unit) {
        if (!job.plan.samples[unit]) continue;
        if (unit < kImageUnits && job.plan.in_place[unit]) {
            read_in_place(job.plan, unit, fragments, work);
        } else {
            units.run(unit, record);
        }
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
