#include "pica200/golden/selection.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

bool matches_pattern(const std::string& name, const std::string& pattern) {
    if (pattern.find_first_of("*?") == std::string::npos)
        return lower_case(name).find(lower_case(pattern)) != std::string::npos;
    return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace

std::vector<std::string> idle_exclusions(const Suite& suite, const CaseSelection& selection) {
    std::vector<std::string> idle = selection.excluded;
    std::erase_if(idle, [&](const std::string& pattern) {
        return std::ranges::any_of(suite.cases,
                                   [&](const TestCase& test) { return matches_pattern(test.name, pattern); });
    });
    return idle;
}

std::vector<const TestCase*> select_cases(const Suite& suite, const CaseSelection& selection) {
    const auto refuse = [&](std::string cause) {
        throw Error({.file = suite.file.string(), .cause = std::move(cause), .remedy = "see the names with --list"});
    };
    std::vector<bool> wanted(suite.cases.size(), selection.names.empty() && selection.patterns.empty());
    const auto mark = [&](const std::string& text, bool is_exact, bool value) {
        bool found = false;
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (is_exact ? suite.cases[i].name != text : !matches_pattern(suite.cases[i].name, text)) continue;
            wanted[i] = value;
            found = true;
        }
        if (!found && value) refuse(fmt::format("no case matches \"{}\"", text));
    };
    for (const std::string& name : selection.names) mark(name, true, true);
    for (const std::string& pattern : selection.patterns) mark(pattern, false, true);
    for (const std::string& pattern : selection.excluded) mark(pattern, false, false);

    std::vector<const TestCase*> cases;
    for (std::size_t i = 0; i < wanted.size(); ++i)
        if (wanted[i]) cases.push_back(&suite.cases[i]);
    if (cases.empty()) refuse("every case is excluded");
    const auto end_of = [&](u64 shard) {
        return cases.begin() +
               static_cast<std::ptrdiff_t>((cases.size() * shard + selection.shard_count - 1) / selection.shard_count);
    };
    return {end_of(selection.shard - 1), end_of(selection.shard)};
}

}  // namespace pica200
