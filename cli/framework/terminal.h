// Results go to standard output and everything else to standard error, so that results can be piped.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace pica200::cli {

/// Both end the text with a newline if it has none, and show control characters from users' files as '?'.
void print_result(std::string_view text);
void print_note(std::string_view text);

/// Throws if some result could not be written.
void finish_output();

/// "1 case", "2 cases"
std::string counted(std::size_t count, std::string_view noun);

/// Runs work that cannot count its steps. On a terminal, the seconds that it has taken show from the first on.
void show_activity(const std::string& label, const std::function<void()>& work);

/// Shown only on a terminal, and only once the work has taken a noticeable time. Any thread may advance it.
class ProgressBar {
public:
    ProgressBar(std::string label, std::size_t total);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void advance() { show(++done_); }
    void show(std::size_t done);

private:
    std::mutex mutex_;
    std::string label_;
    std::size_t total_;
    std::atomic<std::size_t> done_ = 0;
    bool is_visible_ = false;
    bool is_terminal_;
    std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
};

}  // namespace pica200::cli
