#include "pica200/pica/language/assembler/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "pica200/base/error.h"

namespace pica200::assembler {
namespace {

constexpr std::string_view kSpaces = " \t\r\f\v";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

}  // namespace

void Place::fail(std::string cause, std::string remedy) const {
    throw Error({std::string(file), fmt::format("{}:{}", line, column), std::move(cause), std::move(remedy)});
}

Scanner::Scanner(std::string_view line, std::string_view file, std::size_t number)
    : text_(line.substr(0, line.find(';'))), file_(file), line_(number) {
    advance(0);
}

bool Scanner::at_digit() const { return !at_end() && is_digit(text_[position_]); }

bool Scanner::accept(char symbol) {
    if (!rest().starts_with(symbol)) return false;
    advance(1);
    return true;
}

void Scanner::expect(char symbol) {
    if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
}

void Scanner::expect_end() const {
    if (!at_end()) expected("the end of the line");
}

Word Scanner::identifier(std::string_view what) {
    const std::string_view text = rest();
    const auto length =
        static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_name_character) - text.begin());
    if (length == 0 || at_digit()) expected(what);
    const Word word{text.substr(0, length), place()};
    advance(length);
    return word;
}

u32 Scanner::decimal(std::string_view what, u32 max) {
    const std::string_view text = rest();
    u32 value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (!at_digit()) expected(what);
    if (error != std::errc() || value > max) place().fail(fmt::format("{} can be at most {}", what, max));
    advance(static_cast<std::size_t>(end - text.data()));
    return value;
}

u8 Scanner::byte() {
    const bool negative = !accept('+') && accept('-');
    const u32 magnitude = decimal("a whole number", std::numeric_limits<i32>::max());
    return static_cast<u8>(negative ? -magnitude : magnitude);
}

float Scanner::real() {
    const bool negative = !accept('+') && accept('-');
    const std::string_view text = rest();
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    double value = 0;
    const auto [end, error] = std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value,
                                              is_hex ? std::chars_format::hex : std::chars_format::general);
    if (error != std::errc()) expected("a number");
    advance(static_cast<std::size_t>(end - text.data()));
    accept('f');  // as C programmers write it
    return static_cast<float>(negative ? -value : value);
}

std::optional<std::string_view> Scanner::quoted() {
    if (!accept('"')) return std::nullopt;
    const std::string_view text = rest().substr(0, rest().find('"'));
    advance(text.size());
    expect('"');
    return text;
}

void Scanner::advance(std::size_t count) {
    position_ = std::min(text_.find_first_not_of(kSpaces, position_ + count), text_.size());
}

void Scanner::expected(std::string_view what) const {
    constexpr std::size_t kLongestQuote = 24;
    if (at_end()) place().fail(fmt::format("expected {} before the end of the line", what));
    place().fail(fmt::format("expected {}, not \"{}\"", what,
                             rest().substr(0, std::min(rest().find_first_of(kSpaces), kLongestQuote))));
}

}  // namespace pica200::assembler
