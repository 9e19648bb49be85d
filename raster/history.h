// What the kernels did with one fragment, as seen by an observer between the units.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "pica200/combiners/state.h"
#include "pica200/lut/probe.h"
#include "pica200/raster/state.h"
#include "pica200/texture/state.h"

namespace pica200 {

/// A pixel of a colour buffer, by its column and memory row.
struct WatchedPixel {
    u32 color_address = 0;  ///< 0 watches this place in every buffer
    u32 x = 0;
    u32 row = 0;
};

struct TexelRecord {
    std::array<float, 3> coordinates{};
    std::optional<float> level_of_detail;  ///< absent when it cannot change the result
    Rgba8 color;
};

struct StageRecord {
    CombinerStage stage;
    std::array<Rgba8, 3> inputs{};  ///< a, b and c after their operands
    Rgba8 result;
};

enum class FragmentOutcome : u8 { Passed, FailedAlpha, FailedStencil, FailedDepth };

constexpr std::array<std::string_view, 4> names_of(FragmentOutcome /*tag*/) {
    return {"passed", "alpha test", "stencil test", "depth test"};
}

/// A pixel's content. A buffer that the draw does not use reads as zero.
struct StoredPixel {
    Rgba8 color;
    u32 depth = 0;
    u8 stencil = 0;
};

struct FragmentRecord {
    WatchedPixel pixel;
    u32 frame = 0;
    u32 draw = 0;      ///< counted from 0 through the trace
    u32 triangle = 0;  ///< within the draw, before culling and clipping
    float depth = 0;   ///< 0 to 1, after the depth map
    u32 integer_depth = 0;
    Rgba8 vertex_color;
    std::array<std::optional<TexelRecord>, 4> texels;  ///< of the units that are on
    std::optional<LightingRecord> lighting;
    std::array<StageRecord, kStageCount> stages;
    FogMode fog_mode = FogMode::Off;
    Rgba8 color;  ///< after fog or gas, as it enters the output merger
    MergerState merger;
    FragmentOutcome outcome = FragmentOutcome::Passed;
    StoredPixel before;
    StoredPixel after;
};

}  // namespace pica200
