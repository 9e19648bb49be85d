// Where a picture was drawn, for traces that do not say so themselves.
#pragma once

#include "pica200/pica/trace/picture.h"

namespace pica200 {

struct PictureOrigin {
    PictureLocation location;
    bool flipped = false;  ///< the transfer reversed the order of the rows
};

/// Follows what `read_screen` shows back through its display transfer to a colour buffer. `gpu` has run the trace.
/// Gives nothing for a screen that the processor filled.
std::optional<PictureOrigin> find_origin(const Trace& trace, const Gpu& gpu, std::optional<Screen> screen);

}  // namespace pica200
