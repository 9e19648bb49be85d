// One file for each command defines its function. main.cpp lists them in the order of the help.
#pragma once

#include "pica200/cli/framework/command.h"

namespace pica200::cli {

std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_presets_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_bake_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_studio_command();
/// These two describe all of `commands`, which must outlive them.
std::unique_ptr<Command> make_manual_command(const Commands& commands);
std::unique_ptr<Command> make_completion_command(const Commands& commands);

}  // namespace pica200::cli
