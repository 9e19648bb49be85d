// The files that a suite can read, found without drawing it.
#pragma once

#include <optional>
#include <set>

#include "pica200/base/files.h"
#include "pica200/base/json.h"

namespace pica200 {

/// Like `real_path`, but a link stays a link, because the paths inside a file start from the folder it is opened in.
Path in_real_folder(const Path& file);

/// Each existing file that some text in this document names, and so on through the scenes and presets among them.
/// Going by the text finds the files of a case that cannot be opened too.
/// Those that are JSON and cannot be parsed are added to `damaged`, if it is given.
std::set<Path> files_named_in(const Json& document, std::vector<Path>* damaged = nullptr);

/// A model's textures and other files, with those that exist of a model that lacks some. Nothing if it is damaged.
std::optional<std::vector<Path>> files_of_model(const Path& model);

/// Whether a file that cannot be parsed holds this text anyway, in any letter case.
bool mentions(const Path& file, std::string_view text);

}  // namespace pica200
