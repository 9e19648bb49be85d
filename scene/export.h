// A scene's presets as source for a console program.
#pragma once

#include "pica200/scene/compile.h"

namespace pica200 {

struct ExportedFile {
    std::string name;
    SharedBytes content;
};

/// Letters, digits and single underscores, starting with a letter.
std::string c_identifier(std::string_view text);

/// A C header for libctru that draws the scene's frame, the memory images that it needs, and its shaders' source.
/// `compiled` is that frame, at the scene's own time. `name` starts every file name and identifier.
std::vector<ExportedFile> export_scene(const Scene& scene, const CompiledFrame& compiled, std::string_view name);

}  // namespace pica200
