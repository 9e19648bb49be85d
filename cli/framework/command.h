// A command declares its options as plain data. Only parser.cpp knows the library that parses them.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pica200/base/output/output_files.h"

namespace pica200::cli {

/// An Error that leaves a command becomes BadInput.
enum class Exit : u8 { Done = 0, Failed = 1, BadInput = 2, WouldHang = 3 };

/// For the help and the manual page, in the order of their codes.
inline constexpr std::array<std::string_view, 4> kExitMeanings{
    "done, and everything matches", "a comparison or check failed", "bad usage or input; nothing was written",
    "a console would hang on this input; outputs are still written"};

struct Option {
    std::string names;       ///< "-o,--output", or "MODEL" for a positional argument
    std::string value_name;  ///< "FILE"; empty for a flag
    std::string help;
    /// Called with each value. An Error that names no file is reported with the option and its value.
    std::function<void(const std::string&)> take;
    std::string group;
    bool is_required = false;
    bool repeats = false;
    std::vector<std::string> suggestions;  ///< values that a shell offers

    [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
    Option& required() {
        is_required = true;
        return *this;
    }
    Option& repeated() {
        repeats = true;
        return *this;
    }
    template <class Names>
    Option& suggest(const Names& values) {
        suggestions.insert(suggestions.end(), std::begin(values), std::end(values));
        return *this;
    }
};

/// Parsers for option values. Each throws an Error that says what was expected.
u32 parse_unsigned(std::string_view text, u32 min = 0, u32 max = std::numeric_limits<u32>::max());  ///< or 0x...
double parse_real(std::string_view text, double min, double max);
/// Exactly as many parts as `form` has, such as "X,Y". The last part may hold the separator.
std::vector<std::string> split_value(std::string_view text, char separator, std::string_view form);

class Options {
public:
    /// The heading under which the help lists the options that follow.
    void group(std::string heading) { group_ = std::move(heading); }

    Option& add(std::string names, std::string value_name, std::string help,
                std::function<void(const std::string&)> take);
    Option& flag(std::string names, std::string help, bool& value);

    /// Into a string or a path, or an optional one.
    template <class Text>
    Option& text(std::string names, std::string value_name, std::string help, Text& value) {
        return add(std::move(names), std::move(value_name), std::move(help),
                   [&value](const std::string& given) { value = given; });
    }
    /// An option that may be given many times, into a vector of strings or paths.
    template <class Text>
    Option& list(std::string names, std::string value_name, std::string help, std::vector<Text>& values) {
        const auto append = [&values](const std::string& given) { values.emplace_back(given); };
        return add(std::move(names), std::move(value_name), std::move(help), append).repeated();
    }
    /// Into a u32 or an optional one.
    template <class Number>
    Option& whole(std::string names, std::string value_name, std::string help, Number& value, u32 min, u32 max) {
        return add(std::move(names), std::move(value_name), std::move(help),
                   [&value, min, max](const std::string& given) { value = parse_unsigned(given, min, max); });
    }
    /// Into a double or an optional one.
    template <class Number>
    Option& real(std::string names, std::string value_name, std::string help, Number& value, double min, double max) {
        return add(std::move(names), std::move(value_name), std::move(help),
                   [&value, min, max](const std::string& given) { value = parse_real(given, min, max); });
    }
    /// One of `choices` in any letter case; `take` gets its position.
    Option& choice(std::string names, std::string help, std::span<const std::string_view> choices,
                   std::function<void(std::size_t)> take);

    /// --threads, which also sizes the task arena that the command runs in.
    void threads();

    [[nodiscard]] const std::deque<Option>& all() const { return options_; }
    [[nodiscard]] u32 thread_count() const { return threads_; }

private:
    std::deque<Option> options_;
    std::string group_ = "Options";
    u32 threads_ = 0;
};

class Command {
public:
    struct Help {
        std::string name;
        std::string summary;
        std::vector<std::string> examples;  ///< each without the leading "pica200 "
    };

    virtual ~Command() = default;

    [[nodiscard]] virtual Help help() const = 0;
    virtual void declare(Options& options) = 0;
    virtual Exit run() = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// Parses the arguments, runs the chosen command and reports its errors.
Exit run_command_line(const Commands& commands, std::span<const char* const> arguments);

}  // namespace pica200::cli
