#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/base/shell.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/supervisor.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/golden/named_files.h"
#include "pica200/golden/pages/report.h"
#include "pica200/golden/selection.h"

namespace pica200::cli {
namespace {

/// Starts the name of a suspect that is a model and not a case. No case's name holds a backslash.
constexpr std::string_view kModelSuspect = "model\\";

std::vector<Suspect> suspects_in(const Suite& suite, std::span<const TestCase* const> cases, CaseRunner& runner) {
    std::vector<Suspect> suspects;
    for (const TestCase* const& test : cases) suspects.push_back({test->name, [&] { runner.run({&test, 1}); }});
    OutputFiles unused;
    for (const Path& model : GoldenChanges(suite, unused).models())
        suspects.push_back({std::string(kModelSuspect) + model.string(), [model] { files_of_model(model); }});
    return suspects;
}

std::set<Path> fatal_models(const Crashes& crashes) {
    std::set<Path> models;
    for (const auto& [name, problem] : crashes)
        if (name.starts_with(kModelSuspect)) models.insert(name.substr(kModelSuspect.size()));
    return models;
}

std::vector<CaseResult> run_cases(std::span<const TestCase* const> cases, CaseRunner& runner, GoldenChanges* updates,
                                  const Crashes& crashes) {
    std::vector<const TestCase*> sound(cases.begin(), cases.end());
    std::erase_if(sound, [&](const TestCase* test) { return crashes.contains(test->name); });
    ProgressBar progress("Testing", sound.size());
    std::vector<CaseResult> results = runner.run(sound, updates, [&] { progress.advance(); });
    for (const TestCase* test : cases) {
        if (const auto crash = crashes.find(test->name); crash != crashes.end())
            results.push_back({.test = test, .verdict = Verdict::Broken, .error = Error(crash->second).what()});
    }
    std::ranges::sort(results, {}, &CaseResult::test);  // as in the suite
    return results;
}

/// Each note once, however many cases of a matrix share it.
void print_notes(std::span<const CaseResult> results) {
    std::map<std::string, std::vector<std::string_view>> cases_by_note;
    for (const CaseResult& result : results)
        for (const SceneNote& note : result.notes) cases_by_note[to_string(note)].emplace_back(result.test->name);
    for (const auto& [note, names] : cases_by_note) {
        const std::string others = names.size() > 1 ? " and " + counted(names.size() - 1, "other case") : "";
        print_note(fmt::format("note: {}{}: {}", names.front(), others, note));
    }
}

class TestCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"test",
                "Draw the cases of a suite and compare them with their golden pictures",
                {"test suite.json --update", "test suite.json --report report --junit results.xml",
                 "test suite.json --filter 'fox*' --exclude night", "test suite.json --shard 2/4"}};
    }

    void declare(Options& options) override {
        options.text("SUITE", "", "A suite (.json)", file_).required();
        options.flag("--update", "Write the goldens that are missing or fail", update_);
        options.flag("--prune", "Delete the goldens that no case of any suite uses", prune_);

        options.group("Cases");
        options.list("--filter", "PATTERN", "Only names that hold this text, or match it with * and ?; may be repeated",
                     selection_.patterns);
        options.list("--case", "NAME", "Only the case of exactly this name; may be repeated", selection_.names);
        options.list("--exclude", "PATTERN", "Leave these out; may be repeated", selection_.excluded);
        options.add("--shard", "I/N", "Only part I of N, counted from 1", [this](const std::string& value) {
            const auto parts = split_value(value, '/', "I/N");
            selection_.shard_count = parse_unsigned(parts[1], 1, kMaxSuiteCases);
            selection_.shard = parse_unsigned(parts[0], 1, selection_.shard_count);
        });
        options.flag("--list", "Print the names of the cases, and run none", lists_);

        options.group("Outputs");
        options.text("--report", "FOLDER", "Save a page that shows each failure, as index.html", report_);
        options.text("--junit", "FILE.xml", "Save the results for a CI server", junit_);
        options.text("--json", "FILE.json", "Save the results for a script; - is standard output", json_);
        declare_speed_options(options, gpu_options_);
    }

    Exit run() override {
        const Suite suite = read_suite(file_);
        const std::vector<const TestCase*> cases = select_cases(suite, selection_);
        for (const std::string& pattern : idle_exclusions(suite, selection_))
            print_note(fmt::format("note: --exclude {} has no effect: no case matches it", shell_word(pattern)));
        if (lists_) return list(cases);
        if (!report_.empty()) report_ /= "index.html";
        CaseRunner runner(gpu_options_.isa);
        return survive_crashes([&](const Crashes& crashes) { return test(suite, cases, runner, crashes); },
                               [&] { return suspects_in(suite, cases, runner); });
    }

private:
    [[nodiscard]] Exit list(std::span<const TestCase* const> cases) const {
        if (update_ || prune_ || has_outputs())
            throw Error({.cause = "--list runs no case, so nothing would be written", .remedy = "leave out --list"});
        for (const TestCase* test : cases) print_result(test->name);
        return Exit::Done;
    }

    Exit test(const Suite& suite, std::span<const TestCase* const> cases, CaseRunner& runner,
              const Crashes& crashes) const {
        const auto start = std::chrono::steady_clock::now();
        refuse_unwritable_outputs(suite, runner);
        OutputFiles outputs;
        GoldenChanges changes(suite, outputs, fatal_models(crashes));
        SuiteResult result{.suite = file_, .selection = selection_};
        GoldenChanges::Pruning pruning;
        show_activity("Looking for orphans", [&] {
            if (prune_) {
                pruning = changes.prune();
            } else {
                result.orphans = changes.orphans();
            }
        });
        if (update_) introduce_to_neighbours(suite, outputs);
        result.cases = run_cases(cases, runner, update_ ? &changes : nullptr, crashes);
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        // The report needs the goldens as they were.
        show_activity("Making the report", [&] { add_results(outputs, result, runner); });
        outputs.commit();

        print_cases(result);
        for (const Path& orphan : result.orphans) say("orphan: " + orphan.string());
        for (const Path& orphan : pruning.deleted) say("deleted: " + orphan.string());
        for (const Problem& doubt : pruning.spared) print_note(fmt::format("note: {}", Error(doubt).what()));
        print_ending(result);
        const auto failing = static_cast<std::size_t>(std::ranges::count_if(result.cases, &CaseResult::fails));
        return failing == 0 ? Exit::Done : failing == result.count(Verdict::Hangs) ? Exit::WouldHang : Exit::Failed;
    }

    [[nodiscard]] bool has_outputs() const { return !report_.empty() || !junit_.empty() || !json_.empty(); }

    /// Before the cases take their time. Nothing is committed.
    void refuse_unwritable_outputs(const Suite& suite, CaseRunner& runner) const {
        if (!has_outputs()) return;
        OutputFiles trial;
        trial.protect(file_);
        for (const Path& input : files_named_in(suite.document)) trial.protect(input);
        for (const TestCase& test : suite.cases)
            for (const Golden& golden : test.goldens) trial.protect(golden.file, "a golden");
        add_results(trial, {.suite = file_}, runner);
    }

    void say(const std::string& text) const {
        (is_standard_output(json_) || is_standard_output(junit_) ? print_note : print_result)(text);
    }

    void print_cases(const SuiteResult& result) const {
        for (const CaseResult& test : result.cases) {
            if (test.verdict == Verdict::Passed) continue;
            say(fmt::format("{}: {}", enum_name(test.verdict), test.test->name));
            const std::string details = describe_case(test);
            for (const std::string_view line : split_at(details, '\n')) say(fmt::format("  {}", line));
        }
        print_notes(result.cases);
    }

    void add_results(OutputFiles& outputs, const SuiteResult& result, CaseRunner& runner) const {
        if (!report_.empty()) outputs.add(report_, report_page(result, runner), MissingFolder::Create);
        if (!junit_.empty()) outputs.add(junit_, results_as_junit(result), MissingFolder::Create);
        if (!json_.empty()) outputs.add(json_, results_as_json(result).dump(2), MissingFolder::Create);
    }

    void print_ending(const SuiteResult& result) const {
        if (!result.orphans.empty()) say("No case uses the orphans; --prune deletes them.");
        if (std::ranges::any_of(result.cases, can_accept)) {
            say(report_.empty() ? "To see the pictures, add --report FOLDER"
                                : "To see the pictures, open " + shell_path(report_));
            say("To accept them: " + accept_command(file_, selection_));
        }
        say(fmt::format("{} in {:.2f} s", describe_totals(result), result.seconds));
    }

    Path file_;
    bool update_ = false;
    bool prune_ = false;
    bool lists_ = false;
    CaseSelection selection_;
    Path report_;
    Path junit_;
    Path json_;
    GpuOptions gpu_options_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace pica200::cli
