// Runs the real program, as a user would.
#pragma once

#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {

struct ProgramRun {
    int exit = 0;
    std::string out;
    std::string err;
};

/// A shell command, run in `folder` with the program on the PATH: `run_in(folder, "pica200 presets")`.
ProgramRun run_in(const ScratchFolder& folder, const std::string& command);

}  // namespace pica200::test
