// What the commands that run the chip have in common.
#pragma once

#include "pica200/cli/framework/command.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/pica/trace/picture.h"

namespace pica200::cli {

/// --isa and --threads. The threads are those of the command's task arena, so `gpu.threads` stays 0.
void declare_speed_options(Options& options, GpuOptions& gpu);

/// --stop-after-draw and --stop-after-stage.
void declare_stop_options(Options& options, ReplayOptions& replay);

/// Refuses a --stop-after-draw that the finished replay never reached.
void require_stop_reached(const Gpu& gpu, const ReplayOptions& replay);

/// Shows how many frames have run, for as long as it lives.
class ReplayProgress {
public:
    /// Takes over `replay.on_event`. The trace will run `passes` times.
    ReplayProgress(const Trace& trace, ReplayOptions& replay, std::size_t passes = 1);

private:
    ProgressBar bar_;
};

/// --depth, --raw-depth and --stencil.
class BufferImages {
public:
    void declare(Options& options);
    [[nodiscard]] bool any() const { return !depth_.empty() || !raw_depth_.empty() || !stencil_.empty(); }
    void add_to(OutputFiles& outputs, const Gpu& gpu, const Annotations& annotations) const;
    void add_to(OutputFiles& outputs, const std::function<Image(Plane)>& read) const;

private:
    Path depth_;
    Path raw_depth_;
    Path stencil_;
};

/// Refuses a name such as "out.jpg" for what will be a PNG.
void require_png_name(const Path& path);

/// Prints each diagnostic. The result is WouldHang or Done.
Exit report_diagnostics(std::span<const Diagnostic> diagnostics, const std::string& source);

}  // namespace pica200::cli
