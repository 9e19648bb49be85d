#include "pica200/scene/check/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/cli/commands.h"
#include "pica200/cli/framework/supervisor.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/golden/pages/board.h"

namespace pica200::cli {
namespace {

std::string report_text(const AssetReport& report) {
    std::string text = fmt::format("{}  {} ({})", enum_name(report.verdict()), report.name, enum_name(report.kind));
    std::string figures;
    const auto add = [&](const std::string& figure) { figures += (figures.empty() ? "\n      " : ", ") + figure; };
    if (report.triangles) add(counted(*report.triangles, "triangle"));
    if (report.bones.value_or(0) > 0) add(counted(*report.bones, "bone"));
    if (report.vram_kib) add(fmt::format("{} KiB of VRAM", *report.vram_kib));
    if (const auto& chip = report.counters)
        add(fmt::format("{}, {} vertices, {}", counted(chip->draws, "draw"), chip->vertices,
                        counted(chip->fragments, "fragment")));
    text += figures;
    for (const Finding& finding : report.findings) {
        text += fmt::format("\n      {}[{}]: {}", enum_name(finding.grade), finding.rule, finding.message);
        if (!finding.remedy.empty()) text += "\n        fix: " + finding.remedy;
    }
    return text;
}

class CheckCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"check",
                "Inspect models, presets, scenes and traces against the console's limits and your budgets",
                {"check hero.glb", "check delivery/ --report board", "check art/ --budget budget.json --strict",
                 "check art/ --preset crowd --json"}};
    }

    void declare(Options& options) override {
        options.list("PATH", "", "Files, or folders to search", paths_).required();
        options.text("--budget", "FILE.json", "Your own aims and limits for triangles, map_side, bones and vram_kib",
                     budget_);
        options.text("--preset", "NAME|FILE", "Draw bare models with this preset", options_.preset);
        options.flag("--strict", "Fail on warnings too", options_.strict);
        options.flag("--json", "Print JSON, with all of the GPU's counters", as_json_);
        options.text("--report", "FOLDER", "Write a status board to DIR/index.html", report_);
        options.threads();
    }

    Exit run() override {
        if (!budget_.empty()) options_.budget = read_budget(Json::load(budget_));
        options_.thumbnails = !report_.empty();
        const FoundAssets found = find_assets(paths_);
        note_what_is_idle(found);
        return survive_crashes([&](const Crashes& crashes) { return check(found.assets, crashes); },
                               [&] { return suspects_among(found.assets); });
    }

private:
    void note_what_is_idle(const FoundAssets& found) const {
        constexpr std::size_t kMostNamed = 20;
        const std::size_t named = std::min(found.passed_over.size(), kMostNamed);
        for (const Path& file : std::span(found.passed_over).first(named))
            print_note(fmt::format("note: {}: not checked, since it is neither a scene nor a preset", file.string()));
        if (named < found.passed_over.size())
            print_note(fmt::format("note: nor {}", counted(found.passed_over.size() - named, "other JSON file")));
        if (!options_.preset.empty() && std::ranges::count(found.assets, AssetKind::Model, &AssetName::kind) == 0)
            print_note("note: --preset has no effect: it is for bare models, and there is none");
    }

    [[nodiscard]] std::vector<Suspect> suspects_among(const std::vector<AssetName>& assets) const {
        std::vector<Suspect> suspects;
        suspects.reserve(assets.size());
        for (const AssetName& asset : assets)
            suspects.push_back({asset.name, [this, &asset] { check_assets({&asset, 1}, options_); }});
        return suspects;
    }

    [[nodiscard]] Exit check(const std::vector<AssetName>& assets, const Crashes& crashes) const {
        const Path board = report_ / "index.html";
        if (!report_.empty()) OutputFiles().add(board, board_page({}), MissingFolder::Create);  // refuses early
        const std::vector<AssetReport> reports = inspect(assets, crashes);
        OutputFiles outputs;
        if (!report_.empty()) outputs.add(board, board_page(reports), MissingFolder::Create);
        outputs.commit();
        as_json_ ? print_json(reports) : print_text(reports);
        if (!report_.empty()) print_note("status board: " + board.string());
        return std::ranges::count(reports, Grade::Fail, &AssetReport::verdict) > 0 ? Exit::Failed : Exit::Done;
    }

    [[nodiscard]] std::vector<AssetReport> inspect(const std::vector<AssetName>& assets, const Crashes& crashes) const {
        std::vector<AssetName> sound = assets;
        std::erase_if(sound, [&](const AssetName& asset) { return crashes.contains(asset.name); });
        ProgressBar progress("Checking", sound.size());
        std::vector<AssetReport> reports = check_assets(sound, options_, [&] { progress.advance(); });
        for (std::size_t i = 0; i < assets.size(); ++i) {
            const auto crash = crashes.find(assets[i].name);
            if (crash == crashes.end()) continue;
            const Finding finding{Grade::Fail, FindingCategory::File, "unreadable", crash->second.cause,
                                  crash->second.remedy};
            reports.insert(reports.begin() + static_cast<std::ptrdiff_t>(i),
                           {assets[i].name, assets[i].kind, {finding}});
        }
        return reports;
    }

    static void print_json(const std::vector<AssetReport>& reports) {
        Json json = Json::object({{"version", 1}});
        for (const AssetReport& report : reports) json["assets"].push_back(report.as_json());
        print_result(json.dump(2));
    }

    static void print_text(const std::vector<AssetReport>& reports) {
        for (const AssetReport& report : reports) print_result(report_text(report));
        print_result(summary_of(reports));
    }

    std::vector<std::string> paths_;
    Path budget_;
    Path report_;
    CheckOptions options_;
    bool as_json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace pica200::cli
