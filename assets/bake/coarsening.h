#pragma once

#include "pica200/assets/bake/proxy.h"

namespace pica200 {

/// Joins the ends of edges shorter than `shortest_kept`, round by round, until at most `enough_triangles` remain or few
/// such edges do. Only neighbours are joined, so the two sides of a thin plate stay apart, and no vertex of the `rim`
/// moves. The surface has no normals yet. Joined vertices stay in the list, unused.
void coarsen(ProxySurface& surface, std::span<const u32> rim, float shortest_kept, std::size_t enough_triangles);

}  // namespace pica200
