#include "pica200/base/json.h"
#include "program.h"

namespace pica200::test {
namespace {

const std::string kPoisoned = "LD_PRELOAD='" PICA200_POISON "' pica200 ";

void write_poisoned_models(const ScratchFolder& folder) {
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n";
    for (const char* name : {"art/a.obj", "art/c.obj"}) folder.write(name, triangle);
    for (const char* name : {"art/b-bad.obj", "art/d-bad.obj"}) folder.write(name, "mtllib poison.mtl\n" + triangle);
    folder.write("art/poison.mtl", "newmtl a\n");
}

TEST_CASE("A crash in one case breaks that case alone", "[cli][crash]") {
    const ScratchFolder folder;
    write_poisoned_models(folder);
    folder.write("suite.json", R"({"version": 1, "defaults": {"size": "16x16"}, "cases": [{"matrix": {"model":
        ["art/a.obj", "art/b-bad.obj", "art/c.obj", "art/d-bad.obj"]}}]})");
    const ProgramRun run = run_in(folder, kPoisoned + "test suite.json --update --json -");
    CHECK(run.exit == 1);
    CHECK_THAT(run.err, has_text("broken: b-bad\n  pica200 crashed on it (Segmentation fault)"));
    std::string verdicts;
    const Json results = Json::parse(run.out, "results");
    for (const Json& result : results.at("cases").items()) verdicts += result.at("verdict").text() + ' ';
    CHECK(verdicts == "updated broken updated broken ");
    CHECK(run_in(folder, "pica200 test suite.json --exclude bad").exit == 0);

    // Replacing a golden looks into the models of the cases that do not run too.
    folder.write("goldens/a.png", "damaged");
    CHECK(run_in(folder, kPoisoned + "test suite.json --update --case a && pica200 test suite.json --case a").exit ==
          0);
}

TEST_CASE("A crash in one asset fails that asset alone", "[cli][crash]") {
    const ScratchFolder folder;
    write_poisoned_models(folder);
    const ProgramRun run = run_in(folder, kPoisoned + "check art --report board | grep '^[a-z]'");
    CHECK(run.out ==
          "pass  art/a.obj (model)\nfail  art/b-bad.obj (model)\npass  art/c.obj (model)\n"
          "fail  art/d-bad.obj (model)\n");
    CHECK_THAT(read_text_file(folder / "board/index.html"), has_text("crashed on it"));
}

}  // namespace
}  // namespace pica200::test
