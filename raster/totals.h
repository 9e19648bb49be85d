#pragma once

#include "pica200/base/integers.h"

namespace pica200 {

struct RasterTotals {
    u64 fragments = 0;
    u64 fragments_passed = 0;
    u32 densest_gas = 0;
};

}  // namespace pica200
