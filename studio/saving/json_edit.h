#pragma once

#include "pica200/base/json.h"

namespace pica200::studio {

/// JSON text that means `wanted`, made from `text` by rewriting only the values that differ. Comments, layout and line
/// ends stay as their author left them. New keys go last. It is an Error if `text` is not JSON.
std::string edit_json_text(std::string_view text, const Json& wanted);

}  // namespace pica200::studio
