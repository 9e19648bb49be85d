// Meshes from functions of two parameters.
#pragma once

#include <functional>

#include "pica200/assets/model.h"

namespace pica200 {

/// The point of the unit circle after this many turns. A whole turn gives exactly the start, so seams close.
glm::vec2 on_circle(float turns);

/// A mesh of `columns` by `rows` quads over (0, 0) to (1, 1), which are also its UVs. Its front is the side from which
/// u runs right and v up. Rows that shrink to a point get triangles instead, and normals are smooth across seams.
Mesh grid_mesh(int columns, int rows, const std::function<glm::vec3(glm::vec2)>& position);

/// Adds the triangles of `piece`, which must have the same attributes and bones.
void append_mesh(Mesh& mesh, const Mesh& piece);

}  // namespace pica200
