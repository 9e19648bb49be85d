#pragma once

#include <functional>

namespace pica200 {

/// Runs `work` to its end even if Ctrl-C or its like arrives, on any thread, and then lets that take its course.
void without_interrupts(const std::function<void()>& work);

}  // namespace pica200
