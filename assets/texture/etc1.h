// A quick ETC1 encoder in integer arithmetic, so that it gives the same blocks everywhere.
#pragma once

#include <array>
#include <optional>

#include "pica200/base/color.h"

namespace pica200 {

/// The texels of a 4x4 block, column by column: texel (x, y) is number 4x + y, as in the encoded word.
using Etc1Texels = std::array<Rgba8, 16>;

/// The block's colour word. Alpha is ignored.
u64 encode_etc1_block(const Etc1Texels& texels);

/// Encodes blocks one after another. Painted maps have wide areas of one colour, so a block that repeats the one
/// before it is not fitted again.
class Etc1Encoder {
public:
    u64 encode(const Etc1Texels& texels);

private:
    std::optional<Etc1Texels> last_texels_;
    u64 last_word_ = 0;
};

}  // namespace pica200
