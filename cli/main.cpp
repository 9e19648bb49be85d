#include <sys/mman.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "pica200/cli/commands.h"

namespace {

void prepare_process() {
    // A file that outgrows its quota should be an error like any other.
    std::signal(SIGXFSZ, SIG_IGN);
    // Each output stays open until all are ready, and an animation has thousands.
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

/// Faulting in small pages, again after each large block is freed, is a third of a short run.
void prepare_heap() {
#ifdef __GLIBC__
    constexpr int kHeapBytes = 30 << 20;
    constexpr std::size_t kHugePage = 2 << 20;
    mallopt(M_MMAP_THRESHOLD, kHeapBytes + kHugePage);
    mallopt(M_TRIM_THRESHOLD, 2 * kHeapBytes);
    // Each thread's own heap reserves 64 MiB of addresses, which soon uses up a limit on them.
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
    void* block = std::aligned_alloc(kHugePage, kHeapBytes - 2 * kHugePage);
    madvise(block, kHeapBytes - 2 * kHugePage, MADV_HUGEPAGE);
    std::free(block);
#endif
}

}  // namespace

int main(int argc, char** argv) {
    prepare_heap();
    using namespace pica200::cli;
    prepare_process();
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
