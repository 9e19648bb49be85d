// The rules for targets and the fragment units.
#pragma once

#include "pica200/pica/draw/output_routing.h"
#include "pica200/pica/machine.h"
#include "pica200/raster/workspace.h"

namespace pica200 {

struct UploadedTables {
    u32 light = 0;  ///< a bit for each number
    u32 procedural = 0;
    bool fog = false;
    bool gas = false;
};

void check_fragment_state(const DrawPlan& plan, const OutputRouting& routing, const UploadedTables& uploaded,
                          Machine& machine);

/// Before the buffers are touched. A buffer that the draw does not use is empty.
void check_buffers(const DrawPlan& plan, AddressRange color, AddressRange depth, Machine& machine);

bool spans_vram_banks(AddressRange range);

void check_rows_drawn(const Framebuffer& target, PixelRange rows, Report& report);

}  // namespace pica200
