// Exporting again into a folder where the user may have edited what the last export wrote.
#pragma once

#include "pica200/base/output/output_files.h"
#include "pica200/scene/export.h"

namespace pica200 {

/// Adds the files, and a hidden record of their checksums. Throws Error if one would replace a file that is not as an
/// export left it. The result is the files that earlier exports of this name wrote, and this one does not.
std::vector<Path> add_export(OutputFiles& outputs, const Path& folder, std::span<const ExportedFile> files);

}  // namespace pica200
