// The part of a suite that one run takes.
#pragma once

#include "pica200/golden/suite.h"

namespace pica200 {

/// A pattern with * or ? must match a whole name; any other text may stand anywhere in it. Letter case is ignored.
struct CaseSelection {
    std::vector<std::string> names;  ///< exact; without these and `patterns`, every case is taken
    std::vector<std::string> patterns;
    std::vector<std::string> excluded;
    u32 shard = 1;  ///< counted from 1
    u32 shard_count = 1;
};

/// A name or pattern that matches nothing is an Error. A shard is a run of neighbours, which tend to share their
/// models, and may be empty.
std::vector<const TestCase*> select_cases(const Suite& suite, const CaseSelection& selection);

/// The excluded patterns that no case matches.
std::vector<std::string> idle_exclusions(const Suite& suite, const CaseSelection& selection);

}  // namespace pica200
