#include "pica200/assets/bake/light_table.h"

#include <algorithm>
#include <cmath>

namespace pica200 {

Image light_table_strip(const LightTableShape& shape) {
    constexpr int kEntries = 256;
    Image strip(kEntries, 1);
    for (int i = 0; i < kEntries; ++i) {
        const double input = 2.0 * i / kEntries - 1;
        double steps = 0;
        for (u32 border = 0; border + 1 < shape.bands; ++border) {
            const double past = input - shape.edge - (1 - shape.edge) * border / shape.bands;
            steps += shape.softness > 0 ? std::clamp(past / shape.softness + 0.5, 0.0, 1.0) : past >= 0 ? 1 : 0;
        }
        const auto grey = static_cast<u8>(std::lround(255 * steps / (shape.bands - 1)));
        strip.at(i, 0) = {grey, grey, grey, 255};
    }
    return strip;
}

}  // namespace pica200
