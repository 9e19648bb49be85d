// The intermediate values of fragment lighting for one fragment.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "pica200/base/color.h"

namespace pica200 {

struct TableLookupRecord {
    std::string_view table;  ///< a name of LightTable, or "da"
    std::string_view input;  ///< a name of TableInput, or "distance"
    float input_value = 0;
    u32 entry = 0;
    float result = 0;
};

struct LightRecord {
    u32 light = 0;
    float light_dot_normal = 0;
    std::vector<TableLookupRecord> lookups;
    std::array<float, 3> primary{};  ///< what this light adds, 1 being full brightness
    std::array<float, 3> secondary{};
};

struct LightingRecord {
    std::array<float, 3> normal{};
    std::array<float, 3> view{};
    std::vector<LightRecord> lights;  ///< by slot
    Rgba8 primary;
    Rgba8 secondary;
};

}  // namespace pica200
