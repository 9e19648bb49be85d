// The maps that a look really samples, whether they come from the model, the preset or a setting.
#pragma once

#include "pica200/scene/preset/look.h"

namespace pica200 {

struct DrawnMap {
    std::shared_ptr<const MapValue> value;
    Coordinates coordinates = Coordinates::Uv;
    bool is_normal_map = false;
};

/// A map that several passes read may be listed several times.
std::vector<DrawnMap> drawn_maps(const Look& look);

}  // namespace pica200
