#include "pica200/base/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace pica200 {
namespace {

constexpr std::size_t kMaxListedNames = 100;
constexpr std::size_t kMaxComparedLength = 64;

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool same_letter(char a, char b) { return lower_letter(a) == lower_letter(b); }

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
            diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::optional<std::string_view> nearest_name(std::span<const std::string_view> names, std::string_view unknown) {
    if (unknown.size() > kMaxComparedLength) return std::nullopt;
    std::optional<std::string_view> nearest;
    std::size_t least = 2 * std::min(unknown.size(), 3 + unknown.size() / 6);
    for (const std::string_view name : names) {
        // Of two equally near names, the one of the same length is meant: its letters were swapped.
        const std::size_t distance =
            2 * edit_distance(name.substr(0, kMaxComparedLength), unknown) + (name.size() == unknown.size() ? 0 : 1);
        if (distance >= least) continue;
        least = distance;
        nearest = name;
    }
    return nearest;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::transform(lower.begin(), lower.end(), lower.begin(), lower_letter);
    return lower;
}

bool same_name(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, same_letter); }

std::optional<std::size_t> find_name(std::span<const std::string_view> names, std::string_view name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        found = std::ranges::find_if(names, [&](std::string_view other) { return same_name(other, name); });
    }
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size(); start += pieces.back().size() + 1) {
        pieces.push_back(text.substr(start, text.find(separator, start) - start));
    }
    return pieces;
}

std::string list_choices(std::span<const std::string_view> names, std::string_view unknown) {
    if (names.empty()) return "there are none to choose from";
    std::string text;
    if (const auto nearest = nearest_name(names, unknown)) text = fmt::format("did you mean \"{}\"? ", *nearest);
    const std::size_t listed = std::min(names.size(), kMaxListedNames);
    for (std::size_t i = 0; i < listed; ++i) text += fmt::format("{}{}", i == 0 ? "choose from: " : ", ", names[i]);
    if (listed < names.size()) text += fmt::format(" and {} more", names.size() - listed);
    return text;
}

}  // namespace pica200
