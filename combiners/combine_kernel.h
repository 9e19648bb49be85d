// Runs a combiner program over a batch, one channel at a time.
#pragma once

#include "pica200/base/simd/vectors.h"
#include "pica200/combiners/program.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// One channel's share of a dot product, in two's complement. Both negations are one's complements, as measured.
HWY_INLINE Shorts dot_term(Shorts a, Shorts b) {
    const auto magnitude = [](Shorts x) PICA200_INLINE {
        return IfThenElse(TestBit(x, shorts(128)), x + x - shorts(255), shorts(254) - x - x);
    };
    return mul8(magnitude(a), magnitude(b)) ^ VecFromMask(kShorts, TestBit(a ^ b, shorts(128)));
}

/// The result before it is scaled and limited to 255. `in(k)` loads input k.
template <CombinerOp Op, class Input>
HWY_INLINE Shorts apply_operation(const Input& in) {
    if constexpr (Op == CombinerOp::Replace) return in(0);
    if constexpr (Op == CombinerOp::Modulate) return mul8(in(0), in(1));
    if constexpr (Op == CombinerOp::Add) return in(0) + in(1);
    if constexpr (Op == CombinerOp::AddSigned) return SaturatedSub(in(0) + in(1), shorts(128));
    if constexpr (Op == CombinerOp::Interpolate) return mul8(in(0), in(2)) + mul8(in(1), in(2) ^ shorts(255));
    if constexpr (Op == CombinerOp::Subtract) return SaturatedSub(in(0), in(1));
    if constexpr (Op == CombinerOp::MultiplyAdd) return mul8(in(0), in(1)) + in(2);
    if constexpr (Op == CombinerOp::AddMultiply) return mul8(Min(in(0) + in(1), shorts(255)), in(2));
    constexpr u16 kAboveAnySum = 1024;
    return SaturatedSub(dot_term(in(0), in(1)) + dot_term(in(2), in(3)) + dot_term(in(4), in(5)) + shorts(kAboveAnySum),
                        shorts(kAboveAnySum));
}

template <CombinerOp Op>
HWY_INLINE void run_step(const CombinerStep step, u32 count, CombinerPlanes& planes) {
    u16* result = planes[step.result / 4][step.result % 4].data();
    const auto plane = [&](u32 k, std::size_t i) PICA200_INLINE { return load(&step.inputs[k].in(planes)[i]); };
    if ((step.shift | step.inputs[0].flip | step.inputs[1].flip | step.inputs[2].flip) == 0 &&
        Op != CombinerOp::Dot3Rgb) {
        constexpr bool kMayOverflow = Op != CombinerOp::Modulate && Op != CombinerOp::Interpolate;
#pragma GCC unroll 2
        for (std::size_t i = 0; i < count; i += kShortLanes) {
            const Shorts value = apply_operation<Op>([&](u32 k) PICA200_INLINE { return plane(k, i); });
            store(kMayOverflow ? Min(value, shorts(255)) : value, result + i);
        }
        return;
    }
    const Shorts factor = shorts(static_cast<u16>(1U << step.shift));
    for (std::size_t i = 0; i < count; i += kShortLanes) {
        const auto in = [&](u32 k) PICA200_INLINE { return plane(k, i) ^ shorts(step.inputs[k].flip); };
        store(Min(apply_operation<Op>(in) * factor, shorts(255)), result + i);
    }
}

inline void run_combiners(const CombinerProgram& program, u32 count, CombinerPlanes& planes) {
    for (std::size_t index = 0; index < program.step_count; ++index) {
        const CombinerStep& step = program.steps[index];
        switch (step.op) {
            case CombinerOp::Replace: run_step<CombinerOp::Replace>(step, count, planes); break;
            case CombinerOp::Modulate: run_step<CombinerOp::Modulate>(step, count, planes); break;
            case CombinerOp::Add: run_step<CombinerOp::Add>(step, count, planes); break;
            case CombinerOp::AddSigned: run_step<CombinerOp::AddSigned>(step, count, planes); break;
            case CombinerOp::Interpolate: run_step<CombinerOp::Interpolate>(step, count, planes); break;
            case CombinerOp::Subtract: run_step<CombinerOp::Subtract>(step, count, planes); break;
            case CombinerOp::MultiplyAdd: run_step<CombinerOp::MultiplyAdd>(step, count, planes); break;
            case CombinerOp::AddMultiply: run_step<CombinerOp::AddMultiply>(step, count, planes); break;
            default: run_step<CombinerOp::Dot3Rgb>(step, count, planes); break;
        }
    }
}

/// Packs a colour into words of the form 0xRRGGBBAA.
inline void pack_color(const ColorRef color, const CombinerPlanes& planes, u32 count, IntPlane& packed) {
    for (std::size_t i = 0; i < count; i += kShortLanes) {
        const auto pair = [&](ChannelRef high, ChannelRef low) PICA200_INLINE {
            return (hn::ShiftLeft<8>(load(&high.in(planes)[i])) | load(&low.in(planes)[i])) ^
                   shorts(static_cast<u16>(high.flip << 8 | low.flip));
        };
        StoreInterleaved2(pair(color[2], color[3]), pair(color[0], color[1]), kShorts,
                          reinterpret_cast<u16*>(&packed[i]));
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
