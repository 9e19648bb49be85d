#pragma once

#include "pica200/assets/import/raw_model.h"

namespace pica200 {

/// A sound mesh, with its vertices moved by `matrix`. `bones` is left to the caller: skin weights count the instance's
/// skin, and then one more bone for the vertices that have none.
Mesh placed_mesh(const MeshInstance& instance, const glm::dmat4& matrix, ImportNotes& notes);

}  // namespace pica200
