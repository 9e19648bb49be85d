// Each entry of the list carries an inert <template>, so the browser decodes only the pictures that are looked at.
#include "pica200/golden/pages/report.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "pica200/base/names.h"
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

constexpr std::array<std::string_view, 3> kBufferTitles{"Colour", "Depth", "Stencil"};

std::string_view title_of(const GoldenResult& golden) {
    return kBufferTitles[static_cast<std::size_t>(golden.golden->plane)];
}

/// From the top of the list down.
enum class Urgency : u8 { Broken, Hangs, Failed, Missing, Updated, Passed };

Urgency urgency_of(const CaseResult& result) {
    if (result.verdict == Verdict::Broken) return Urgency::Broken;
    if (would_hang(result)) return Urgency::Hangs;
    if (result.verdict == Verdict::Failed) return Urgency::Failed;
    if (result.verdict == Verdict::Missing) return Urgency::Missing;
    return result.verdict == Verdict::Updated ? Urgency::Updated : Urgency::Passed;
}

/// More than any change of pixels can be.
constexpr double kChangeOfSize = 1000;

/// The root mean square of the differences, in percent of the buffer's range.
double percent_changed(const Comparison& comparison) {
    if (!comparison.same_size()) return kChangeOfSize;
    return comparison.psnr ? 100 * std::pow(10, -*comparison.psnr / 20) : 0;
}

/// A golden that failed, is missing or was written.
struct ChangedBuffer {
    const GoldenResult* golden = nullptr;
    std::string evidence{};
};

struct ReportEntry {
    const CaseResult* result = nullptr;
    std::vector<ChangedBuffer> buffers{};
    double change = 0;  ///< of the buffer that changed most
};

std::vector<ReportEntry> worst_first(const SuiteResult& suite) {
    std::vector<ReportEntry> entries;
    for (const CaseResult& result : suite.cases) {
        ReportEntry& entry = entries.emplace_back(ReportEntry{&result});
        for (const GoldenResult& golden : result.goldens) {
            if (golden.verdict == Verdict::Passed) continue;
            entry.buffers.push_back({&golden});
            if (golden.comparison) entry.change = std::max(entry.change, percent_changed(*golden.comparison));
        }
    }
    std::ranges::stable_sort(
        entries, {}, [](const ReportEntry& entry) { return std::pair(urgency_of(*entry.result), -entry.change); });
    return entries;
}

/// The viewer shows `shown`, and reads a pixel's values from `below` if there is that: it holds the same pixels'
/// `what`.
std::string image_tag(std::string_view role, Image shown, std::string_view what = {}, const Image& below = {}) {
    if (shown.pixels.empty()) return {};
    shown.height += below.height;
    shown.pixels.insert(shown.pixels.end(), below.pixels.begin(), below.pixels.end());
    return fmt::format(R"(<img hidden alt="{}" data-below="{}" src="{}">)", role, what,
                       png_data_url(encode_png(shown)));
}

/// A canvas rounds the colour of transparent pixels, so alpha travels as grey below the opaque colours.
std::string exact_image_tag(std::string_view role, Image image) {
    if (std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; }))
        return image_tag(role, std::move(image));
    Image alphas = image;
    for (Rgba8& pixel : alphas.pixels) pixel = {pixel.a, pixel.a, pixel.a, 255};
    for (Rgba8& pixel : image.pixels) pixel.a = 255;
    return image_tag(role, std::move(image), "alpha", alphas);
}

std::string depth_image_tags(const Image& golden, const Image& result) {
    Image grey_golden = golden;
    Image grey_result = result;
    stretch_to_grey({&grey_golden, &grey_result}, deepest_value({&golden, &result}));
    return image_tag("Golden", std::move(grey_golden), "depth", golden) +
           image_tag("Result", std::move(grey_result), "depth", result);
}

std::string evidence_markup(const TestCase& test, const GoldenResult& checked, CaseRunner& runner) {
    try {
        auto [golden, result, difference, explanation] = runner.evidence(test, checked);
        std::string markup = checked.golden->plane == Plane::Depth
                                 ? depth_image_tags(golden, result)
                                 : exact_image_tag("Golden", golden) + exact_image_tag("Result", result);
        markup += image_tag("Difference", std::move(difference));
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
            for (ChangedBuffer& buffer : batch[i].buffers)
                buffer.evidence = evidence_markup(*batch[i].result->test, *buffer.golden, runner);
        });
        for (ReportEntry& entry : batch) {
            for (ChangedBuffer& buffer : entry.buffers) {
                if (used >= budget)
                    buffer.evidence =
                        R"(<p class="muted">The page has no room for more pictures. Run this case alone, with --case, to see them.</p>)";
                used += buffer.evidence.size();
            }
        }
    }
}

std::string command_markup(std::string_view purpose, const std::string& command) {
    return fmt::format(
        R"(<p class="command"><span class="muted">{}</span><code>{}</code><button class="copy">Copy</button></p>)",
        purpose, escape_markup(command));
}

/// Two significant digits, without an exponent.
std::string change_markup(double percent) {
    if (percent == 0) return {};
    if (percent == kChangeOfSize) return R"(<span class="change muted">size</span> )";
    const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(percent))));
    return fmt::format(
        R"html(<span class="change muted" title="How much it changed (root mean square)">{:.{}f}%</span> )html",
        percent, decimals);
}

std::string badges_markup(const CaseResult& result) {
    const std::string_view tone = !result.fails() ? "good" : result.verdict == Verdict::Missing ? "warn" : "bad";
    std::string markup = would_hang(result) ? R"(<span class="badge bad">would hang</span> )" : "";
    if (result.verdict == Verdict::Hangs) return markup;
    return markup + fmt::format(R"(<span class="badge {}">{}</span>)", tone, enum_name(result.verdict));
}

/// Names each buffer that the command would write, if that is not the colour alone.
std::string accept_markup(const ReportEntry& entry, const Path& suite) {
    if (!can_accept(*entry.result)) return {};
    std::string buffers;
    for (const ChangedBuffer& buffer : entry.buffers) {
        if (!buffer.golden->golden->is_reference)
            buffers += (buffers.empty() ? "" : ", ") + lower_case(title_of(*buffer.golden));
    }
    return command_markup("Accept " + (entry.result->goldens.size() > 1 ? buffers : "this"),
                          accept_command(suite, {.names = {entry.result->test->name}}));
}

std::string buffer_markup(const ChangedBuffer& buffer) {
    const auto& [golden, verdict, comparison] = *buffer.golden;
    std::string data =
        fmt::format(R"(data-plane="{}" data-verdict="{}")", enum_name(golden->plane), enum_name(verdict));
    if (comparison && comparison->differing > 0)
        data += fmt::format(R"( data-x="{}" data-y="{}")", comparison->worst.x, comparison->worst.y);
    return fmt::format(R"(<div class="buffer" {}>{}</div>)", data, buffer.evidence);
}

std::string entry_markup(const ReportEntry& entry, const Path& suite) {
    const CaseResult& result = *entry.result;
    std::string words = fmt::format("{} {}", result.test->name, enum_name(result.verdict));
    for (const Diagnostic& diagnostic : result.diagnostics) {
        // The filter matches parts of words, so both "would hang" and "hangs" find this.
        if (diagnostic.severity == Severity::Hang) words += fmt::format(" would hangs {}", diagnostic.rule);
    }
    std::string tabs;
    std::string buffers;
    for (const ChangedBuffer& buffer : entry.buffers) {
        const std::string plane = enum_name(buffer.golden->golden->plane);
        if (plane != "color") words += " " + plane;
        if (plane != "color" || entry.buffers.size() > 1)
            tabs += fmt::format(R"(<button data-plane="{}">{}</button>)", plane, title_of(*buffer.golden));
        buffers += buffer_markup(buffer);
    }
    return fmt::format(
        R"(<li data-words="{0}" data-accept="{1}"><button><span class="name">{2}</span> {3}{4}</button><template>)"
        R"(<div class="case"><h2>{2} {4}</h2><p class="summary">{5}</p>{6})"
        R"(<div class="tabs" role="group" aria-label="Buffer">{7}</div></div>{8}</template></li>)"
        "\n",
        escape_markup(words), can_accept(result) ? escape_markup(case_option(result.test->name)) : "",
        escape_markup(result.test->name), change_markup(entry.change), badges_markup(result),
        result.verdict == Verdict::Passed ? "It matches its golden." : escape_markup(describe_case(result)),
        accept_markup(entry, suite), tabs, buffers);
}

/// With a filter, the page adds the cases that are shown to `data-start`.
std::string accept_all_markup(const SuiteResult& result) {
    if (std::ranges::none_of(result.cases, can_accept)) return {};
    return fmt::format(R"(<div id="accept" data-start="{}">{}</div>)", escape_markup(accept_command(result.suite, {})),
                       command_markup("Accept all", accept_command(result.suite, result.selection)));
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
<nav aria-label="Cases"><input id="search" type="search" autocomplete="off" placeholder="Filter by name or verdict" aria-label="Filter">
<output id="count" class="muted"></output><ul id="cases">
)",
        escape_markup(result.suite.string()), fails ? "bad" : "good", describe_totals(result), result.seconds,
        orphans_markup(result.orphans), accept_all_markup(result));
    for (ReportEntry& entry : entries) body += entry_markup(std::exchange(entry, {}), result.suite);
    body += fmt::format("</ul></nav>\n<main id=\"detail\"></main>\n{}", kReportViewer);
    return html_page("report", fmt::format("{}: {}", result.suite.filename().string(), describe_totals(result)), body);
}

}  // namespace pica200
