// Faces of more than three corners.
#pragma once

#include <span>

#include "pica200/assets/model.h"

namespace pica200 {

/// Whether a fan of triangles from any corner keeps the face's outline, as seen along its normal.
bool is_convex(std::span<const glm::vec3> corners);

/// Triangles of corner numbers that cover the face exactly, and wind as it does. Its outline may touch itself, as it
/// does around a hole; one that crosses itself is covered roughly. Throws Error if it would take seconds.
std::vector<Triangle> triangulate(std::span<const glm::vec3> corners);

}  // namespace pica200
