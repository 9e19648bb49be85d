// Small readers that the parts of a scene share. Each leaves its result alone if the key is absent.
#pragma once

#include <glm/vec3.hpp>

#include "pica200/base/json.h"

namespace pica200 {

/// Beyond this many model sizes the chip's short floats cannot place a vertex within a pixel.
inline constexpr double kMaxSceneDistance = 100;
inline constexpr double kMaxSceneAngle = 36000;
inline constexpr double kMaxSceneSeconds = 86400;

template <class Number>
void read_number(const Json& object, std::string_view key, Number& result, double min, double max) {
    if (const Json* value = object.find(key)) result = static_cast<float>(value->number(min, max));
}

inline void read_angle(const Json& object, std::string_view key, float& degrees) {
    read_number(object, key, degrees, -kMaxSceneAngle, kMaxSceneAngle);
}

inline glm::vec3 read_triple(const Json& json, double limit = kMaxSceneDistance) {
    const auto& items = json.items(3, 3);
    return {items[0].number(-limit, limit), items[1].number(-limit, limit), items[2].number(-limit, limit)};
}

/// Null if the key is absent or false, and an empty object if it is true.
inline const Json* optional_section(const Json& object, std::string_view key) {
    static const Json kEmpty = Json::object();
    const Json* section = object.find(key);
    if (section == nullptr || !section->is_boolean()) return section;
    return section->boolean() ? &kEmpty : nullptr;
}

}  // namespace pica200
