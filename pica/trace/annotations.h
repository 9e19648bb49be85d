// The part of a trace file that follows the stream. docs/traces.md gives its layout.
#pragma once

#include "pica200/base/byte_stream.h"
#include "pica200/pica/trace/trace.h"

namespace pica200 {

/// Empty if the rest of the file is empty, or is some other program's.
Annotations read_annotations(const ByteReader& rest);
void append_annotations(Bytes& file, const Annotations& annotations);

/// The label of a draw, or null.
const DrawLabel* label_of_draw(const Annotations& annotations, u32 draw);

}  // namespace pica200
