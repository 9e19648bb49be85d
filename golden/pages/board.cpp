#include "pica200/golden/pages/board.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/golden/pages/page.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 3> kGradeClasses{"good", "warn", "bad"};
constexpr std::array<std::string_view, 3> kGradeMarks{"✓", "!", "✕"};
constexpr std::array<std::string_view, 6> kCategoryTitles{"File", "Geometry", "UVs", "Rig", "Maps", "Console"};

std::string_view grade_class(Grade grade) { return kGradeClasses[static_cast<std::size_t>(grade)]; }

std::string with_thousands(u64 number) {
    std::string digits = std::to_string(number);
    for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
    return digits;
}

std::string board_figures(const AssetReport& report) {
    std::string html;
    const auto add = [&](std::string_view label, const std::string& value) {
        html += fmt::format("<dt>{}<dd>{}", label, value);
    };
    if (report.triangles) add("Triangles", with_thousands(*report.triangles));
    if (report.bones.value_or(0) > 0) add("Bones", with_thousands(*report.bones));
    if (report.vram_kib) add("VRAM", with_thousands(*report.vram_kib) + " KiB");
    if (report.counters) {
        add("Draws", with_thousands(report.counters->draws));
        add("Vertices", with_thousands(report.counters->vertices));
        add("Fragments", with_thousands(report.counters->fragments));
    }
    return "<dl>" + html + "</dl>";
}

/// A dash where the category does not apply, or the asset did not get that far.
std::string category_cell(const AssetReport& report, FindingCategory category) {
    bool examined = category == FindingCategory::File ||
                    (category == FindingCategory::Console ? report.counters.has_value() : report.triangles.has_value());
    Grade worst = Grade::Pass;
    for (const Finding& finding : report.findings) {
        if (finding.category != category) continue;
        worst = std::max(worst, finding.grade);
        examined = true;
    }
    if (!examined) return R"(<td class="mark muted" title="not checked">–)";
    return fmt::format(R"(<td class="mark {}" title="{}: {}">{})", grade_class(worst), enum_name(category),
                       enum_name(worst), kGradeMarks[static_cast<std::size_t>(worst)]);
}

std::string board_row(const AssetReport& report) {
    std::string html = fmt::format(R"(<tr data-verdict="{}"><td class="thumbnail">)", enum_name(report.verdict()));
    if (!report.thumbnail.empty()) html += fmt::format(R"(<img alt="" src="{}">)", png_data_url(report.thumbnail));
    html += fmt::format(
        R"(<td class="asset"><span class="badge {}">{}</span> <b>{}</b> <span class="muted">{}</span><ul>)",
        grade_class(report.verdict()), enum_name(report.verdict()), escape_markup(report.name), enum_name(report.kind));
    for (const Finding& finding : report.findings) {
        html +=
            fmt::format(R"( <li><span class="grade {0}">{1}</span> <span class="category {0}">{2}</span> )"
                        R"(<span>{3} <code class="muted">{4}</code> <span class="muted">{5}{6}</span></span>)",
                        grade_class(finding.grade), enum_name(finding.grade),
                        kCategoryTitles[static_cast<std::size_t>(finding.category)], escape_markup(finding.message),
                        escape_markup(finding.rule), finding.remedy.empty() ? "" : "→ ", escape_markup(finding.remedy));
    }
    html += "</ul><td>" + board_figures(report);
    for (std::size_t i = 0; i < kCategoryTitles.size(); ++i)
        html += category_cell(report, static_cast<FindingCategory>(i));
    return html + "\n";
}

}  // namespace

std::string board_page(std::span<const AssetReport> reports) {
    std::string html =
        fmt::format(R"(<header><h1>Asset check</h1><p class="muted">{}</p><p class="filters">)", summary_of(reports));
    html +=
        R"(<input type="search" autocomplete="off" placeholder="Filter by name, rule or finding" aria-label="Filter">)";
    constexpr std::array kWorstFirst{Grade::Fail, Grade::Warn, Grade::Pass};
    for (const Grade grade : kWorstFirst)
        html += fmt::format(
            R"(<label class="{0}"><input type="checkbox" autocomplete="off" value="{1}" checked> {1}</label>)",
            grade_class(grade), enum_name(grade));
    html += R"(<output id="count" class="muted"></output>)";
    html += R"(</header><main><table class="panel"><thead><tr><th><th>Asset and findings<th>Figures)";
    for (const std::string_view title : kCategoryTitles) html += fmt::format(R"(<th class="mark">{})", title);
    html += "<tbody>\n";
    for (const Grade grade : kWorstFirst)
        for (const AssetReport& report : reports)
            if (report.verdict() == grade) html += board_row(report);
    return html_page("board", "Asset check", html + "</table></main>");
}

}  // namespace pica200
