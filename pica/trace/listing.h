// A trace as text for people: named registers with their fields, uniforms as numbers, shaders as assembly.
#pragma once

#include <functional>

#include "pica200/pica/gpu.h"

namespace pica200 {

/// Each counter with its name, such as "fragments_passed".
std::vector<std::pair<std::string_view, u64>> named_counters(const Counters& counters);

/// On one line.
std::string describe_counters(const Counters& counters);

/// Runs the trace on `gpu`, so that lists which were jumped to, or written by the chip, are listed as they ran.
/// `print` gets one line at a time. If the trace cannot be run, the lines up to that point come before the Error.
void list_trace(const Trace& trace, Gpu& gpu, const std::function<void(std::string_view)>& print);

}  // namespace pica200
