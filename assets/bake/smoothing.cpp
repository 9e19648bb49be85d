#include <algorithm>

#include "pica200/assets/bake/diffusion.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

/// Each edge once for each triangle that has it, in order.
class EdgeList {
public:
    explicit EdgeList(const ProxySurface& surface) {
        for (const auto& [a, b, c] : surface.triangles) keys_.insert(keys_.end(), {key(a, b), key(b, c), key(c, a)});
        std::ranges::sort(keys_);
    }

    [[nodiscard]] std::size_t size() const { return keys_.size(); }
    [[nodiscard]] std::size_t place_of(u32 a, u32 b) const {
        return std::ranges::lower_bound(keys_, key(a, b)) - keys_.begin();
    }
    [[nodiscard]] bool is_rim(u32 a, u32 b) const {
        const std::size_t next = place_of(a, b) + 1;
        return next == keys_.size() || keys_[next] != key(a, b);
    }

private:
    static u64 key(u32 a, u32 b) { return u64{std::min(a, b)} << 32 | std::max(a, b); }

    std::vector<u64> keys_;
};

ProxySurface welded_surface(const Part& part) {
    ProxySurface whole;
    for (const Mesh& mesh : part.meshes) whole.add(mesh);
    const std::vector<u32> firsts = weld_positions(whole.positions);
    Mesh welded{.positions = std::move(whole.positions)};
    for (const auto& [a, b, c] : whole.triangles)
        if (firsts[a] != firsts[b] && firsts[b] != firsts[c] && firsts[c] != firsts[a])
            welded.triangles.push_back({firsts[a], firsts[b], firsts[c]});
    merge_vertices(welded);
    return {.positions = std::move(welded.positions), .triangles = std::move(welded.triangles)};
}

/// Splits each triangle in four.
void subdivide(ProxySurface& surface) {
    const EdgeList edges(surface);
    std::vector<u32> middles(edges.size(), kNoVertex);
    const auto middle = [&](u32 a, u32 b) {
        u32& vertex = middles[edges.place_of(a, b)];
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

/// The rim of an opening stays, or the opening would grow.
Diffusion with_rims_pinned(Diffusion diffusion, const ProxySurface& surface) {
    const EdgeList edges(surface);
    for (const Triangle& triangle : surface.triangles)
        for (std::size_t i = 0; i < 3; ++i)
            if (edges.is_rim(triangle[i], triangle[(i + 1) % 3])) diffusion.pin(triangle[i]);
    return diffusion;
}

}  // namespace

ProxySurface smoothed_proxy(const Part& part, float radius) {
    constexpr int kMostSubdivisions = 2;
    constexpr std::size_t kFineEnough = 4096;
    ProxySurface surface = welded_surface(part);
    for (int level = 0; level < kMostSubdivisions && surface.triangles.size() < kFineEnough; ++level)
        subdivide(surface);
    const Diffusion diffusion(surface);
    with_rims_pinned(diffusion, surface).spread(surface.positions, radius);
    // Uneven triangles leave a ripple in the normals, which a hard shadow border would show.
    surface.normals = welded_normals(surface.positions, surface.triangles);
    diffusion.spread(surface.normals, radius / 2);
    return surface;
}

}  // namespace pica200
