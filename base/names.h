// Names as people type them: in any letter case, and sometimes misspelt.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pica200 {

/// With ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

/// Whether two names differ at most in the case of ASCII letters.
bool same_name(std::string_view a, std::string_view b);

/// The position of `name` in `names`: an exact match, else the first that differs only in case.
std::optional<std::size_t> find_name(std::span<const std::string_view> names, std::string_view name);

/// The one of `names` that `unknown` may be a misspelling of.
std::optional<std::string_view> nearest_name(std::span<const std::string_view> names, std::string_view unknown);

/// A remedy for an unknown name: the nearest of `names`, if one is near, and all of them.
std::string list_choices(std::span<const std::string_view> names, std::string_view unknown);

/// The pieces between separators, empty ones too.
std::vector<std::string_view> split_at(std::string_view text, char separator);

/// The name of an enumerator in its `names_of` table, or its number if it has none.
template <class Enum>
std::string enum_name(Enum value) {
    const auto names = names_of(value);
    const auto code = static_cast<std::size_t>(value);
    return code < names.size() && !names[code].empty() ? std::string(names[code]) : std::to_string(code);
}

/// The `name` member of each item.
template <class Range>
std::vector<std::string_view> names_in(const Range& items) {
    std::vector<std::string_view> names;
    names.reserve(std::size(items));
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

}  // namespace pica200
