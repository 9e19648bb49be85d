#include "pica200/studio/saving/json_edit.h"

#include <algorithm>
#include <random>

#include "support/catch.h"

namespace pica200::studio {
namespace {

TEST_CASE("Editing JSON text leaves all else as it was", "[studio]") {
    const std::vector<std::array<std::string_view, 3>> cases{
        // text, wanted, result
        {R"({"a": 1.50, "b": 2})", R"({"a": 1.5, "b": 3})", R"({"a": 1.50, "b": 3})"},
        {"{\n  \"a\": 1, // one\n  \"b\": 2\n}", R"({"a": 1})", "{\n  \"a\": 1 // one\n  \n}"},
        {"{\n  \"a\": 1,\n  \"b\": 2\n}", R"({"b": 2})", "{\n  \"b\": 2\n}"},
        {"{\r\n\t\"a\": 1 // one\r\n}", R"({"a": 1, "b": [2]})", "{\r\n\t\"a\": 1, // one\r\n\t\"b\": [2]\r\n}"},
        {"\xEF\xBB\xBF/* } */{\"a\\\"\": \"//\"} // end", R"({"a\"": 1})", "\xEF\xBB\xBF/* } */{\"a\\\"\": 1} // end"},
        {"[1, /* two */ 2]", "[1, 2, 3]", "[1, /* two */ 2, 3]"},
        {R"({"set": {}})", R"({"set": {"k": 1}})", R"({"set": {"k": 1}})"},
    };
    for (const auto& [text, wanted, result] : cases) CHECK(edit_json_text(text, Json::parse(wanted, "")) == result);
}

Json random_value(std::mt19937& random, int depth) {
    const auto kind = random() % (depth == 0 ? 3 : 6);
    if (kind < 3) return kind == 0 ? Json(random() % 3) : kind == 1 ? Json("a \"/* \\") : Json();
    Json container = kind == 3 ? Json::array() : Json::object();
    for (const char* key : {"a", "b", "c"}) {
        if (random() % 3 == 0) continue;
        const Json child = random_value(random, depth - 1);
        if (kind == 3) container.push_back(child);
        if (kind != 3) container[key] = child;
    }
    return container;
}

/// New keys go last, so the order may differ.
bool means_the_same(const Json& a, const Json& b) {
    if (a.is_array() && b.is_array()) return std::ranges::equal(a.items(), b.items(), means_the_same);
    if (!a.is_object() || !b.is_object()) return a == b;
    return a.members().size() == b.members().size() && std::ranges::all_of(a.members(), [&](const auto& member) {
               return b.find(member.key) != nullptr && means_the_same(member.value, b.at(member.key));
           });
}

TEST_CASE("Edited JSON text means what was wanted, wherever its comments are", "[studio]") {
    constexpr std::array kGaps{"", "", " ", "\n  ", " // ,]\n", "/* }\" */"};
    std::mt19937 random(7);
    for (int round = 0; round < 1000; ++round) {
        std::string text;
        for (const char c : Json::array({random_value(random, 3)}).dump()) {
            const bool is_mark = std::string_view("{}[],:").find(c) != std::string_view::npos;
            if (is_mark) text += kGaps[random() % kGaps.size()];
            text += c;
            if (is_mark) text += kGaps[random() % kGaps.size()];
        }
        const Json wanted = Json::array({random_value(random, 3)});
        const std::string edited = edit_json_text(text, wanted);
        INFO(text << "\nbecame\n" << edited);
        REQUIRE(means_the_same(Json::parse(edited, ""), wanted));
    }
}

}  // namespace
}  // namespace pica200::studio
