#include "pica200/assets/import/assimp/trial.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <memory>

#include "pica200/assets/load.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr unsigned kTrialSeconds = 120;

/// So that a crash is quick and silent, and runs none of the program's handlers.
void prepare_to_crash() {
    constexpr rlim_t kUsualStackBytes = 8 << 20;
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM}) (void)std::signal(signal, SIG_DFL);
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    rlimit stack{};
    ::getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = std::min(stack.rlim_cur, kUsualStackBytes);
    ::setrlimit(RLIMIT_STACK, &stack);
    ::close(STDERR_FILENO);
    ::alarm(kTrialSeconds);
}

}  // namespace

void require_survives(const std::function<void()>& parse) {
    // The child's exit status would not do: it is lost in a program that ignores SIGCHLD.
    void* page = ::mmap(nullptr, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) throw std::bad_alloc();
    const std::shared_ptr<bool> survived(static_cast<bool*>(page), [](bool* flag) { ::munmap(flag, sizeof(bool)); });

    const pid_t child = ::fork();
    if (child < 0) return;  // a limit on processes is no reason to refuse a model
    if (child == 0) {
        prepare_to_crash();
        try {
            parse();
        } catch (...) {  // NOLINT(bugprone-empty-catch): the real parse will throw it again
        }
        *survived = true;
        ::_exit(0);
    }
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (*survived) return;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        throw Error({.cause = fmt::format("cannot import the model: parsing it takes over {} seconds", kTrialSeconds),
                     .remedy = "export it again; glTF 2 (.glb) is the surest format"});
    }
    throw Error(
        {.cause = fmt::format("cannot import the model: its nodes nest deeper than the limit of {}, it contains "
                              "itself, or it is damaged",
                              kMaxNodeDepth),
         .remedy = "flatten the hierarchy and export it again; glTF 2 (.glb) is the surest format"});
}

}  // namespace pica200
