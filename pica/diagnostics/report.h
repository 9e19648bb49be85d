#pragma once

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

    /// `part` names the register, instruction or engine.
    void raise(const Rule& rule, std::string_view part, std::string_view cause);
    void raise_at_register(const Rule& rule, u32 id, std::string_view cause);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace pica200
