#include "pica200/pica/trace/trace.h"

#include <fmt/core.h>

#include <algorithm>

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

const DrawLabel* label_of(const Annotations& annotations, u32 draw) {
    const auto& labels = annotations.labels;
    const auto next = std::partition_point(labels.begin(), labels.end(),
                                           [&](const DrawLabel& label) { return label.first_draw <= draw; });
    return next == labels.begin() ? nullptr : &*std::prev(next);
}

}  // namespace pica200
