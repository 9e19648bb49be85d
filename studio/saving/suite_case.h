#pragma once

#include "pica200/base/files.h"
#include "pica200/base/json.h"

namespace pica200::studio {

struct GrownSuite {
    std::string text;
    Path golden;  ///< of the new case; nothing is there yet
};

/// The suite, which need not exist, with one more case. The case names `scene_file` if there is one and the suite's
/// defaults would not change it; otherwise it spells out the document.
GrownSuite suite_with_case(const Path& suite, const Json& name, const Json& document, const Path& scene_file,
                           double time);

}  // namespace pica200::studio
