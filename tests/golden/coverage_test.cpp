#include <set>

#include "pica200/golden/suite.h"
#include "pica200/scene/preset/preset.h"
#include "support/catch.h"

namespace pica200::test {

TEST_CASE("The project's own suite covers every preset, outline and example", "[suite]") {
    const Path root = PICA200_SOURCE_DIR;
    std::set<std::string> uncovered;
    for (const std::string& preset : built_in_presets()) uncovered.insert("presets/" + preset);
    for (const std::string& outline : built_in_outlines()) uncovered.insert("outlines/" + outline);
    for (const Path& file : std::filesystem::directory_iterator(root / "examples"))
        if (file.extension() == ".json") uncovered.insert("examples/" + file.stem().string());
    for (const TestCase& test : read_suite(root / "golden/suite/suite.json").cases) uncovered.erase(test.name);
    CAPTURE(uncovered);
    CHECK(uncovered.empty());
}

}  // namespace pica200::test
