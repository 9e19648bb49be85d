// The buffers of one picture. Like the console's screens they lie on their side: a memory row is a column of the
// upright picture, from the bottom up.
#pragma once

#include "pica200/pica/record/recorder.h"
#include "pica200/scene/shot.h"

namespace pica200 {

/// Samples of the upright picture, counted from its bottom left corner. `high` is the first one outside.
struct SampleRect {
    glm::ivec2 low{0};
    glm::ivec2 high{0};

    [[nodiscard]] bool empty() const { return low.x >= high.x || low.y >= high.y; }
};

struct TargetLayout {
    glm::ivec2 pixels{0};   ///< of the upright picture
    glm::ivec2 samples{1};  ///< for each pixel
    glm::ivec2 buffer{0};   ///< the padded size in samples, also upright

    /// A buffer that is `sampled` as a texture needs sides that are powers of two.
    TargetLayout(const Canvas& canvas, bool sampled);

    [[nodiscard]] SampleRect picture() const { return {{0, 0}, pixels * samples}; }
    /// From upright samples to the buffers' clip space, leaving z and w alone.
    [[nodiscard]] glm::mat4 clip_from_samples() const;
    /// The same from an upright picture that runs from -1 to 1.
    [[nodiscard]] glm::mat4 clip_from_picture() const;
    [[nodiscard]] Scissor scissor() const;

    [[nodiscard]] Framebuffer allocate(Recorder& recorder) const;
    /// Transfers the picture out of its buffer, and notes where it lies.
    void present(Recorder& recorder, const Framebuffer& target, bool premultiplied) const;
};

}  // namespace pica200
