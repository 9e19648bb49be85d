#include "pica200/scene/check/winding.h"

#include <algorithm>

#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

struct Neighbour {
    u32 triangle = kNoVertex;  ///< none, unless exactly two triangles share the edge
    bool disagrees = false;    ///< both walk the edge the same way
};

std::vector<Triangle> welded_triangles(const Part& part) {
    std::vector<glm::vec3> positions;
    for (const Mesh& mesh : part.meshes)
        positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
    const std::vector<u32> welded = weld_positions(positions);
    std::vector<Triangle> triangles;
    std::size_t first = 0;
    for (const Mesh& mesh : part.meshes) {
        for (const auto& [a, b, c] : mesh.triangles) {
            const Triangle t{welded[first + a], welded[first + b], welded[first + c]};
            if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) triangles.push_back(t);
        }
        first += mesh.positions.size();
    }
    return triangles;
}

/// Three for each triangle.
std::vector<Neighbour> neighbours_across_edges(const std::vector<Triangle>& triangles) {
    const auto start = [&](u32 edge) { return triangles[edge / 3][edge % 3]; };
    std::vector<std::pair<u64, u32>> edges;
    for (u32 edge = 0; edge < 3 * triangles.size(); ++edge) {
        const u32 end = triangles[edge / 3][(edge + 1) % 3];
        edges.emplace_back(u64{std::min(start(edge), end)} << 32 | std::max(start(edge), end), edge);
    }
    std::ranges::sort(edges);
    std::vector<Neighbour> neighbours(edges.size());
    for (std::size_t first = 0, last = 0; first < edges.size(); first = last) {
        while (last < edges.size() && edges[last].first == edges[first].first) ++last;
        if (last - first != 2) continue;
        const u32 a = edges[first].second;
        const u32 b = edges[first + 1].second;
        neighbours[a] = {b / 3, start(a) == start(b)};
        neighbours[b] = {a / 3, start(a) == start(b)};
    }
    return neighbours;
}

}  // namespace

std::size_t miswound_triangles(const Part& part) {
    if (is_closed(part)) return 0;
    const std::vector<Neighbour> neighbours = neighbours_across_edges(welded_triangles(part));
    std::vector<std::optional<bool>> flipped(neighbours.size() / 3);  // against the first of its surface
    std::size_t total = 0;
    for (u32 seed = 0; seed < flipped.size(); ++seed) {
        if (flipped[seed].has_value()) continue;
        flipped[seed] = false;
        std::array<std::size_t, 2> counts{};
        bool closed = true;
        for (std::vector<u32> pending{seed}; !pending.empty();) {
            const u32 triangle = pending.back();
            pending.pop_back();
            ++counts[*flipped[triangle] ? 1 : 0];
            for (const auto [other, disagrees] : std::span(neighbours).subspan(3 * triangle, 3)) {
                closed = closed && other != kNoVertex;
                if (other == kNoVertex || flipped[other].has_value()) continue;
                flipped[other] = *flipped[triangle] != disagrees;
                pending.push_back(other);
            }
        }
        if (closed) total += std::min(counts[0], counts[1]);
    }
    return total;
}

}  // namespace pica200
