// The keys of a pass's "when": `iris_map`, `!shadow_map`, `tier=low`, `opacity<1`, joined by & and |.
#pragma once

#include "pica200/scene/preset/values/parameter.h"

namespace pica200 {

class Condition {
public:
    /// Errors point at `place`.
    Condition(std::string_view text, std::span<const Parameter> parameters, const Json& place);

    [[nodiscard]] bool holds(std::span<const ParameterValue> values) const;
    [[nodiscard]] bool reads(std::size_t parameter) const;

private:
    struct Test {
        std::size_t parameter = 0;
        bool negated = false;
        char relation = '\0';  ///< '=', '<', or none: a map is there, or a number is not 0
        float bound = 0;
    };

    static Test read_test(std::string_view text, std::span<const Parameter> parameters, const Json& place);

    std::vector<std::vector<Test>> alternatives_;  ///< any one of these must hold entirely
};

}  // namespace pica200
