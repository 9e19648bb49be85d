#include "pica200/golden/matrix.h"

#include <fmt/core.h>

#include "pica200/golden/suite.h"

namespace pica200 {
namespace {

struct MatrixAxis {
    std::string key;
    Json::Object choices;  ///< by label
};

std::string axis_label(const Json& value, bool names_file) {
    if (value.is_object())
        value.fail("this value needs a label", R"(write the values as {"front": {...}, "back": {...}})");
    if (value.is_text()) return names_file ? value.path().stem().string() : value.text();
    if (!value.is_array()) return value.is_null() ? "none" : value.dump();
    std::string label;
    for (const Json& item : value.items()) {
        if (!label.empty()) label += item.is_number() ? 'x' : '+';
        label += axis_label(item, names_file);
    }
    return label;
}

MatrixAxis read_matrix_axis(const Json::Member& member) {
    constexpr std::array<std::string_view, 5> kFileKeys{"model", "scene", "trace", "preset", "outline"};
    MatrixAxis axis{member.key};
    if (member.value.is_object()) {
        axis.choices = member.value.members();
    } else {
        for (const Json& value : member.value.one_or_many())
            axis.choices.push_back({axis_label(value, find_name(kFileKeys, member.key).has_value()), value});
    }
    if (axis.choices.empty()) member.value.fail("there are no values, so there would be no cases", "list at least one");
    return axis;
}

}  // namespace

void for_each_combination(const Json& matrix, std::size_t limit,
                          const std::function<void(const std::string&, const Json&)>& take) {
    if (matrix.members().empty())
        matrix.fail("the matrix is empty", R"(add a key, such as "preset": ["cel", "phong"])");
    std::vector<MatrixAxis> axes;
    std::size_t count = 1;
    for (const Json::Member& member : matrix.members()) {
        count *= axes.emplace_back(read_matrix_axis(member)).choices.size();
        if (count > limit)
            matrix.fail(fmt::format("a suite holds at most {} cases", kMaxSuiteCases), "split the suite");
    }
    for (std::size_t number = 0; number < count; ++number) {
        std::string label;
        Json values = Json::object();
        std::size_t period = count;
        for (const MatrixAxis& axis : axes) {
            period /= axis.choices.size();
            const Json::Member& choice = axis.choices[number / period % axis.choices.size()];
            if (!label.empty()) label += '-';
            label += choice.key;
            values[axis.key] = choice.value;
        }
        take(label, values);
    }
}

}  // namespace pica200
