// Rotations from angles in degrees, with the same bits on every machine.
#pragma once

#include <glm/mat3x3.hpp>

#include "pica200/base/exact_math.h"

namespace pica200 {

/// Counter-clockwise about axis 0 (X), 1 (Y) or 2 (Z).
inline glm::mat3 rotation_about(int axis, float degrees) {
    const auto sine = static_cast<float>(exact::sin(exact::radians(degrees)));
    const auto cosine = static_cast<float>(exact::cos(exact::radians(degrees)));
    const int first = (axis + 1) % 3;
    const int second = (axis + 2) % 3;
    glm::mat3 rotation(1);
    rotation[first][first] = rotation[second][second] = cosine;
    rotation[first][second] = sine;
    rotation[second][first] = -sine;
    return rotation;
}

/// The right, up and backward axes of a camera or light that stands at this yaw and pitch.
inline glm::mat3 orientation(float yaw, float pitch) { return rotation_about(1, yaw) * rotation_about(0, -pitch); }

}  // namespace pica200
