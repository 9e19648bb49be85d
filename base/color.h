#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200 {

/// Eight bits a channel, 255 meaning 1.0. Alpha is straight, not premultiplied.
struct Rgba8 {
    u8 r = 0;
    u8 g = 0;
    u8 b = 0;
    u8 a = 0;

    friend constexpr bool operator==(Rgba8, Rgba8) = default;

    /// Channel 0 is red and 3 is alpha.
    constexpr u8 operator[](std::size_t channel) const { return static_cast<u8>(word() >> (8 * channel)); }

    /// Red in the low byte, as colour registers hold it.
    [[nodiscard]] constexpr u32 word() const { return u32{r} | u32{g} << 8 | u32{b} << 16 | u32{a} << 24; }
    static constexpr Rgba8 from_word(u32 word) {
        return {static_cast<u8>(word), static_cast<u8>(word >> 8), static_cast<u8>(word >> 16),
                static_cast<u8>(word >> 24)};
    }
};

/// Reads RRGGBB or RRGGBBAA in any letter case, with or without a leading '#'.
std::optional<Rgba8> parse_hex_color(std::string_view text);
/// Writes "#rrggbb", with alpha only when it is not 255.
std::string hex_color(Rgba8 color);

}  // namespace pica200
