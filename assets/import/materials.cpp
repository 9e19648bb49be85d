#include <algorithm>
#include <utility>

#include "pica200/assets/import/raw_model.h"
#include "pica200/assets/texture/maps.h"

namespace pica200 {

u8 color_byte(float value, bool linear) {
    if (!(value > 0)) return 0;
    if (!linear) return static_cast<u8>(std::min(value, 1.0F) * 255 + 0.5F);
    // The light at which each sRGB byte gives way to the next.
    static const auto kThresholds = [] {
        std::array<float, 255> thresholds{};
        for (std::size_t i = 0; i < thresholds.size(); ++i) {
            thresholds[i] = static_cast<float>(srgb_to_light((static_cast<double>(i) + 0.5) / 255));
        }
        return thresholds;
    }();
    return static_cast<u8>(std::upper_bound(kThresholds.begin(), kThresholds.end(), value) - kThresholds.begin());
}

UvChannels renumber_uv_sets(Material& material) {
    UvChannels channels{0, 1};
    const std::array<Map*, 2> maps{&material.map(MapRole::Color), &material.map(MapRole::Normal)};
    const std::array<u8, 2> wanted{maps[0]->uv_set, maps[1]->uv_set};
    for (std::size_t i = 0; i < maps.size(); ++i) {
        if (wanted[i] < channels.size()) continue;
        const u8 place = *maps[1 - i] && channels[0] != wanted[i] && maps[1 - i]->uv_set == 0 ? 1 : 0;
        channels[place] = std::exchange(maps[i]->uv_set, place);
    }
    return channels;
}

}  // namespace pica200
