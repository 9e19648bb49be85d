#include "pica200/pica/trace/trace.h"

#include <fmt/core.h>

#include "pica200/base/error.h"

namespace pica200 {

void end_after_frame(Trace& trace, u32 frame) {
    u64 frames = 0;
    for (std::size_t count = 1; count <= trace.events.size(); ++count) {
        const bool ends_frame =
            std::holds_alternative<FrameMarker>(trace.events[count - 1]) || count == trace.events.size();
        if (ends_frame && frames++ == frame) return trace.events.resize(count);
    }
    throw Error({.cause = fmt::format("there is no frame {}: the trace has {}, counted from 0", frame, frames)});
}

}  // namespace pica200
