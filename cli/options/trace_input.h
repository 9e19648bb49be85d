#pragma once

#include "pica200/cli/framework/command.h"
#include "pica200/pica/trace/trace.h"

namespace pica200::cli {

/// A trace file, raw command lists with memory images, or the first followed by the others.
class TraceInput {
public:
    /// --list, --load and --frame. The command declares the trace file itself.
    void declare(Options& options);

    [[nodiscard]] bool has_lists() const { return !lists_.empty(); }
    [[nodiscard]] bool any() const { return has_lists() || !loads_.empty() || last_frame_; }

    /// `file` may be empty.
    [[nodiscard]] Trace read(const Path& file) const;
    /// The input's name in messages.
    [[nodiscard]] std::string name(const Path& file) const;
    void protect(OutputFiles& outputs, const Path& file) const;

private:
    struct Placed {
        std::optional<u32> address;
        Path file;
    };

    std::vector<Placed> loads_;
    std::vector<Placed> lists_;
    std::optional<u32> last_frame_;
};

}  // namespace pica200::cli
