// Copies what the kernels left in the first place of each plane into a fragment's record.
#pragma once

#include "pica200/raster/workspace.h"

namespace pica200 {

StoredPixel stored_pixel(const DrawPlan& plan, i32 index);

/// Once the colour is known, and before any test.
void record_fragment(const DrawJob& job, i32 fragment, const Workspace& work, FragmentRecord& record);

}  // namespace pica200
