#include "pica200/studio/watcher.h"

#include <utility>

namespace pica200::studio {

Watcher::Stamp Watcher::stamp_of(const Path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void Watcher::watch(const Path& file, Time read_since) {
    if (stamps_.contains(file)) return;
    const Stamp stamp = stamp_of(file);
    stamps_[file] = stamp.written < read_since ? stamp : Stamp{};
}

std::vector<Path> Watcher::changes() {
    std::vector<Path> changed;
    for (auto& [file, stamp] : stamps_) {
        const Stamp now = stamp_of(file);
        if (std::exchange(stamp, now) != now) changed.push_back(file);
    }
    return changed;
}

}  // namespace pica200::studio
