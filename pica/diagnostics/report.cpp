#include "pica200/pica/diagnostics/report.h"

#include <fmt/core.h>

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

void Report::raise(const Rule& rule, std::string_view part, std::string_view cause) {
    for (Diagnostic& earlier : diagnostics_) {
        if (earlier.rule != rule.name) continue;
        ++earlier.count;
        return;
    }
    diagnostics_.push_back({rule.severity, rule.name, position.frame, position.draw,
                            fmt::format("{}, {}", position.describe(), part), std::string(cause),
                            std::string(rule.remedy)});
}

void Report::raise_at_register(const Rule& rule, u32 id, std::string_view cause) {
    raise(rule, "register " + register_name(id), cause);
}

}  // namespace pica200
