#pragma once

#include "pica200/base/bytes.h"

namespace pica200 {

/// Rewrites the ordinary forms of a text format that Assimp misreads. Throws Error for UTF-16.
void tidy_model_text(std::string_view extension, Bytes& content);

}  // namespace pica200
