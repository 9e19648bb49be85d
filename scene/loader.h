// Files that presets and scenes name, read through the cache.
#pragma once

#include "pica200/assets/lazy_image.h"
#include "pica200/base/embedded.h"
#include "pica200/base/json.h"
#include "pica200/scene/cache.h"

namespace pica200 {

/// Starts the name of a file that is part of the program: "builtin:maps/metal.png".
inline constexpr std::string_view kBuiltInPrefix = "builtin:";

/// The content of the project's `presets` folder.
EmbeddedFiles built_in_files();

/// The path that a text value names, relative to the file that holds it, or a built-in file's name.
std::string file_named_by(const Json& name);

/// A cache, and the list in which to note each file that is used.
struct Loader {
    AssetCache& cache;
    std::vector<Path>& files;

    /// A file on disk or a built-in one. An error names the place that asked for it.
    [[nodiscard]] std::shared_ptr<const Bytes> bytes(const Json& name) const;
    /// Decoded when first used.
    [[nodiscard]] SharedImage image(const Json& name) const;
};

}  // namespace pica200
