#pragma once

#include "pica200/base/files.h"

namespace pica200 {

/// `read_model_file`, with the ordinary forms of a text format that its parser misreads put right. `extension` names
/// the format. Throws Error for UTF-16.
Bytes read_tidy_model_file(const Path& path, std::string_view extension);

}  // namespace pica200
