#include "pica200/cli/framework/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200::cli {

u32 parse_unsigned(std::string_view text, u32 min, u32 max) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    const std::string_view digits = text.substr(is_hex ? 2 : 0);
    u32 value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, is_hex ? 16 : 10);
    if (error == std::errc::invalid_argument || end != digits.data() + digits.size()) {
        throw Error({.cause = fmt::format("\"{}\" is not a whole number", text),
                     .remedy = "write it in decimal, or in hexadecimal after 0x"});
    }
    if (error != std::errc() || value < min || value > max)
        throw Error({.cause = fmt::format("{} is not from {} to {}", text, min, max)});
    return value;
}

double parse_real(std::string_view text, double min, double max) {
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size())
        throw Error({.cause = fmt::format("\"{}\" is not a number", text), .remedy = "write it like 1.5"});
    if (!(value >= min && value <= max)) throw Error({.cause = fmt::format("{} is not from {} to {}", text, min, max)});
    return value;
}

std::vector<std::string> split_value(std::string_view text, char separator, std::string_view form) {
    std::vector<std::string> parts;
    for (auto more = std::count(form.begin(), form.end(), separator); more > 0; --more) {
        const std::size_t end = text.find(separator);
        if (end == std::string_view::npos || end + 1 == text.size())
            throw Error({.cause = fmt::format("expected {}", form)});
        parts.emplace_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.emplace_back(text);
    return parts;
}

Option& Options::add(std::string names, std::string value_name, std::string help,
                     std::function<void(const std::string&)> take) {
    options_.push_back({std::move(names), std::move(value_name), std::move(help), std::move(take), group_});
    return options_.back();
}

Option& Options::flag(std::string names, std::string help, bool& value) {
    return add(std::move(names), "", std::move(help), [&value](const std::string& /*given*/) { value = true; });
}

Option& Options::choice(std::string names, std::string help, std::span<const std::string_view> choices,
                        std::function<void(std::size_t)> take) {
    std::string listed;
    for (const std::string_view name : choices) listed += fmt::format("{}{}", listed.empty() ? "" : "|", name);
    const auto find = [kept = std::vector<std::string>(choices.begin(), choices.end()),
                       take = std::move(take)](const std::string& given) {
        const std::vector<std::string_view> known(kept.begin(), kept.end());
        const auto position = find_name(known, given);
        if (!position) throw Error({.cause = "unknown value", .remedy = list_choices(known, given)});
        take(*position);
    };
    return add(std::move(names), listed, std::move(help), find).suggest(choices);
}

void Options::threads() {
    constexpr u32 kMaxThreads = 256;
    whole("--threads", "N", "Threads to use; the default, 0, is one for each core", threads_, 0, kMaxThreads);
}

}  // namespace pica200::cli
