#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200::assembler {

struct Place {
    std::string_view file;
    std::size_t line = 0;
    std::size_t column = 0;

    [[noreturn]] void fail(std::string cause, std::string remedy = {}) const;
};

struct Word {
    std::string_view text;
    Place place;
};

/// Splits one line, without its comment, into tokens. Spaces may stand between any two.
class Scanner {
public:
    Scanner(std::string_view line, std::string_view file, std::size_t number);

    /// Where the next token starts.
    [[nodiscard]] Place place() const { return {file_, line_, position_ + 1}; }
    [[nodiscard]] bool at_end() const { return position_ == text_.size(); }
    [[nodiscard]] bool at_digit() const;

    bool accept(char symbol);
    void expect(char symbol);
    void expect_end() const;

    /// `what` describes the token in the error when it is absent.
    Word identifier(std::string_view what);
    u32 decimal(std::string_view what, u32 max);
    /// A whole number, modulo 256.
    u8 byte();
    float real();
    /// The text up to a closing quote, if an opening one is next.
    std::optional<std::string_view> quoted();

private:
    [[nodiscard]] std::string_view rest() const { return text_.substr(position_); }
    void advance(std::size_t count);
    [[noreturn]] void expected(std::string_view what) const;

    std::string_view text_;
    std::string_view file_;
    std::size_t line_;
    std::size_t position_ = 0;
};

}  // namespace pica200::assembler
