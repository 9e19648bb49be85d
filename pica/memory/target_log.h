// Remembers what was last drawn into each colour buffer, so that a picture can be followed back to its draws.
#pragma once

#include <map>

#include "pica200/pica/gpu.h"
#include "pica200/pica/memory/memory.h"

namespace pica200 {

class TargetLog {
public:
    /// `counters` do not count this draw yet.
    void note_draw(const Framebuffer& target, const Counters& counters);
    void note_fill(AddressRange range);

    /// The parts of an origin that the source of a transfer decides.
    [[nodiscard]] PictureOrigin origin_of(const Surface& source) const;

private:
    struct Entry {
        PictureOrigin origin;
        u64 frame = 0;
    };

    std::map<u64, Entry> entries_;  ///< by the colour buffer's address
};

}  // namespace pica200
