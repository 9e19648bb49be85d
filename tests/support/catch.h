// Catch2 version 2 or 3, whichever is installed.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;  // NOLINT(google-global-names-in-headers): version 2 declares it globally
#else
#include <catch2/catch.hpp>
#endif

#include <string>
#include <string_view>

/// `CHECK_THAT(text, has_text("part"))`; the two versions name this matcher differently.
inline auto has_text(std::string_view part) {
#if __has_include(<catch2/catch_all.hpp>)
    return Catch::Matchers::ContainsSubstring(std::string(part));
#else
    return Catch::Matchers::Contains(std::string(part));
#endif
}
