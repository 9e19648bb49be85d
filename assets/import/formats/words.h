// Lines and words of the text formats. Each `take_` function removes what it returns from the front of the text.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace pica200 {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

constexpr std::string_view without_blanks(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

constexpr std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

constexpr std::string_view take_word(std::string_view& line) {
    line = without_blanks(line);
    const std::string_view word(line.begin(), std::find_if(line.begin(), line.end(), is_blank));
    line.remove_prefix(word.size());
    return word;
}

/// Nothing unless the whole word is a number.
template <class Number>
std::optional<Number> number_in(std::string_view word) {
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

}  // namespace pica200
