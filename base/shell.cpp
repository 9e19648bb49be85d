#include "pica200/base/shell.h"

namespace pica200 {

std::string shell_word(std::string_view text) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
    if (!text.empty() && text.find_first_not_of(kPlain) == std::string::npos) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
    return word + '\'';
}

std::string shell_path(const Path& file) {
    return shell_word((file.string().starts_with('-') ? "./" : "") + file.string());
}

}  // namespace pica200
