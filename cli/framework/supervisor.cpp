#include "pica200/cli/framework/supervisor.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "pica200/base/error.h"
#include "pica200/cli/framework/terminal.h"

namespace pica200::cli {
namespace {

struct Ending {
    int exit_code = 0;
    int crash = 0;  ///< a signal
};

/// Nothing in the child. In the parent, how the child ended.
std::optional<Ending> fork_and_wait() {
    // A system that is out of memory sends SIGKILL.
    constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGKILL};
    finish_output();
    std::signal(SIGCHLD, SIG_DFL);  // if the caller ignores it, the child's status is thrown away
    const pid_t child = ::fork();
    if (child < 0) throw Error({.cause = fmt::format("cannot start a process: {}", std::strerror(errno))});
    if (child == 0) {
#ifdef __linux__
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);  // whoever stops the parent means to stop the work
#endif
        return std::nullopt;
    }
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFEXITED(status)) return Ending{.exit_code = WEXITSTATUS(status)};
    if (std::ranges::count(kCrashSignals, WTERMSIG(status)) == 0) std::raise(WTERMSIG(status));
    return Ending{.crash = WTERMSIG(status)};
}

/// Each child goes on from where the one before it crashed, so all suspects together run once.
Crashes find_crashes(const std::vector<Suspect>& suspects) {
    using Counter = std::atomic<std::size_t>;
    void* shared = ::mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    Counter& current = *new (shared) Counter(0);
    ProgressBar progress("Finding what crashed", suspects.size());
    Crashes crashes;
    for (; current < suspects.size(); ++current) {
        const std::optional<Ending> ending = fork_and_wait();
        if (!ending) {
            for (; current < suspects.size(); ++current) {
                progress.show(current);
                try {
                    suspects[current].run();
                } catch (...) {
                    // An error is no crash, and the work itself will report it.
                }
            }
            ::_exit(0);
        }
        if (ending->crash == 0 || current == suspects.size()) break;
        crashes[suspects[current].name] = {
            .cause = fmt::format("pica200 crashed on it ({})", ::strsignal(ending->crash)),
            .remedy = "if its files are damaged, export them again; otherwise report this"};
    }
    ::munmap(shared, sizeof(Counter));
    return crashes;
}

}  // namespace

Exit survive_crashes(const std::function<Exit(const Crashes&)>& work,
                     const std::function<std::vector<Suspect>()>& suspects) {
    std::optional<Ending> ending = fork_and_wait();
    if (!ending) return work({});
    if (ending->crash != 0) {
        const Crashes crashes = find_crashes(suspects());
        ending = fork_and_wait();
        if (!ending) return work(crashes);
    }
    if (ending->crash == 0) return static_cast<Exit>(ending->exit_code);
    throw Error({.cause = fmt::format("crashed ({}), and no single input is to blame", ::strsignal(ending->crash)),
                 .remedy = "if memory ran out, use fewer --threads; otherwise report this"});
}

}  // namespace pica200::cli
