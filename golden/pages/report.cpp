// Each entry of the list carries an inert <template>, so the browser decodes only the pictures that are looked at.
#include "pica200/golden/pages/report.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "pica200/base/png.h"
#include "pica200/golden/pages/page.h"

namespace pica200 {
namespace {

constexpr std::string_view kReportViewer = R"(<section id="viewer" class="panel" hidden>
<div class="tools">
<span id="modes" role="group" aria-label="View">
<button data-mode="side">Side by side</button><button data-mode="slider">Slider</button>
<button data-mode="blink">Blink</button><button data-mode="difference">Difference</button></span>
<span role="group" aria-label="Zoom"><button id="out" aria-label="Zoom out">−</button><output id="zoom"></output>
<button id="in" aria-label="Zoom in">+</button><button id="fit">Fit</button><button id="worst">Worst pixel</button></span>
</div>
<div id="panes"></div>
<input id="wipe" type="range" min="0" max="1000" value="500" aria-label="Slider between golden and result">
<p id="values"></p>
</section>)";

/// A case, or one of its goldens that failed.
struct ReportEntry {
    const CaseResult* result = nullptr;
    const GoldenResult* golden = nullptr;
    std::string evidence;

    [[nodiscard]] const Comparison* comparison() const {
        return golden != nullptr && golden->comparison ? &*golden->comparison : nullptr;
    }
    [[nodiscard]] double psnr() const { return comparison() != nullptr ? comparison()->psnr.value_or(0) : 0; }
};

std::vector<ReportEntry> worst_first(const SuiteResult& suite) {
    std::vector<ReportEntry> entries;
    for (const CaseResult& result : suite.cases) {
        const std::size_t earlier = entries.size();
        for (const GoldenResult& golden : result.goldens)
            if (golden.verdict > Verdict::Updated) entries.push_back({&result, &golden});
        if (entries.size() == earlier) entries.push_back({&result});
    }
    std::ranges::stable_sort(entries, [](const ReportEntry& a, const ReportEntry& b) {
        return a.result->verdict != b.result->verdict ? a.result->verdict > b.result->verdict : a.psnr() < b.psnr();
    });
    return entries;
}

/// A canvas rounds the colour of transparent pixels, so alpha travels as grey below the opaque colours.
std::string exact_image_tag(std::string_view role, Image image) {
    if (image.pixels.empty()) return {};
    const int height = image.height;
    const std::size_t count = image.pixels.size();
    if (std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a != 255; })) {
        image.height *= 2;
        image.pixels.resize(2 * count);
        for (std::size_t i = 0; i < count; ++i) {
            const u8 alpha = std::exchange(image.pixels[i].a, 255);
            image.pixels[count + i] = {alpha, alpha, alpha, 255};
        }
    }
    return fmt::format(R"(<img hidden alt="{}" data-rows="{}" src="{}">)", role, height,
                       png_data_url(encode_png(image)));
}

std::string evidence_markup(const ReportEntry& entry, CaseRunner& runner) {
    try {
        auto [golden, result, difference, explanation] = runner.evidence(*entry.result->test, *entry.golden);
        std::string markup = exact_image_tag("Golden", std::move(golden));
        markup += exact_image_tag("Result", std::move(result));
        markup += exact_image_tag("Difference", std::move(difference));
        if (explanation.empty()) return markup;
        return markup + fmt::format(R"(<h3>How the worst pixel was drawn</h3><pre class="panel explanation">{}</pre>)",
                                    escape_markup(explanation));
    } catch (const std::exception& error) {
        return fmt::format(R"(<p class="bad">No pictures: {}</p>)", escape_markup(error.what()));
    }
}

void add_evidence(std::vector<ReportEntry>& entries, CaseRunner& runner, std::size_t budget) {
    constexpr std::size_t kBatch = 32;
    std::size_t used = 0;
    for (std::size_t first = 0; first < entries.size(); first += kBatch) {
        const std::span batch = std::span(entries).subspan(first, std::min(kBatch, entries.size() - first));
        tbb::parallel_for(std::size_t{0}, used < budget ? batch.size() : 0, [&](std::size_t i) {
            if (batch[i].golden != nullptr) batch[i].evidence = evidence_markup(batch[i], runner);
        });
        for (ReportEntry& entry : batch) {
            if (entry.golden != nullptr && used >= budget)
                entry.evidence =
                    R"(<p class="muted">The page has no room for more pictures. Run this case alone, with --case, to see them.</p>)";
            used += entry.evidence.size();
        }
    }
}

std::string command_markup(std::string_view purpose, const std::string& command) {
    return fmt::format(
        R"(<p class="command"><span class="muted">{}</span><code>{}</code><button class="copy">Copy</button></p>)",
        purpose, escape_markup(command));
}

std::string short_measure(const Comparison* comparison) {
    if (comparison == nullptr) return {};
    return comparison->same_size() ? fmt::format("{} px", comparison->differing) : "size";
}

std::string entry_markup(const ReportEntry& entry, const Path& suite) {
    const CaseResult& result = *entry.result;
    const Plane plane = entry.golden != nullptr ? entry.golden->golden->plane : Plane::Color;
    const std::string name =
        escape_markup(result.test->name) + (plane == Plane::Color ? "" : fmt::format(" ({})", enum_name(plane)));
    const std::string_view tone = !result.fails() ? "good" : result.verdict == Verdict::Missing ? "warn" : "bad";
    std::string data = fmt::format(R"(data-plane="{}")", enum_name(plane));
    if (const Comparison* comparison = entry.comparison(); comparison != nullptr && comparison->differing > 0)
        data += fmt::format(R"( data-x="{}" data-y="{}")", comparison->worst.x, comparison->worst.y);
    return fmt::format(
        R"(<li><button><span class="name">{0}</span><span class="muted">{1}</span><span class="badge {2}">{3}</span></button>)"
        R"(<template {4}><h2>{0} <span class="badge {2}">{3}</span></h2><p class="summary">{5}</p>{6}<div class="place"></div>{7}</template></li>)"
        "\n",
        name, short_measure(entry.comparison()), tone, enum_name(result.verdict), data,
        result.verdict == Verdict::Passed ? "It matches its golden." : escape_markup(describe_case(result)),
        can_accept(result) ? command_markup("Accept this", accept_command(suite, {.names = {result.test->name}})) : "",
        entry.evidence);
}

std::string orphans_markup(const std::vector<Path>& orphans) {
    if (orphans.empty()) return {};
    std::string names;
    for (const Path& orphan : orphans) names += escape_markup(orphan.string()) + '\n';
    return fmt::format(
        R"(<details><summary class="warn">Goldens that no case uses: {}</summary><pre>{}</pre></details>)",
        orphans.size(), names);
}

}  // namespace

std::string report_page(const SuiteResult& result, CaseRunner& runner, std::size_t picture_bytes) {
    std::vector<ReportEntry> entries = worst_first(result);
    add_evidence(entries, runner, picture_bytes);
    const bool fails = std::ranges::any_of(result.cases, &CaseResult::fails);
    std::string body = fmt::format(
        R"(<header><div><h1>{}</h1><p><span id="totals" class="{}">{}</span> <span class="muted">in {:.2f} s</span></p>{}</div>{}</header>
<nav aria-label="Cases"><input id="search" type="search" placeholder="Filter by name or verdict" aria-label="Filter"><ul id="cases">
)",
        escape_markup(result.suite.string()), fails ? "bad" : "good", describe_totals(result), result.seconds,
        orphans_markup(result.orphans),
        std::ranges::any_of(result.cases, can_accept)
            ? command_markup("Accept all", accept_command(result.suite, result.selection))
            : "");
    for (ReportEntry& entry : entries) body += entry_markup(std::exchange(entry, {}), result.suite);
    body += fmt::format("</ul></nav>\n<main id=\"detail\"></main>\n{}", kReportViewer);
    return html_page("report", fmt::format("{}: {}", result.suite.filename().string(), describe_totals(result)), body);
}

}  // namespace pica200
