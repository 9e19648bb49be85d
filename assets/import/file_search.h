// Finding the files that a model names, which its author saw on another machine and often another system.
#pragma once

#include <optional>
#include <vector>

#include "pica200/base/files.h"

namespace pica200 {

struct Model;

struct FileSearch {
    std::optional<Path> found;
    bool is_guess = false;  ///< it is not where the path leads, so it may only be a namesake
    std::vector<Path> tried;
};

/// A path as any system writes it, with forward slashes and without quotes.
Path portable_path(std::string_view written);

/// Tries the path as written and then ever shorter endings of it, beside the file that names it and in the usual
/// texture folders. If that file is a material library, the same places beside its `model` come second.
/// Backslashes, percent escapes, letter case and accents do not matter. Throws Error if two files match equally well.
FileSearch search_beside(const Path& named_in, std::string_view written, const Path& model = {});

/// Tells the model's user that `used` was taken for a file that is not where it was said to be.
void remark_on_guess(std::string rule, std::string_view written, std::string_view used, Model& model);

}  // namespace pica200
