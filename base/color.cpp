#include "pica200/base/color.h"

#include <fmt/core.h>

#include <charconv>

namespace pica200 {

std::optional<Rgba8> parse_hex_color(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    if (text.size() != 6 && text.size() != 8) return std::nullopt;
    u32 value = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value, 16).ptr != end) return std::nullopt;
    if (text.size() == 6) value = value << 8 | 0xFF;
    return Rgba8{static_cast<u8>(value >> 24), static_cast<u8>(value >> 16), static_cast<u8>(value >> 8),
                 static_cast<u8>(value)};
}

std::string hex_color(Rgba8 color) {
    const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
    return color.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, color.a);
}

}  // namespace pica200
