// Many pictures of one scene: frame ranges, turntables and contact sheets.
#pragma once

#include "pica200/pica/gpu.h"
#include "pica200/scene/scene.h"

namespace pica200 {

inline constexpr u32 kMaxSequenceFrames = 10'000;

/// Frame n shows the moment `start + n / frames_per_second`.
struct FrameRange {
    double start = 0;
    double frames_per_second = 30;
    u32 first = 0;
    u32 count = 1;

    [[nodiscard]] double time_of(u32 frame) const { return start + frame / frames_per_second; }
};

/// The scene's duration from its "time" on, at its own rate or in `count` even steps. The moment at which a loop
/// would start again is left out.
FrameRange whole_range(const Scene& scene, std::optional<u32> count = std::nullopt);

/// The scene's document with the camera circling once. Unless it has a "duration", the turn takes a whole number of
/// loops of its animation.
Json with_turntable(const Scene& scene);

/// Draws frames side by side, one to a thread. `take(frame, picture)` is called from those threads in any order.
/// The result holds each rule that was broken once, where it was first broken.
std::vector<Diagnostic> render_frames(const Scene& scene, const FrameRange& range, const GpuOptions& gpu,
                                      const ReplayOptions& replay, const std::function<void(u32, const Image&)>& take);

/// Pictures of one size in rows.
class ContactSheet {
public:
    /// With 0 columns the sheet is about as wide as a screen is for its height.
    ContactSheet(const Canvas& canvas, u32 count, u32 columns = 0);

    /// Threads may place different pictures at once.
    void place(u32 position, const Image& picture);
    [[nodiscard]] const Image& image() const { return image_; }

private:
    u32 columns_;
    Image image_;
};

}  // namespace pica200
