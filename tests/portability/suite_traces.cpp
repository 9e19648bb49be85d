// suite_traces SUITE FOLDER: saves the trace of each case of a suite of scenes.
#include <fmt/core.h>

#include "pica200/golden/suite.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/scene/compile.h"

int main(int argc, char** argv) try {
    using namespace pica200;
    if (argc != 3) return 2;
    const auto cache = std::make_shared<AssetCache>();
    for (const TestCase& test : read_suite(argv[1]).cases) {
        const Trace trace = compile(Scene::open(test.scene.string(), test.options, cache));
        write_file(Path(argv[2]) / (test.name + ".ctf"), encode_citrace(trace), MissingFolder::Create);
    }
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 2;
}
