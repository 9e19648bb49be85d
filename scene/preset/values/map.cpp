#include "pica200/scene/preset/values/map.h"

#include "pica200/assets/texture/prepare.h"

namespace pica200 {
namespace {

void apply_storage(MapStorage& storage, const Json& json) {
    if (const Json* format = json.find("format")) storage.format = format->choice<TextureFormat>("texture format");
    if (const Json* filter = json.find("filter")) storage.filter = filter->choice<Filter>("filter");
    if (const Json* mipmaps = json.find("mipmaps")) storage.mipmaps = mipmaps->boolean();
    if (const Json* size = json.find("size")) {
        const auto side = static_cast<u32>(size->integer(kSmallestTextureSide, kLargestTextureSide));
        if ((side & (side - 1)) != 0)
            size->fail("a texture's side is a power of two", "use 8, 16, 32 and so on up to 1024");
        storage.largest_side = side;
    }
}

void apply_file(MapValue& value, const Json& name, const Loader& loader) {
    value.map.image = nullptr;
    value.t3x = nullptr;
    if (same_name(name.text(), "none")) return;
    if (lower_extension(name.text()) == ".t3x") {
        value.t3x = loader.bytes(name);
        value.t3x_name = file_named_by(name);
    } else {
        value.map.image = loader.image(name);
    }
}

glm::vec2 read_uv_pair(const Json& json) {
    constexpr double kLimit = 1024;
    if (json.is_number()) return glm::vec2(static_cast<float>(json.number(-kLimit, kLimit)));
    const auto& pair = json.items(2, 2);
    return {pair[0].number(-kLimit, kLimit), pair[1].number(-kLimit, kLimit)};
}

void apply_placement(Map& map, const Json& json) {
    if (const Json* set = json.find("uv_set")) map.uv_set = static_cast<u8>(set->integer(0, 1));
    if (const Json* wrap = json.find("wrap")) {
        constexpr std::array<std::string_view, 4> kWraps{"clamp", "border", "repeat", "mirror"};
        map.wrap_u = map.wrap_v = static_cast<MapWrap>(wrap->choice(kWraps, "wrap mode"));
    }
    if (const Json* scale = json.find("scale")) {
        const glm::vec2 factors = read_uv_pair(*scale);
        map.transform[0] = {factors.x, 0};
        map.transform[1] = {0, factors.y};
    }
    if (const Json* offset = json.find("offset")) map.transform[2] = read_uv_pair(*offset);
}

}  // namespace

MapStorage read_map_storage(const Json& json) {
    json.allow_keys({"format", "size", "filter", "mipmaps"});
    MapStorage storage;
    apply_storage(storage, json);
    return storage;
}

void apply_map(MapValue& value, const Json& json, const Loader& loader) {
    if (!json.is_object()) {
        apply_file(value, json, loader);
        return;
    }
    json.allow_keys({"file", "format", "size", "filter", "mipmaps", "wrap", "uv_set", "scale", "offset"});
    if (const Json* file = json.find("file")) apply_file(value, *file, loader);
    apply_storage(value.storage, json);
    apply_placement(value.map, json);
}

}  // namespace pica200
