#pragma once

#include "pica200/scene/loader.h"

namespace pica200::studio {

/// Whether the first of `presets` is this file.
bool starts_from_file(const Json& presets, const Path& file);

/// What `file` must hold to look like `presets` (one or a list) with the values of `set`: it extends them, and sets
/// only what differs. If it is itself the first of them, it keeps its other keys.
Json preset_document(const Path& file, const Json& presets, const Json& set, AssetCache& cache);

}  // namespace pica200::studio
