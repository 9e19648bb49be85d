// The value of a map parameter: where its pixels come from, and how they are stored and sampled.
#pragma once

#include "pica200/assets/model.h"
#include "pica200/scene/loader.h"
#include "pica200/texture/state.h"

namespace pica200 {

/// What is not given falls back on the scene's "maps", and then on a default.
struct MapStorage {
    std::optional<TextureFormat> format;
    std::optional<u32> largest_side;
    std::optional<Filter> filter;
    std::optional<bool> mipmaps;

    friend bool operator==(const MapStorage&, const MapStorage&) = default;
};

struct MapValue {
    Map map;                           ///< its image is null if there is none, or if `t3x` holds the texels
    std::shared_ptr<const Bytes> t3x;  ///< a file from tex3ds, used as it is
    std::string t3x_name;
    MapStorage storage;

    [[nodiscard]] bool present() const { return map.image || t3x; }
};

/// Reads {"format", "size", "filter", "mipmaps"}.
MapStorage read_map_storage(const Json& json);

/// Changes `value` by a file name, "none", or an object with "file" and any settings.
void apply_map(MapValue& value, const Json& json, const Loader& loader);

}  // namespace pica200
