// The files that a suite can read, found without drawing it.
#pragma once

#include <optional>
#include <set>

#include "pica200/base/files.h"
#include "pica200/base/json.h"

namespace pica200 {

/// A file that cannot be parsed, whose text may still tell which others it needs.
class DamagedFile {
public:
    explicit DamagedFile(Path path);

    [[nodiscard]] const Path& path() const { return path_; }
    /// Whether it holds this text, in any letter case.
    [[nodiscard]] bool mentions(std::string_view text) const;

private:
    Path path_;
    std::optional<std::string> lower_text_;  ///< nothing if it cannot even be read
};

/// Each existing file that some text in this document names, and so on through the scenes and presets among them.
/// Going by the text finds the files of a case that cannot be opened too.
/// Those that are JSON and cannot be parsed are added to `damaged`, if it is given.
std::set<Path> files_named_in(const Json& document, std::vector<DamagedFile>* damaged = nullptr);

/// A model's textures and other files, with those that exist of a model that lacks some. Nothing if it is damaged.
std::optional<std::vector<Path>> files_of_model(const Path& model);

}  // namespace pica200
