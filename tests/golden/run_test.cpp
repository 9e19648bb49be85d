#include "pica200/golden/explain/explain.h"
#include "pica200/golden/pages/report.h"
#include "pica200/golden/selection.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/scene/compile.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

/// The entries follow the write that selects their table, with a header after the first.
void invert_table_entry(Trace& trace, u32 table, u32 entry) {
    const std::array<u32, 2> selection{table << 8, 0x000F0000 | reg::kLightTableIndex};
    for (TraceEvent& event : trace.events) {
        auto* load = std::get_if<MemoryLoad>(&event);
        const std::size_t start =
            load != nullptr ? text_of(load->data.view()).find(text_of(raw_bytes(selection))) : std::string::npos;
        if (start == std::string::npos) continue;
        Bytes list(load->data.view().begin(), load->data.view().end());
        list[start + 8 + 4 * (entry == 0 ? 0 : entry + 1) + 1] ^= 0x08;  // the top bit of its 12-bit value
        load->data = SharedBytes(std::move(list));
    }
}

TEST_CASE("Changing one light-table entry that the picture uses fails that case alone", "[run]") {
    const ScratchFolder folder;
    Trace trace = compile(Scene::open("sphere", Json::object({{"preset", "cel"}, {"size", "48x48"}})));
    for (const char* name : {"a.ctf", "b.ctf"}) folder.write(name, encode_citrace(trace));
    const Suite suite = read_suite(
        folder.write("suite.json", R"({"version": 1, "cases": [{"matrix": {"trace": ["a.ctf", "b.ctf"]}}]})"));
    const std::vector<const TestCase*> cases = select_cases(suite, {});
    OutputFiles outputs;
    GoldenChanges changes(suite, outputs);
    CaseRunner().run(cases, &changes);
    outputs.commit();

    Gpu gpu;
    const PixelPosition centre{24, 24};
    const auto lookups =
        explain_pixels(trace, gpu, {&centre, 1})[0].samples[0].fragments.back().record.lighting->lights[0].lookups;
    const auto bands = std::ranges::find(lookups, "d1", &TableLookupRecord::table);
    REQUIRE(bands != lookups.end());
    invert_table_entry(trace, table_number(LightTable::D1), bands->entry);
    folder.write("b.ctf", encode_citrace(trace));

    CaseRunner runner;
    const SuiteResult result{suite.file, runner.run(cases)};
    CHECK(describe_totals(result) == "1 passed, 1 failed");
    CHECK_THAT(describe_case(result.cases[1]), has_text("worst at "));
    CHECK_THAT(report_page(result, runner), has_text("from entry " + std::to_string(bands->entry) + "\n"));
    CHECK_THAT(report_page(result, runner, 0), has_text("no room for more pictures") && !has_text("data:image"));
}

}  // namespace
}  // namespace pica200::test
