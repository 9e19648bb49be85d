#include "pica200/scene/drawn_maps.h"

namespace pica200 {

std::vector<DrawnMap> drawn_maps(const Look& look) {
    std::vector<DrawnMap> maps;
    const auto add_from = [&](const PassCopy& copy) {
        for (u32 unit = 0; unit < kImageUnits; ++unit) {
            const std::optional<TextureRule>& rule = copy.textures.units[unit];
            if (!rule) continue;
            const bool bumps = copy.bumps_with(unit);
            for (const std::optional<u32>& parameter : {rule->map, rule->length}) {
                if (parameter && look.values[*parameter].map->present())
                    maps.push_back({look.values[*parameter].map, rule->coordinates, bumps && parameter == rule->map});
            }
        }
    };
    for (const Pass& pass : *look.passes) {
        for (const PassCopy& copy : pass.copies) add_from(copy);
        for (const PassCopy& copy : pass.alone) add_from(copy);
    }
    return maps;
}

}  // namespace pica200
