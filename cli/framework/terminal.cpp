#include "pica200/cli/framework/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <future>

#include "pica200/base/error.h"

namespace pica200::cli {
namespace {

void print_lines(std::FILE* stream, std::string_view text) {
    std::string lines(text);
    const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7F; };
    std::replace_if(lines.begin(), lines.end(), is_control, '?');
    if (!lines.ends_with('\n')) lines += '\n';
    std::fwrite(lines.data(), 1, lines.size(), stream);
}

}  // namespace

void print_result(std::string_view text) { print_lines(stdout, text); }

void print_note(std::string_view text) {
    std::fflush(stdout);  // keeps the order when both go to one file
    print_lines(stderr, text);
}

void finish_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error({.cause = "cannot write to standard output"});
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void show_activity(const std::string& label, const std::function<void()>& work) {
    if (isatty(STDERR_FILENO) == 0) return work();
    std::future<void> clock;
    std::promise<void> working;  // its end stops the clock, also if the work throws
    clock = std::async(std::launch::async, [&label, end = working.get_future()] {
        for (int seconds = 1; end.wait_for(std::chrono::seconds(1)) == std::future_status::timeout; ++seconds)
            std::fputs(fmt::format("{}: {} s\r", label, seconds).c_str(), stderr);
        std::fputs("\x1B[K", stderr);
    });
    work();
}

ProgressBar::ProgressBar(std::string label, std::size_t total)
    : label_(std::move(label)), total_(std::max<std::size_t>(total, 1)), is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (is_visible_) std::fputs("\r\x1B[K", stderr);
}

void ProgressBar::show(std::size_t done) {
    constexpr std::size_t kWidth = 30;
    constexpr std::chrono::milliseconds kInterval{100};
    if (!is_terminal_) return;
    const std::scoped_lock lock(mutex_);
    done = std::min(done, total_);
    const auto now = std::chrono::steady_clock::now();
    if (now - last_drawn_ < kInterval) return;
    last_drawn_ = now;
    is_visible_ = true;
    const std::string bar(kWidth * done / total_, '#');
    std::fputs(fmt::format("\r{} [{:<{}}] {}/{}", label_, bar, kWidth, done, total_).c_str(), stderr);
}

}  // namespace pica200::cli
