// Telling the kinds of file that pica200 writes from each other, and from a user's own files.
#pragma once

#include "pica200/base/files.h"

namespace pica200 {

/// Throws Error unless `existing` is empty, or the same kind of file as `content`.
void require_same_kind(const Path& existing, ByteView content);

}  // namespace pica200
