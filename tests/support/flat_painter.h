// Small traces whose pixels can be worked out by hand.
#pragma once

#include "pica200/pica/record/recorder.h"

namespace pica200::test {

inline constexpr Rgba8 kPaperColor{10, 20, 30, 255};

/// Records rectangles of one colour on a target that was cleared to kPaperColor.
class FlatPainter : public Recorder {
public:
    FlatPainter(u32 width, u32 height);

    /// The box counts columns and memory rows, without its far edges. `nearness` is the depth, from 0 to 1.
    void paint(std::array<u32, 2> from, std::array<u32, 2> to, Rgba8 color, float nearness = 0.5F);

    [[nodiscard]] const Framebuffer& target() const { return paper_; }

private:
    Framebuffer paper_;
};

}  // namespace pica200::test
