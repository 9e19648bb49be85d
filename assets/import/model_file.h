#pragma once

#include "pica200/base/files.h"

namespace pica200 {

/// The content of a model, or of a buffer or material library that it names. Throws Error if it is missing, empty,
/// too large or only a Git LFS pointer.
Bytes read_model_file(const Path& path);

/// The text without its byte-order mark. Throws Error if it is UTF-16.
std::string_view utf8_text(std::string_view text);

}  // namespace pica200
