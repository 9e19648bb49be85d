// The models of a scene document, each with the looks of its materials.
#pragma once

#include "pica200/scene/shot.h"

namespace pica200 {

/// The keys of one entry of "models". At the top of a scene they are the defaults for every entry.
inline constexpr std::array<std::string_view, 15> kInstanceKeys{
    "model", "preset", "outline",  "set",      "materials", "variant",          "hide", "clip", "clip_start",
    "speed", "up",     "position", "rotation", "scale",     "stand_in_textures"};

std::vector<Instance> read_instances(const Json& document, const Loader& loader, std::vector<SceneNote>& idle_values);
Ground read_ground(const Json& json, const Loader& loader, std::vector<SceneNote>& idle_values);

}  // namespace pica200
