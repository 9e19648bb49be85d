#pragma once

#include <map>
#include <vector>

#include "pica200/pica/diagnostics/rules.h"

namespace pica200 {

/// Where in a trace the chip is.
struct TracePosition {
    u32 frame = 0;
    u32 draw = 0;  ///< the one that is running, or the next
    bool drawing = false;

    /// "frame 0, draw 3" or "frame 0, before draw 3".
    [[nodiscard]] std::string describe() const;
};

class Report {
public:
    TracePosition position;

    /// `part` names the register, instruction or engine. Together with `cause` it tells one cause from another, so
    /// neither should hold a number that changes from frame to frame.
    void raise(const Rule& rule, std::string_view part, std::string_view cause);
    void raise_at_register(const Rule& rule, u32 id, std::string_view cause);
    /// Takes over an entry of another report, unless its cause is here already.
    void adopt(Diagnostic diagnostic);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    /// The entry that stands for this cause, if there is one.
    Diagnostic* find(std::string_view rule, std::string_view part, std::string_view cause);
    void append(Diagnostic diagnostic);

    std::vector<Diagnostic> diagnostics_;
    std::map<std::string_view, std::vector<std::size_t>> entries_by_rule_;
};

}  // namespace pica200
