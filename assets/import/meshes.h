#pragma once

#include "pica200/assets/import/source.h"

struct aiMesh;

namespace pica200 {

/// Exporters also write a set that nobody painted, which is all zeros.
bool has_vertex_colors(const aiMesh& mesh);

/// Converts a mesh, with its vertices moved by `matrix`. `mesh.bones` is left to the caller: skin weights count
/// Assimp's bones, and then one more for the vertices that have none.
Mesh import_mesh(const Source& source, const aiMesh& from, const MaterialUse& use, const glm::dmat4& matrix,
                 ImportNotes& notes);

}  // namespace pica200
