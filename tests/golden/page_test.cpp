#include "pica200/golden/pages/page.h"

#include "support/catch.h"

namespace pica200 {

TEST_CASE("Markup characters and bytes that XML cannot hold stay harmless") {
    CHECK(escape_markup("<a href=\"x\">Zoé & 'ピ' 🎨</a>") ==
          "&lt;a href=&quot;x&quot;&gt;Zoé &amp; &#39;ピ&#39; 🎨&lt;/a&gt;");
    CHECK(escape_markup("caf\xE9 \x01") == "caf\uFFFD \uFFFD");
    CHECK(escape_markup("\xC0\xBC") == "\uFFFD\uFFFD");  // an overlong '<'
    CHECK(escape_markup("\xED\xA0\x80") == "\uFFFD\uFFFD\uFFFD");
    CHECK_THAT(html_page("none", "</title>", ""), has_text("<title>&lt;/title&gt;</title>"));
}

TEST_CASE("Data URLs match the test vectors of RFC 4648") {
    CHECK(png_data_url(bytes_of("foob")) == "data:image/png;base64,Zm9vYg==");
    CHECK(png_data_url(bytes_of("fooba")) == "data:image/png;base64,Zm9vYmE=");
    CHECK(png_data_url(bytes_of("foobar")) == "data:image/png;base64,Zm9vYmFy");
}

}  // namespace pica200
