// A file for each frame, named by a pattern such as frames/walk-####.png.
#pragma once

#include "pica200/base/output/output_files.h"

namespace pica200::cli {

bool is_numbered(const Path& pattern);

/// With the frame's number in place of the first run of # in the file's name.
Path numbered(const Path& pattern, u32 frame);

/// Mentions the files that fit the pattern and are not among the outputs, since a video tool would read them too.
void note_stale_frames(const Path& pattern, const OutputFiles& outputs);

}  // namespace pica200::cli
