#include "pica200/golden/results.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/shell.h"
#include "pica200/golden/pages/page.h"

namespace pica200 {
namespace {

constexpr std::array kVerdicts{Verdict::Passed, Verdict::Failed, Verdict::Missing,
                               Verdict::Broken, Verdict::Hangs,  Verdict::Updated};

std::string describe_golden(const GoldenResult& result) {
    const std::string file = result.golden->file.string();
    if (!result.comparison) return result.verdict == Verdict::Missing ? "there is no " + file : "wrote " + file;
    const std::string change = describe_comparison(*result.comparison, result.golden->plane);
    return result.verdict == Verdict::Updated ? fmt::format("replaced {}: {}", file, change) : change;
}

Json case_as_json(const CaseResult& result) {
    Json json = Json::object({{"name", result.test->name},
                              {"verdict", enum_name(result.verdict)},
                              {"seconds", static_cast<float>(result.seconds)},
                              {"goldens", Json::array()}});
    for (const auto& [golden, verdict, comparison] : result.goldens) {
        Json entry = Json::object(
            {{"buffer", enum_name(golden->plane)}, {"file", golden->file.string()}, {"verdict", enum_name(verdict)}});
        if (comparison) entry["comparison"] = comparison_as_json(*comparison, golden->plane);
        json["goldens"].push_back(std::move(entry));
    }
    for (const Diagnostic& diagnostic : result.diagnostics) json["diagnostics"].push_back(to_string(diagnostic));
    if (!result.error.empty()) json["error"] = result.error;
    return json;
}

std::string junit_case(const CaseResult& result, const Path& suite) {
    std::string xml =
        fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.4f}")", escape_markup(suite.stem().string()),
                    escape_markup(result.test->name), result.seconds);
    if (!result.fails()) return xml + "/>\n";
    std::string text = describe_case(result);
    const std::string message = text.substr(0, text.find('\n'));
    if (can_accept(result)) text += "\nTo accept it: " + accept_command(suite, {.names = {result.test->name}});
    return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n", xml,
                       result.verdict == Verdict::Broken ? "error" : "failure", enum_name(result.verdict),
                       escape_markup(message), escape_markup(text));
}

}  // namespace

std::size_t SuiteResult::count(Verdict verdict) const {
    return static_cast<std::size_t>(std::ranges::count(cases, verdict, &CaseResult::verdict));
}

std::string describe_totals(const SuiteResult& result) {
    std::string text;
    for (const Verdict verdict : kVerdicts) {
        const std::size_t count = result.count(verdict);
        if (count == 0 && verdict != Verdict::Passed && verdict != Verdict::Failed) continue;
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count,
                            verdict == Verdict::Hangs ? "would hang" : enum_name(verdict));
    }
    return text;
}

std::string describe_case(const CaseResult& result) {
    std::string text = result.error;
    const auto add = [&](const std::string& line) { text += (text.empty() ? "" : "\n") + line; };
    for (const GoldenResult& golden : result.goldens) {
        if (golden.verdict == Verdict::Passed) continue;
        const Plane plane = golden.golden->plane;
        add((plane == Plane::Color ? "" : enum_name(plane) + ": ") + describe_golden(golden));
    }
    for (const Diagnostic& diagnostic : result.diagnostics)
        if (diagnostic.severity == Severity::Hang) add(to_string(diagnostic));
    return text;
}

bool would_hang(const CaseResult& result) {
    return std::ranges::find(result.diagnostics, Severity::Hang, &Diagnostic::severity) != result.diagnostics.end();
}

bool can_accept(const CaseResult& result) {
    return std::ranges::any_of(result.goldens, [](const GoldenResult& golden) {
        return golden.verdict > Verdict::Updated && !golden.golden->is_reference;
    });
}

std::string case_option(const std::string& name) { return " --case=" + shell_word(name); }

std::string accept_command(const Path& suite, const CaseSelection& selection) {
    std::string command = fmt::format("pica200 test {} --update", shell_path(suite));
    for (const std::string& name : selection.names) command += case_option(name);
    for (const std::string& pattern : selection.patterns) command += " --filter=" + shell_word(pattern);
    for (const std::string& pattern : selection.excluded) command += " --exclude=" + shell_word(pattern);
    if (selection.shard_count > 1) command += fmt::format(" --shard {}/{}", selection.shard, selection.shard_count);
    return command;
}

Json results_as_json(const SuiteResult& result) {
    Json json = Json::object({{"version", 1},
                              {"suite", result.suite.string()},
                              {"seconds", static_cast<float>(result.seconds)},
                              {"totals", Json::object()},
                              {"cases", Json::array()},
                              {"orphans", Json::array()}});
    for (const Verdict verdict : kVerdicts) json["totals"][enum_name(verdict)] = result.count(verdict);
    for (const CaseResult& test : result.cases) json["cases"].push_back(case_as_json(test));
    for (const Path& orphan : result.orphans) json["orphans"].push_back(orphan.string());
    return json;
}

std::string results_as_junit(const SuiteResult& result) {
    const std::size_t errors = result.count(Verdict::Broken);
    const auto failing = static_cast<std::size_t>(std::ranges::count_if(result.cases, &CaseResult::fails));
    const std::string attributes = fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                               escape_markup(result.suite.string()), result.cases.size(),
                                               failing - errors, errors, result.seconds);
    std::string xml =
        fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", attributes);
    for (const CaseResult& test : result.cases) xml += junit_case(test, result.suite);
    return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace pica200
