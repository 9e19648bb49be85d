// A quick ETC1 encoder in integer arithmetic, so that it gives the same blocks everywhere.
#pragma once

#include <array>
#include <map>

#include "pica200/base/color.h"

namespace pica200 {

/// The texels of a 4x4 block, column by column: texel (x, y) is number 4x + y, as in the encoded word.
using Etc1Texels = std::array<Rgba8, 16>;

/// The block's colour word. Alpha is ignored.
u64 encode_etc1_block(const Etc1Texels& texels);

/// Remembers the blocks that it has encoded, such as those of one row of tiles. In painted maps most are repeats.
class Etc1Encoder {
public:
    u64 encode(const Etc1Texels& texels);

private:
    std::map<std::array<u32, 16>, u64> known_words_;
};

}  // namespace pica200
