// The options that ask for many frames, and the files that those go to.
#pragma once

#include "pica200/cli/framework/command.h"
#include "pica200/scene/sequence.h"

namespace pica200::cli {

class SequenceOptions {
public:
    void declare(Options& options);

    [[nodiscard]] bool has_sheet() const { return !sheet_.empty(); }
    [[nodiscard]] bool is_wanted() const { return animates_ || turns_ || count_ || has_sheet(); }

    /// Of its own options, and of --fps and --duration.
    void note_idle_options(const Json& scene_options) const;

    /// `output` may be empty. With a run of # in its name it stands for numbered files, and else for an animated PNG.
    std::vector<Diagnostic> render_into(OutputFiles& outputs, const Path& output, const Scene& still,
                                        const GpuOptions& gpu, const ReplayOptions& replay) const;

private:
    void take_frames(const std::string& text);
    [[nodiscard]] FrameRange range_of(const Scene& scene, bool only_sheet) const;

    bool animates_ = false;
    bool turns_ = false;
    std::optional<u32> first_;
    std::optional<u32> count_;
    Path sheet_;
    u32 columns_ = 0;
};

}  // namespace pica200::cli
