#include "pica200/assets/bake/coarsening.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace pica200 {
namespace {

/// Joins pairs of vertices at the middle of their edge. `settled` vertices take no part, and none takes part twice.
void join_short_edges(ProxySurface& surface, std::vector<bool> settled, float shortest_kept) {
    std::vector<glm::vec3>& positions = surface.positions;
    std::vector<u32> heirs(positions.size());
    std::iota(heirs.begin(), heirs.end(), 0);
    const auto length_of = [&](std::pair<u32, u32> edge) {
        return glm::distance(positions[edge.first], positions[edge.second]);
    };
    for (const auto& [a, b, c] : surface.triangles) {
        // Losing the shortest edge keeps the triangles around it from becoming slivers.
        const std::array<std::pair<u32, u32>, 3> edges{{{a, b}, {b, c}, {c, a}}};
        const auto [from, to] = std::ranges::min(edges, {}, length_of);
        if (settled[from] || settled[to] || length_of({from, to}) >= shortest_kept) continue;
        positions[from] = (positions[from] + positions[to]) * 0.5F;
        heirs[to] = from;
        settled[from] = settled[to] = true;
    }
    for (Triangle& triangle : surface.triangles)
        for (u32& vertex : triangle) vertex = heirs[vertex];
    std::erase_if(surface.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
}

}  // namespace

void coarsen(ProxySurface& surface, std::span<const u32> rim, float shortest_kept, std::size_t enough_triangles) {
    std::vector<bool> on_rim(surface.positions.size());
    for (const u32 vertex : rim) on_rim[vertex] = true;
    while (surface.triangles.size() > enough_triangles) {
        const std::size_t before = surface.triangles.size();
        join_short_edges(surface, on_rim, shortest_kept);
        if (surface.triangles.size() >= before - before / 10) return;
    }
}

}  // namespace pica200
