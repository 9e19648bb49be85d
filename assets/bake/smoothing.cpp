#include <algorithm>

#include "pica200/assets/bake/coarsening.h"
#include "pica200/assets/bake/diffusion.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

/// Each edge once for each triangle that has it, filed under its lower vertex.
class EdgeList {
public:
    struct Edge {
        u32 higher = 0;
        u32 middle = kNoVertex;  ///< the vertex that splits it
    };

    explicit EdgeList(const ProxySurface& surface)
        : edges_(surface.positions.size(), [&](auto add) {
              for (const auto& [a, b, c] : surface.triangles)
                  for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}})
                      add(std::min(from, to), Edge{std::max(from, to)});
          }) {
        for (std::size_t i = 0; i < surface.positions.size(); ++i) std::ranges::sort(edges_[i], {}, &Edge::higher);
    }

    std::span<Edge> between(u32 a, u32 b) {
        const std::span<Edge> edges = edges_[std::min(a, b)];
        return {std::ranges::lower_bound(edges, std::max(a, b), {}, &Edge::higher),
                std::ranges::upper_bound(edges, std::max(a, b), {}, &Edge::higher)};
    }

private:
    Buckets<Edge> edges_;
};

ProxySurface without_spare_vertices(ProxySurface surface) {
    Mesh mesh{.triangles = std::move(surface.triangles), .positions = std::move(surface.positions)};
    merge_vertices(mesh);
    return {.positions = std::move(mesh.positions), .triangles = std::move(mesh.triangles)};
}

ProxySurface welded_surface(const Part& part) {
    ProxySurface whole;
    for (const Mesh& mesh : part.meshes) whole.add(mesh);
    const std::vector<u32> firsts = weld_positions(whole.positions);
    ProxySurface welded{.positions = std::move(whole.positions)};
    for (const auto& [a, b, c] : whole.triangles)
        if (firsts[a] != firsts[b] && firsts[b] != firsts[c] && firsts[c] != firsts[a])
            welded.triangles.push_back({firsts[a], firsts[b], firsts[c]});
    return without_spare_vertices(std::move(welded));
}

/// Splits each triangle in four.
void subdivide(ProxySurface& surface) {
    EdgeList edges(surface);
    const auto middle = [&](u32 a, u32 b) {
        u32& vertex = edges.between(a, b).front().middle;
        if (vertex == kNoVertex) {
            vertex = static_cast<u32>(surface.positions.size());
            surface.positions.push_back((surface.positions[a] + surface.positions[b]) * 0.5F);
        }
        return vertex;
    };
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c] : surface.triangles) {
        const auto [ab, bc, ca] = Triangle{middle(a, b), middle(b, c), middle(c, a)};
        triangles.insert(triangles.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
    }
    surface.triangles = std::move(triangles);
}

std::vector<u32> rim_vertices(const ProxySurface& surface) {
    EdgeList edges(surface);
    std::vector<u32> rim;
    for (const Triangle& triangle : surface.triangles)
        for (std::size_t i = 0; i < 3; ++i)
            if (edges.between(triangle[i], triangle[(i + 1) % 3]).size() == 1) rim.push_back(triangle[i]);
    return rim;
}

}  // namespace

ProxySurface smoothed_proxy(const Part& part, float radius) {
    constexpr int kMostSubdivisions = 2;
    constexpr std::size_t kFineEnough = 4096;
    constexpr std::size_t kTooFine = 131072;
    ProxySurface surface = welded_surface(part);
    if (surface.triangles.size() > kTooFine) {
        // Heat crosses one edge in each iteration of the solver, so detail far below the radius only slows it.
        coarsen(surface, rim_vertices(surface), radius / 8, kTooFine);
        surface = without_spare_vertices(std::move(surface));
    }
    for (int level = 0; level < kMostSubdivisions && surface.triangles.size() < kFineEnough; ++level)
        subdivide(surface);
    const Diffusion diffusion(surface);
    // The rim of an opening stays, or the opening would grow.
    diffusion.spread(surface.positions, radius, rim_vertices(surface));
    // Uneven triangles leave a ripple in the normals, which a hard shadow border would show.
    surface.normals = welded_normals(surface.positions, surface.triangles);
    diffusion.spread(surface.normals, radius / 2);
    return surface;
}

}  // namespace pica200
