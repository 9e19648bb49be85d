// The `pica200 render` command that draws what the studio shows.
#pragma once

#include "pica200/base/json.h"

namespace pica200::studio {

using Words = std::vector<std::string>;

/// The model and options that stand for a document; nothing if some of it has no option.
std::optional<Words> render_arguments(const Json& document);

/// Quoted for a POSIX shell.
std::string shell_line(const Words& words);

}  // namespace pica200::studio
