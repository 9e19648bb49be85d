#include "pica200/assets/import/file_names.h"

#include <algorithm>
#include <bit>

#include "pica200/base/integers.h"

namespace pica200 {
namespace {

/// The length of the UTF-8 sequence that starts the text, or 0 if none does.
std::size_t sequence_length(std::string_view text) {
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<u8>(text[0])));
    if (length == 0) return 1;
    if (length == 1 || length > 4 || length > text.size()) return 0;
    const auto continues = [](char byte) { return std::countl_one(static_cast<u8>(byte)) == 1; };
    return std::all_of(text.begin() + 1, text.begin() + length, continues) ? length : 0;
}

}  // namespace

std::string as_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        const auto byte = static_cast<u8>(text[0]);
        if (length == 0) result += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
        result += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string folded_name(std::string_view name) {
    // The plain letters under U+00C0 to U+00DF, and again under U+00E0 to U+00FF.
    constexpr std::string_view kPlainLetters = "aaaaaaaceeeeiiiidnoooooxouuuuyty";
    constexpr u8 kLatinLetterLead = 0xC3;
    constexpr u8 kCombiningMarkLead = 0xCC;
    const std::string text = as_utf8(name);
    std::string folded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<u8>(text[i]);
        if (byte == kLatinLetterLead) {
            folded += kPlainLetters[static_cast<u8>(text[++i]) % kPlainLetters.size()];
        } else if (byte == kCombiningMarkLead) {
            ++i;
        } else {
            folded += static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
        }
    }
    return folded;
}

std::string UniqueNames::claim(std::string_view wanted) {
    std::string base = as_utf8(wanted);
    int& uses = uses_[base];
    if (++uses == 1) return base;
    while (!uses_.emplace(base + "." + std::to_string(uses), 1).second) ++uses;
    return base + "." + std::to_string(uses);
}

}  // namespace pica200
