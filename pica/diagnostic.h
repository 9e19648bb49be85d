// What a console would do differently from the obvious reading of a trace.
#pragma once

#include <string>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200 {

enum class Severity : u8 {
    Warning,  ///< misdraws, is refused by a library, or rests on a single report
    Hang,     ///< documented to stop a console
};

/// Each rule is reported once, where it is first broken.
struct Diagnostic {
    Severity severity = Severity::Warning;
    std::string_view rule;  ///< a fixed name such as "adjacent-mova"
    u32 frame = 0;          ///< both count from 0 through the trace
    u32 draw = 0;
    std::string place;  ///< "frame 0, draw 3, register DEPTHMAP_SCALE"
    std::string cause;
    std::string remedy;
    u64 count = 1;  ///< how often the rule was broken
};

/// "hang[rule]: place: cause", then "  fix: remedy" on a line of its own.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace pica200
