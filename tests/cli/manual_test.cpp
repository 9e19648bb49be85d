#include "pica200/base/names.h"
#include "program.h"

namespace pica200::test {
namespace {

/// The lines of a page's ```sh fences. The program under test stands in for scripts/run; what would fetch, build or
/// test the project itself is left out.
std::string commands_of_page(const std::string& page) {
    constexpr std::string_view kRunScript = "scripts/run ";
    std::string script;
    bool is_fenced = false;
    for (const std::string_view line : split_at(page, '\n')) {
        if (line.starts_with("```")) {
            is_fenced = line == "```sh";
        } else if (is_fenced && line.starts_with(kRunScript) &&
                   line.find_first_not_of(' ', kRunScript.size()) != line.find('#')) {
            ((script += "pica200 ") += line.substr(kRunScript.size())) += '\n';
        } else if (is_fenced && !line.starts_with("scripts/") && !line.starts_with("git clone")) {
            (script += line) += '\n';
        }
    }
    return script;
}

TEST_CASE("Every sh fence of the README and the docs runs", "[cli][manual]") {
    const Path root = PICA200_SOURCE_DIR;
    std::size_t script_bytes = 0;
    for (const Path& pages : {root, root / "docs"}) {
        for (const Path& page : std::filesystem::directory_iterator(pages)) {
            if (page.extension() != ".md") continue;
            const std::string script = commands_of_page(read_text_file(page));
            script_bytes += script.size();
            const ScratchFolder folder;
            std::filesystem::copy(root / "examples", folder / "examples", std::filesystem::copy_options::recursive);
            const ProgramRun run = run_in(folder, "set -ex\n" + script);
            INFO(page.string() << '\n' << run.err);
            CHECK(run.exit == 0);
        }
    }
    CHECK(script_bytes > 0);
}

}  // namespace
}  // namespace pica200::test
