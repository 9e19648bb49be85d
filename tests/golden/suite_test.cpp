#include <fmt/core.h>

#include "pica200/golden/golden_changes.h"
#include "pica200/golden/selection.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

using CaseNames = std::vector<std::string>;

Suite suite_of(const ScratchFolder& folder, const std::string& cases, const std::string& more = "") {
    return read_suite(folder.write("suite.json", fmt::format(R"({{"version": 1, {} "cases": [{}]}})", more, cases)));
}

CaseNames selected_names(const Suite& suite, const CaseSelection& selection = {}) {
    CaseNames names;
    for (const TestCase* test : select_cases(suite, selection)) names.push_back(test->name);
    return names;
}

TEST_CASE("A matrix gives each combination a name, over the case and the defaults", "[suite]") {
    const ScratchFolder folder;
    const Suite suite = suite_of(folder, R"(
        {"name": "cast", "camera": {"pitch": 5}, "compare": ["depth", "color"], "matrix": {
            "model": ["art\\Fox.glb", "cube"], "camera": {"front": {"yaw": 0}, "back": {"yaw": 180}}, "time": [0.5]}},
        {"model": "cube", "matrix": {"size": [[48, 32]], "preset": [["cel", "looks/wet.json"]]}},
        {"name": "hud", "trace": "hud.ctf", "frame": 2, "screen": "bottom", "reference": "hud.bmp", "tolerance": 3})",
                                 R"("goldens": "pictures", "defaults": {"preset": "cel", "camera": {"zoom": 2}},)");
    CHECK(selected_names(suite) == CaseNames{"cast/Fox-front-0.5", "cast/Fox-back-0.5", "cast/cube-front-0.5",
                                             "cast/cube-back-0.5", "48x32-cel+wet", "hud"});
    const TestCase& back = suite.cases[1];
    CHECK(back.options.at("camera").dump() == R"({"zoom": 2, "pitch": 5, "yaw": 180})");
    CHECK(back.options.at("model").path() == folder / "art/Fox.glb");
    CHECK(back.goldens.at(1).file == folder / "pictures/cast/Fox-back-0.5.depth.png");
    const TestCase& hud = suite.cases.back();
    CHECK((hud.last_frame == 2U && hud.screen == Screen::Bottom && hud.tolerance.channel == 3 &&
           hud.goldens[0].is_reference));
}

TEST_CASE("A suite as people type it reads like a clean one", "[suite]") {
    const ScratchFolder folder;
    const Suite suite =
        read_suite(folder.write("suite.json",
                                "\xEF\xBB\xBF{\"Version\": 1, // the cast\r\n\"Cases\": [\r\n"
                                "{\"Name\": \"Zoé\", \"MODEL\": \"cube\", \"Compare\": \"Depth\"}]}\r\n"));
    CHECK(suite.cases.at(0).goldens.at(0).file == folder / "goldens/Zoé.depth.png");
}

TEST_CASE("Goldens that would be shared, or lie outside their folder, are refused", "[suite]") {
    const ScratchFolder folder;
    folder.write("goldens/real.png", "");
    std::filesystem::create_directory_symlink("..", folder / "goldens/up");
    std::filesystem::create_symlink("real.png", folder / "goldens/alias.png");
    const auto error_of = [&](const std::string& cases) {
        return error_from([&] { suite_of(folder, cases, R"("defaults": {"model": "cube"},)"); });
    };
    for (const char* name : {"../a", "a/../../b", "/tmp/a", "..\\\\a", "", "a/", "./a", "a\\u0000b"})
        CHECK_THAT(error_of(fmt::format(R"({{"name": "{}"}})", name)), has_text("inside the goldens folder"));
    CHECK_THAT(error_of(R"({"name": "up/a"})"), has_text("outside the goldens folder"));
    for (const char* cases :
         {R"({"name": "a"}, {"name": "a"})", R"({"name": "a"}, {"name": "A"})",
          R"({"name": "real"}, {"name": "alias"})", R"({"name": "a", "compare": "depth"}, {"name": "a.depth"})",
          R"({"matrix": {"model": ["a/m.glb", "b/m.glb"]}})",
          R"({"name": "a"}, {"name": "b", "reference": "goldens/a.png"})"})
        CHECK_THAT(error_of(cases), has_text("would share"));
    CHECK_THAT(error_from([&] { suite_of(folder, "{}", R"("goldens": ".",)"); }), has_text("holds the suite itself"));
}

TEST_CASE("A mistake in a suite names its place and the remedy", "[suite]") {
    const ScratchFolder folder;
    const auto mistake = GENERATE(values<std::pair<std::string, std::string>>({
        {R"({"name": "a", "modle": "cube"})", "did you mean \"model\""},
        {R"({"name": "a"})", "/cases/0: the case does not say what to draw"},
        {R"({"name": "a", "trace": "a.ctf", "preset": "cel"})", "cannot change a trace"},
        {R"({"name": "a", "model": "cube", "frame": 1})", "use \"time\""},
        {R"({"name": "a", "model": "cube", "share": 5})", "/cases/0/share: 5 is out of range"},
        {R"({"name": "a", "model": "cube", "compare": []})", "nothing would be compared"},
        {R"({"matrix": {"model": []}})", "no values"},
        {R"({"matrix": {"camera": [{"yaw": 0}]}})", "needs a label"},
        {R"({"matrix": {"time": [0,1,2,3,4,5,6,7,8,9], "fps": [0,1,2,3,4,5,6,7,8,9], "speed": [0,1,2,3,4,5,6,7,8,9],
            "scale": [0,1,2,3,4,5,6,7,8,9], "rotation": [0,1,2,3,4,5,6,7,8,9,10]}})",
         "at most 100000 cases"},
        {"", "/cases"},
    }));
    CHECK_THAT(error_from([&] { suite_of(folder, mistake.first); }), has_text(mistake.second));
}

TEST_CASE("The suite schema has exactly the keys that the reader takes", "[suite]") {
    const ScratchFolder folder;
    const Json schema = Json::load(PICA200_SOURCE_DIR "/docs/schemas/suite.schema.json");
    const auto check_keys = [&](const Json& definition, const std::string& members) {
        std::string keys;
        for (const Json::Member& property : definition.at("properties").members())
            keys += (keys.empty() ? ": " : ", ") + property.key;
        CHECK(error_from([&] { suite_of(folder, "", members); }).ends_with(keys));
    };
    check_keys(schema, R"("?": 1,)");
    check_keys(schema.at("$defs").at("values"), R"("defaults": {"?": 1},)");
}

TEST_CASE("Filters choose by name, and shards together are exactly the suite", "[suite]") {
    const ScratchFolder folder;
    const Suite suite = suite_of(
        folder, R"({"matrix": {"model": ["cube", "knot"], "time": [1, 2, 10]}}, {"name": "a[1]", "model": "cube"})");
    CHECK(selected_names(suite, {.patterns = {"KNOT-1"}}) == CaseNames{"knot-1", "knot-10"});
    CHECK(selected_names(suite, {.names = {"a[1]"}, .patterns = {"*-1"}, .excluded = {"cube"}}) ==
          CaseNames{"knot-1", "a[1]"});
    CHECK_THAT(error_from([&] {
                   select_cases(suite, {.patterns = {"cube", "fox"}});
               }),
               has_text("no case matches \"fox\""));
    for (u32 count = 1; count <= 9; ++count) {
        CaseNames all;
        for (u32 shard = 1; shard <= count; ++shard) {
            const CaseNames part = selected_names(suite, {.shard = shard, .shard_count = count});
            CHECK(part.size() <= 7 / count + 1);
            all.insert(all.end(), part.begin(), part.end());
        }
        CHECK(all == selected_names(suite));
    }
}

TEST_CASE("Orphans are the pictures that no case uses", "[suite]") {
    const ScratchFolder folder;
    for (const char* name : {"a.png", "a.depth.png", "old/b.png", "mask.png", "README.md"})
        folder.write(Path("goldens") / name, "");
    const Suite suite = suite_of(folder, R"({"name": "a", "model": "cube", "mask": "goldens/mask.png"})");
    OutputFiles outputs;
    CHECK(GoldenChanges(suite, outputs).orphans() ==
          std::vector{folder / "goldens/a.depth.png", folder / "goldens/old/b.png"});
}

}  // namespace
}  // namespace pica200::test
