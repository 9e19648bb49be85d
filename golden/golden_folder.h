// Which files of a suite's golden folder belong to which case.
#pragma once

#include <map>

#include "pica200/golden/suite.h"

namespace pica200 {

/// Gives each golden a file of its own inside the folder. Errors are reported at `place`.
class GoldenNames {
public:
    explicit GoldenNames(Path folder);

    /// "fox.png", or "fox.depth.png".
    Path claim(const std::string& case_name, Plane plane, const Json& place);
    /// Keeps goldens off a file that cases only read.
    void reserve(const Path& input, const std::string& case_name, const Json& place);

private:
    struct Owner {
        std::string case_name;
        bool writes = false;
    };
    void take(const Path& real_file, const Owner& owner, const Json& place);

    Path folder_;
    Path real_folder_;
    std::map<std::string, Owner> owners_;  ///< by real path in lower case, as some file systems see it
};

}  // namespace pica200
