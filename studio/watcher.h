// Notices files that change, appear or vanish. It asks the file system each time, which also works on network drives
// and for programs that save by renaming.
#pragma once

#include <map>

#include "pica200/base/files.h"

namespace pica200::studio {

class Watcher {
public:
    using Time = std::filesystem::file_time_type;

    /// A file that is new here and was written after `read_since` counts as changed.
    void watch(const Path& file, Time read_since);

    /// The files that have changed since the last call.
    std::vector<Path> changes();

private:
    struct Stamp {
        Time written;
        std::uintmax_t size = 0;

        friend bool operator==(const Stamp&, const Stamp&) = default;
    };
    static Stamp stamp_of(const Path& file);

    std::map<Path, Stamp> stamps_;
};

}  // namespace pica200::studio
