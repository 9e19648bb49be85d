// The six stages compiled for one draw into steps on single channels. A stage that passes a value on only renames it,
// and a channel that nothing reads is not computed.
#pragma once

#include <bitset>
#include <optional>

#include "pica200/base/planes.h"
#include "pica200/combiners/state.h"

namespace pica200 {

/// Sources 0 to 6 are colours that other units make.
inline constexpr u32 kUnitColors = 7;

/// The planes of a batch, four to a colour: the units' colours, each stage's result, and one that stays black.
inline constexpr u32 kBlackColor = kUnitColors + kStageCount;
using CombinerPlanes = std::array<ColorPlanes, kBlackColor + 1>;

/// A channel plane, exclusive-or a byte: 255 inverts it, and on a black plane any byte is a constant.
struct ChannelRef {
    u8 plane = 4 * kBlackColor;
    u8 flip = 0;

    static constexpr ChannelRef constant(u8 value) { return {.flip = value}; }
    static constexpr ChannelRef of(u32 color, u32 channel) { return {.plane = static_cast<u8>(4 * color + channel)}; }

    [[nodiscard]] const ChannelPlane& in(const CombinerPlanes& planes) const { return planes[plane / 4][plane % 4]; }

    friend bool operator==(ChannelRef, ChannelRef) = default;
};

using ColorRef = std::array<ChannelRef, 4>;

Rgba8 color_at(const ColorRef& color, const CombinerPlanes& planes, std::size_t fragment);

struct CombinerStep {
    CombinerOp op = CombinerOp::Replace;
    u8 shift = 0;
    u8 result = 0;
    std::array<ChannelRef, 6> inputs;  ///< a, b and c; for a dot product, a and b of red, green and blue in turn
};

struct CombinerProgram {
    struct Stage {
        std::array<ColorRef, 3> inputs;
        ColorRef result;
    };

    std::array<CombinerStep, std::size_t{4} * kStageCount> steps;
    u32 step_count = 0;
    ColorRef output;
    std::array<Stage, kStageCount> stages;
    std::bitset<std::size_t{4} * (kBlackColor + 1)> planes_read;

    [[nodiscard]] bool reads(CombinerSource source, u32 channel) const {
        return planes_read[ChannelRef::of(static_cast<u32>(source), channel).plane];
    }
    [[nodiscard]] bool reads_rgb(CombinerSource source) const {
        return reads(source, 0) || reads(source, 1) || reads(source, 2);
    }
    [[nodiscard]] bool reads(CombinerSource source) const { return reads_rgb(source) || reads(source, 3); }
};

/// All that a program depends on.
struct CombinerSetup {
    std::array<CombinerStage, kStageCount> stages;
    Rgba8 buffer_color;
    std::array<ColorRef, kUnitColors> unit_colors;  ///< constants, for a unit that is off
    std::array<bool, 4> channels{};                 ///< those of the output that are used; the others become 0
    bool skip_nothing = false;
    std::optional<u32> rgb_from_stage;

    friend bool operator==(const CombinerSetup&, const CombinerSetup&) = default;
};

CombinerProgram compile_combiners(const CombinerSetup& setup);

}  // namespace pica200
