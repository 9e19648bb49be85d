#include <csignal>

#include "pica200/base/heap.h"
#include "pica200/cli/commands.h"

int main(int argc, char** argv) {
    pica200::prepare_heap();
    using namespace pica200::cli;
    // A file that outgrows its quota should be an error like any other.
    std::signal(SIGXFSZ, SIG_IGN);
    Commands commands;
    commands.push_back(make_render_command());
    commands.push_back(make_studio_command());
    commands.push_back(make_presets_command());
    commands.push_back(make_replay_command());
    commands.push_back(make_test_command());
    commands.push_back(make_diff_command());
    commands.push_back(make_explain_command());
    commands.push_back(make_inspect_command());
    commands.push_back(make_check_command());
    commands.push_back(make_bake_command());
    commands.push_back(make_export_command());
    commands.push_back(make_manual_command(commands));
    commands.push_back(make_completion_command(commands));
    return static_cast<int>(run_command_line(commands, {argv, static_cast<std::size_t>(argc)}));
}
