// A suite file, with its matrices expanded into single cases.
#pragma once

#include "pica200/base/files.h"
#include "pica200/golden/compare.h"
#include "pica200/scene/notes.h"

namespace pica200 {

inline constexpr std::size_t kMaxSuiteCases = 100'000;

/// One picture of a case, and the file that it must match.
struct Golden {
    Plane plane = Plane::Color;
    Path file;
    bool is_reference = false;  ///< it comes from a console or an emulator, and is never written
};

struct TestCase {
    std::string name;
    Path scene;  ///< without this or a trace, the model is among the options
    Json options;
    Path trace;
    std::optional<u32> last_frame;
    std::optional<Screen> screen;
    std::vector<Golden> goldens;
    Tolerance tolerance;  ///< for colour; depth and stencil are exact
    Path mask;
    std::vector<SceneNote> idle_values;  ///< its own keys that can change neither a picture nor a verdict
};

struct Suite {
    Path file;
    Path golden_folder;
    std::vector<TestCase> cases;
    Json document;
};

/// Checks the form of each case and the names of all goldens. Models, presets and pictures are read when a case runs.
Suite read_suite(const Path& file);

}  // namespace pica200
