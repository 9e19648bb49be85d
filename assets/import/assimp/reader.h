// Every format but glTF 2 is read by Assimp.
#pragma once

#include "pica200/assets/load.h"
#include "pica200/base/files.h"

namespace pica200 {

/// Whether Assimp reads files with this extension, which has its dot and is in lower case.
bool is_assimp_extension(const std::string& extension);

Model import_with_assimp(const Path& path, const LoadOptions& options);

}  // namespace pica200
