// What a project lets one asset spend.
#pragma once

#include "pica200/scene/check/report.h"

namespace pica200 {

/// Past the aim is a warning, and past the limit a failure.
struct Allowance {
    std::size_t aim = 0;
    std::size_t limit = 0;

    /// `subject` reads as the start of a sentence, such as "it has 9000 triangles".
    void judge(std::size_t amount, const std::string& subject, Finding finding, std::vector<Finding>& findings) const;
};

struct Budget {
    Allowance triangles{7000, 12000};
    Allowance map_side{256, 1024};
    Allowance bones{64, 128};
    Allowance vram_kib{6144, 6144};
};

/// Keys that the file leaves out keep their defaults.
Budget read_budget(const Json& document);

}  // namespace pica200
