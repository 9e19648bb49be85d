#include "pica200/base/os/interrupts.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace pica200 {
namespace {

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

// Handlers belong to the whole process, so these do too. A mask would cover only the calling thread.
std::mutex interrupt_handlers;
std::atomic<int> held_interrupt = 0;

class HeldInterrupts {
public:
    HeldInterrupts() {
        struct sigaction hold {};
        hold.sa_handler = [](int number) { held_interrupt = number; };
        hold.sa_flags = SA_RESTART;
        for (std::size_t i = 0; i < kInterrupts.size(); ++i) sigaction(kInterrupts[i], &hold, &previous_[i]);
    }
    HeldInterrupts(const HeldInterrupts&) = delete;
    HeldInterrupts& operator=(const HeldInterrupts&) = delete;
    ~HeldInterrupts() {
        for (std::size_t i = 0; i < kInterrupts.size(); ++i) sigaction(kInterrupts[i], &previous_[i], nullptr);
        if (const int number = held_interrupt.exchange(0)) std::raise(number);
    }

private:
    std::array<struct sigaction, kInterrupts.size()> previous_{};
};

}  // namespace

void without_interrupts(const std::function<void()>& work) {
    const std::scoped_lock lock(interrupt_handlers);
    const HeldInterrupts held;
    work();
}

}  // namespace pica200
