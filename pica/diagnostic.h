// What a console would do differently from the obvious reading of a trace.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pica200/base/integers.h"

namespace pica200 {

enum class Severity : u8 {
    Warning,  ///< misdraws, is refused by a library, or rests on a single report
    Hang,     ///< documented to stop a console
};

/// Each distinct cause is reported once, where it first occurs.
struct Diagnostic {
    Severity severity = Severity::Warning;
    std::string_view rule;  ///< a fixed name such as "adjacent-mova"
    u32 frame = 0;          ///< both count from 0 through the trace
    u32 draw = 0;
    std::string place;  ///< "frame 0, draw 3, register DEPTHMAP_SCALE"
    std::string cause;
    std::string remedy;
    u64 count = 1;       ///< how often it occurred
    std::string part{};  ///< the end of `place`: "register DEPTHMAP_SCALE"
};

/// "hang[rule]: place: cause", then "  fix: remedy" on a line of its own.
std::string to_string(const Diagnostic& diagnostic);

/// One more entry says that a rule has further causes.
inline constexpr std::size_t kMostCausesOfARule = 32;

/// Merges the diagnostics of several replays: the earliest of each cause, in the order of their frames.
std::vector<Diagnostic> first_of_each_cause(std::vector<Diagnostic> all);

/// For a trace that was one frame of a sequence.
Diagnostic in_frame(Diagnostic diagnostic, u32 frame);

}  // namespace pica200
