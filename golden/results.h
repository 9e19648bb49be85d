// The outcome of a run, for people and for other programs.
#pragma once

#include "pica200/golden/run.h"
#include "pica200/golden/selection.h"

namespace pica200 {

struct SuiteResult {
    Path suite;
    std::vector<CaseResult> cases;
    std::vector<Path> orphans;
    CaseSelection selection;
    double seconds = 0;

    [[nodiscard]] std::size_t count(Verdict verdict) const;
};

/// "12 passed, 1 failed, 2 missing"
std::string describe_totals(const SuiteResult& result);

/// What went wrong or was written, a line for each thing. Empty for a case that passed.
std::string describe_case(const CaseResult& result);

/// Whether a console would hang on it, whatever its verdict.
bool would_hang(const CaseResult& result);

/// Whether --update would change a golden of this case.
bool can_accept(const CaseResult& result);

/// A shell command that accepts the changes of the selected cases, and no others.
std::string accept_command(const Path& suite, const CaseSelection& selection);

/// What such a command takes for one case, with a space before it.
std::string case_option(const std::string& name);

Json results_as_json(const SuiteResult& result);
std::string results_as_junit(const SuiteResult& result);

}  // namespace pica200
