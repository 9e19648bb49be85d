#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/golden/golden_folder.h"
#include "pica200/golden/pages/report.h"
#include "pica200/golden/selection.h"

namespace pica200::cli {
namespace {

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
        options.flag("--prune", "Delete the goldens that no case of the suite uses", prune_);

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
        const auto start = std::chrono::steady_clock::now();
        const Suite suite = read_suite(file_);
        const std::vector<const TestCase*> cases = select_cases(suite, selection_);
        if (lists_) {
            for (const TestCase* test : cases) print_result(test->name);
            return Exit::Done;
        }
        if (!report_.empty()) report_ /= "index.html";
        refuse_unwritable_outputs(suite);

        CaseRunner runner(gpu_options_.isa);
        SuiteResult result{.suite = file_, .orphans = find_orphans(suite), .selection = selection_};
        {
            ProgressBar progress("Testing", cases.size());
            result.cases = runner.run(cases, update_, [&] { progress.advance(); });
        }
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        print_cases(result);
        settle_orphans(result.orphans);
        save(result, runner);
        print_ending(result);

        const auto failing = static_cast<std::size_t>(std::ranges::count_if(result.cases, &CaseResult::fails));
        return failing == 0 ? Exit::Done : failing == result.count(Verdict::Hangs) ? Exit::WouldHang : Exit::Failed;
    }

private:
    /// Before any golden changes. Nothing is committed.
    void refuse_unwritable_outputs(const Suite& suite) const {
        if (report_.empty() && junit_.empty() && json_.empty()) return;
        OutputFiles trial;
        trial.protect(file_);
        for (const TestCase& test : suite.cases) {
            for (const Path& input : {test.scene, test.trace, test.mask}) trial.protect(input);
            for (const Golden& golden : test.goldens) trial.protect(golden.file);
        }
        for (const Path& file : {report_, junit_, json_})
            if (!file.empty()) trial.add(file, "", MissingFolder::Create);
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
    }

    void settle_orphans(std::vector<Path>& orphans) const {
        for (const Path& orphan : orphans) {
            if (prune_) delete_orphan(orphan);
            say(fmt::format("{}: {}", prune_ ? "deleted" : "orphan", orphan.string()));
        }
        if (prune_) orphans.clear();
    }

    void save(const SuiteResult& result, CaseRunner& runner) const {
        OutputFiles outputs;
        if (!report_.empty()) outputs.add(report_, report_page(result, runner), MissingFolder::Create);
        if (!junit_.empty()) outputs.add(junit_, results_as_junit(result), MissingFolder::Create);
        if (!json_.empty()) outputs.add(json_, results_as_json(result).dump(2), MissingFolder::Create);
        outputs.commit();
    }

    void print_ending(const SuiteResult& result) const {
        if (!result.orphans.empty()) say("No case uses the orphans; --prune deletes them.");
        if (std::ranges::any_of(result.cases, can_accept)) {
            say(report_.empty() ? "To see the pictures, add --report FOLDER"
                                : "To see the pictures, open " + report_.string());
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
