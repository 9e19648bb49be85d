// Lets a command that works through many inputs outlive one that crashes it, as a damaged model can inside an importer.
#pragma once

#include <map>

#include "pica200/base/error.h"
#include "pica200/cli/framework/command.h"

namespace pica200::cli {

/// A part of the command's work that can be tried alone. It writes nothing.
struct Suspect {
    std::string name;
    std::function<void()> run;
};

/// By the name of each suspect that crashes: what to tell the user.
using Crashes = std::map<std::string, Problem>;

/// Runs `work` in a child process. If that crashes, the suspects are tried one by one, and `work` starts again with
/// those that it must leave out. It must therefore print and write nothing until its inputs are behind it.
///
/// Call this before any thread has started. It returns in the child too, which then ends as the program would.
Exit survive_crashes(const std::function<Exit(const Crashes&)>& work,
                     const std::function<std::vector<Suspect>()>& suspects);

}  // namespace pica200::cli
