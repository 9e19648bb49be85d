// Other suites that may keep their goldens in the same folder as one.
#pragma once

#include "pica200/base/output/output_files.h"
#include "pica200/golden/named_files.h"
#include "pica200/golden/suite.h"

namespace pica200 {

struct Neighbours {
    std::vector<Suite> suites;
    std::vector<DamagedFile> unreadable;  ///< they seem to be suites, and nobody can tell which goldens are theirs
};

/// Looks beside the suite; inside, above and next to its goldens folder; and in that folder's list of distant suites.
/// If the goldens lie outside the suite's folder, it looks above and next to that too.
Neighbours neighbours_of(const Suite& suite);

/// Adds the suite to the list in its goldens folder, if its neighbours would miss it for its place or its name.
void introduce_to_neighbours(const Suite& suite, OutputFiles& outputs);

/// Whether the goldens folder of one holds that of the other.
bool share_a_folder(const Suite& a, const Suite& b);

/// Every file below the goldens folder, sorted.
std::vector<Path> files_among_goldens(const Suite& suite);

}  // namespace pica200
