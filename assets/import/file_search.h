// Finding the files that a model names, which its author saw on another machine and often another system.
#pragma once

#include <optional>
#include <vector>

#include "pica200/base/files.h"

namespace pica200 {

struct FileSearch {
    std::optional<Path> found;
    std::vector<Path> tried;
};

/// Tries the path as written and then ever shorter endings of it, beside the model and in the usual texture folders.
/// Backslashes, percent escapes, letter case and accents do not matter. Throws Error if two files match equally well.
FileSearch search_beside(const Path& model, std::string_view written);

}  // namespace pica200
