#include "pica200/pica/trace/listing.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200 {

std::vector<std::pair<std::string_view, u64>> named_counters(const Counters& counters) {
    return {{"frames", counters.frames},
            {"lists", counters.lists},
            {"register_writes", counters.register_writes},
            {"draws", counters.draws},
            {"vertices", counters.vertices},
            {"triangles", counters.triangles},
            {"triangles_clipped", counters.triangles_clipped},
            {"fragments", counters.fragments},
            {"fragments_passed", counters.fragments_passed},
            {"fills", counters.fills},
            {"transfers", counters.transfers}};
}

std::string describe_counters(const Counters& counters) {
    std::string text;
    for (const auto& [name, count] : named_counters(counters))
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, count);
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

}  // namespace pica200
