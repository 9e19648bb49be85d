// The frame of every self-contained HTML page, and the escaping that keeps users' text as text.
#pragma once

#include <string>
#include <string_view>

#include "pica200/base/bytes.h"

namespace pica200 {

/// Safe as content or as a quoted attribute, in HTML and XML. What XML cannot hold (control characters, bytes that
/// are not UTF-8) becomes U+FFFD.
std::string escape_markup(std::string_view text);

/// For the `src` of an image.
std::string png_data_url(ByteView png);

/// `name` picks this folder's NAME.css and NAME.js, where they exist, on top of page.css and page.js. `body` is markup.
/// The page may load nothing from outside itself.
std::string html_page(std::string_view name, std::string_view title, std::string_view body);

}  // namespace pica200
