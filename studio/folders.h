// The folders that the studio was opened on, which are all that a request can name.
#pragma once

#include <set>

#include "pica200/base/files.h"
#include "pica200/base/json.h"

namespace pica200::studio {

class Folders {
public:
    void add(const Path& folder) { folders_.insert(real_path(folder)); }
    /// A file that the user's own scene, preset or model names may be named again, wherever it lies.
    void admit(const Path& file) { admitted_.insert(real_path(file)); }

    /// Refuses a value if any text within it, read as a path, leads outside. Links are followed.
    void require_readable(const Json& value) const;
    void require_writable(const Path& file) const;

    /// {"images", "presets"}: what the page can offer, as paths from `home`.
    [[nodiscard]] Json list(const Path& home) const;

private:
    [[nodiscard]] bool holds(const Path& real_file) const;

    std::set<Path> folders_;
    std::set<Path> admitted_;
};

/// How a document in `folder` names the file.
std::string path_from(const Path& folder, const Path& file);

/// The value as a document in `folder` must write it, so that each text which names a file still does.
Json relocated(const Json& value, const Path& folder);

}  // namespace pica200::studio
