// Commands that are printed for a user to paste.
#pragma once

#include <string>
#include <string_view>

#include "pica200/base/files.h"

namespace pica200 {

/// One argument for a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

/// The same for a file, which must not look like an option either.
std::string shell_path(const Path& file);

}  // namespace pica200
