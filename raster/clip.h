#pragma once

#include "pica200/raster/mesh.h"
#include "pica200/raster/state.h"

namespace pica200 {

/// Drops the triangles outside the clip volume and replaces those that cross it by fans of new vertices, which are
/// still to be projected. Returns how many were cut.
u32 clip_triangles(const RasterState& state, ShadedMesh& mesh);

}  // namespace pica200
