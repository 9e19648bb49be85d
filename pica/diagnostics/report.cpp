#include "pica200/pica/diagnostics/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/pica/registers/codec.h"

namespace pica200 {

std::string to_string(const Diagnostic& diagnostic) {
    return fmt::format("{}[{}]: {}: {}{}\n  fix: {}", diagnostic.severity == Severity::Hang ? "hang" : "warning",
                       diagnostic.rule, diagnostic.place, diagnostic.cause,
                       diagnostic.count > 1 ? fmt::format(" ({} times)", diagnostic.count) : "", diagnostic.remedy);
}

std::string TracePosition::describe() const {
    return fmt::format("frame {}, {}draw {}", frame, drawing ? "" : "before ", draw);
}

std::vector<Diagnostic> first_of_each_cause(std::vector<Diagnostic> all) {
    std::ranges::stable_sort(all, {}, &Diagnostic::frame);
    Report merged;
    for (Diagnostic& diagnostic : all) merged.adopt(std::move(diagnostic));
    return merged.diagnostics();
}

Diagnostic in_frame(Diagnostic diagnostic, u32 frame) {
    diagnostic.frame = frame;
    diagnostic.place.replace(0, diagnostic.place.find(','), fmt::format("frame {}", frame));
    return diagnostic;
}

Diagnostic* Report::find(std::string_view rule, std::string_view part, std::string_view cause) {
    const std::vector<std::size_t>& entries = entries_by_rule_[rule];
    const auto found = std::ranges::find_if(entries, [&](std::size_t entry) {
        return diagnostics_[entry].part == part && diagnostics_[entry].cause == cause;
    });
    if (found != entries.end()) return &diagnostics_[*found];
    return entries.size() > kMostCausesOfARule ? &diagnostics_[entries.back()] : nullptr;
}

void Report::append(Diagnostic diagnostic) {
    std::vector<std::size_t>& entries = entries_by_rule_[diagnostic.rule];
    if (entries.size() == kMostCausesOfARule)
        diagnostic.cause = fmt::format("this rule has more causes than the {} that are listed", kMostCausesOfARule);
    entries.push_back(diagnostics_.size());
    diagnostics_.push_back(std::move(diagnostic));
}

void Report::adopt(Diagnostic diagnostic) {
    if (find(diagnostic.rule, diagnostic.part, diagnostic.cause) == nullptr) append(std::move(diagnostic));
}

void Report::raise(const Rule& rule, std::string_view part, std::string_view cause) {
    if (Diagnostic* earlier = find(rule.name, part, cause)) {
        ++earlier->count;
        return;
    }
    append({.severity = rule.severity,
            .rule = rule.name,
            .frame = position.frame,
            .draw = position.draw,
            .place = fmt::format("{}, {}", position.describe(), part),
            .cause = std::string(cause),
            .remedy = std::string(rule.remedy),
            .part = std::string(part)});
}

void Report::raise_at_register(const Rule& rule, u32 id, std::string_view cause) {
    raise(rule, "register " + register_name(id), cause);
}

}  // namespace pica200
