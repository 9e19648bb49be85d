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

/// These are for a draw that has made fragments, and look only at what its plan reads.
void check_fragment_state(const DrawPlan& plan, const UploadedTables& uploaded, Machine& machine);
void check_combiner_sources(const DrawPlan& plan, Report& report);
void check_merger(const DrawPlan& plan, Machine& machine);
void check_outputs_read(const DrawPlan& plan, const OutputMap& map, const OutputRouting& routing,
                        bool has_negative_color, Report& report);

void check_position_output(const OutputRouting& routing, Report& report);

/// Before the buffers are touched. A buffer that the draw does not use is empty.
void check_buffers(const DrawPlan& plan, AddressRange color, AddressRange depth, Machine& machine);
void raise_uncleared_color(const Framebuffer& target, Report& report);
/// After a draw that has made fragments.
void note_unflushed_pixels(const DrawPlan& plan, AddressRange color, AddressRange depth, Machine& machine);

bool spans_vram_banks(AddressRange range);

void check_rows_drawn(const Framebuffer& target, PixelRange rows, Report& report);

}  // namespace pica200
