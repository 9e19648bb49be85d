// Draws the cases of a suite and compares them with their goldens.
#pragma once

#include <functional>

#include "pica200/golden/golden_changes.h"
#include "pica200/scene/notes.h"

namespace pica200 {

/// From best to worst.
enum class Verdict : u8 {
    Passed,
    Updated,  ///< a golden that was missing or failing has been written
    Missing,  ///< there is no golden
    Hangs,    ///< a console would hang on it
    Failed,
    Broken,  ///< it could not be drawn, or a file could not be read or written
};

constexpr std::array<std::string_view, 6> names_of(Verdict /*tag*/) {
    return {"passed", "updated", "missing", "hangs", "failed", "broken"};
}

struct GoldenResult {
    const Golden* golden = nullptr;
    Verdict verdict = Verdict::Passed;
    std::optional<Comparison> comparison;  ///< with the golden as it was before any update
};

struct CaseResult {
    const TestCase* test = nullptr;
    Verdict verdict = Verdict::Passed;  ///< the worst of all that follows
    std::vector<GoldenResult> goldens;
    std::vector<Diagnostic> diagnostics;
    std::vector<SceneNote> notes;
    std::string error;
    double seconds = 0;

    [[nodiscard]] bool fails() const { return verdict > Verdict::Updated; }
};

/// What a failure looks like, for the report. An image that does not exist is empty.
struct Evidence {
    Image golden;
    Image result;
    Image difference;
    std::string explanation;  ///< of the worst pixel
};

/// Holds the assets and chips that cases share. Its memory does not grow with the number of cases.
class CaseRunner {
public:
    explicit CaseRunner(const std::string& isa = "best");
    CaseRunner(const CaseRunner&) = delete;
    CaseRunner& operator=(const CaseRunner&) = delete;
    ~CaseRunner();

    /// In parallel, calling `on_done` from any thread after each. The results are in the order of `cases`.
    /// Missing and failing goldens go to `updates`, if it is given.
    std::vector<CaseResult> run(std::span<const TestCase* const> cases, GoldenChanges* updates = nullptr,
                                const std::function<void()>& on_done = {});

    /// Draws the case again, which gives the same pixels. Safe to call from many threads.
    Evidence evidence(const TestCase& test, const GoldenResult& result);

private:
    class Shared;
    std::unique_ptr<Shared> shared_;
};

}  // namespace pica200
