#include "pica200/golden/pages/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/embedded.h"

namespace pica200 {

EmbeddedFiles page_files();

namespace {

/// The length of the character that `text` starts with, or 0 if XML has no place for it.
std::size_t xml_character_length(std::string_view text) {
    const auto lead = static_cast<u8>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) return lead >= ' ' || lead == '\n' || lead == '\t' ? 1 : 0;
    if (length == 1 || length > 4 || length > text.size()) return 0;
    u32 code = bit_field(lead, 0, 7 - length);
    for (const char next : text.substr(1, length - 1)) {
        if (std::countl_one(static_cast<u8>(next)) != 1) return 0;
        code = code << 6 | bit_field(static_cast<u8>(next), 0, 6);
    }
    const u32 lowest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool is_excluded = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code < lowest || is_excluded ? 0 : length;
}

std::string_view page_file(std::string_view name, std::string_view extension) {
    return find_embedded(page_files(), fmt::format("{}{}", name, extension)).value_or("");
}

/// A page's script imports page.js in its first line. Here the two are one module, so that line is left out.
std::string page_script(std::string_view name) {
    const std::string_view own = page_file(name, ".js");
    return fmt::format("{}{}", page_file("page", ".js"), own.substr(own.find('\n') + 1));
}

}  // namespace

std::string escape_markup(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const std::size_t length = xml_character_length(text);
        switch (text[0]) {
            case '&': escaped += "&amp;"; break;
            case '<': escaped += "&lt;"; break;
            case '>': escaped += "&gt;"; break;
            case '"': escaped += "&quot;"; break;
            case '\'': escaped += "&#39;"; break;
            default: escaped += length == 0 ? "\uFFFD" : text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return escaped;
}

std::string png_data_url(ByteView png) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string url = "data:image/png;base64,";
    for (std::size_t start = 0; start < png.size(); start += 3) {
        const std::size_t count = std::min<std::size_t>(3, png.size() - start);
        u32 group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= u32{png[start + i]} << (16 - 8 * i);
        for (unsigned i = 0; i < 4; ++i) url += i <= count ? kDigits[bit_field(group, 18 - 6 * i, 6)] : '=';
    }
    return url;
}

std::string html_page(std::string_view name, std::string_view title, std::string_view body) {
    return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
{}
<script type="module">
{}</script>
</body>
</html>
)",
                       escape_markup(title), page_file("page", ".css"), page_file(name, ".css"), body,
                       page_script(name));
}

}  // namespace pica200
