#include "pica200/scene/preset/condition.h"

#include <algorithm>

namespace pica200 {
namespace {

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

Condition::Condition(std::string_view text, std::span<const Parameter> parameters, const Json& place) {
    for (const std::string_view alternative : split_at(text, '|')) {
        auto& tests = alternatives_.emplace_back();
        for (const std::string_view test : split_at(alternative, '&')) {
            tests.push_back(read_test(without_spaces(test), parameters, place));
        }
    }
}

Condition::Test Condition::read_test(std::string_view text, std::span<const Parameter> parameters, const Json& place) {
    Test test{.negated = text.starts_with('!')};
    if (test.negated) text.remove_prefix(1);
    const std::size_t relation = text.find_first_of("=<");
    test.parameter =
        Json(without_spaces(text.substr(0, relation))).placed_at(place).choice(names_in(parameters), "parameter");
    if (relation == std::string_view::npos) return test;

    test.relation = text[relation];
    const Parameter& parameter = parameters[test.parameter];
    const Json bound = Json(without_spaces(text.substr(relation + 1))).placed_at(place);
    if (parameter.type == ParameterType::Choice) {
        const std::vector<std::string_view> choices(parameter.choices.begin(), parameter.choices.end());
        test.bound = static_cast<float>(bound.choice(choices, parameter.name));
    } else {
        Symbols none;
        test.bound = read_constant(bound, none, Shape::Number).number({});
    }
    return test;
}

bool Condition::reads(std::size_t parameter) const {
    return std::ranges::any_of(
        alternatives_, [&](const auto& tests) { return std::ranges::count(tests, parameter, &Test::parameter) > 0; });
}

bool Condition::holds(std::span<const ParameterValue> values) const {
    const auto passes = [&](const Test& test) {
        const ParameterValue& value = values[test.parameter];
        if (test.relation == '=') return (value.numbers.x == test.bound) != test.negated;
        if (test.relation == '<') return (value.numbers.x < test.bound) != test.negated;
        return (value.map ? value.map->present() : value.numbers.x != 0) != test.negated;
    };
    return std::ranges::any_of(alternatives_, [&](const auto& tests) { return std::ranges::all_of(tests, passes); });
}

}  // namespace pica200
