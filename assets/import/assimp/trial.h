// Assimp follows nested blocks, parents and references by recursion, in dozens of formats and with no limit. A file
// that nests deeply or refers to itself overflows the stack, and no program can recover from that. So a file that is
// not known to be shallow is first parsed in a copy of this process.
#pragma once

#include <functional>

namespace pica200 {

/// Runs `parse` in a child process, and throws Error if that crashes or never ends. Nothing that it does has any effect
/// here. It must not use threads.
void require_survives(const std::function<void()>& parse);

}  // namespace pica200
