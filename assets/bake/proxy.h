// A simple form that stands in for a part when it is shaded, so that small bumps do not break up the shadow's border.
#pragma once

#include <span>

#include "pica200/assets/model.h"

namespace pica200 {

struct ProxySurface {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<Triangle> triangles;

    void add(const Mesh& mesh);
};

/// The part welded, smoothed and subdivided. Bumps narrower than about `radius`, in model sizes, go.
ProxySurface smoothed_proxy(const Part& part, float radius);

/// Finds the nearest point of a surface, through a tree of boxes. Safe from any thread.
class Proxy {
public:
    explicit Proxy(ProxySurface surface);

    /// The normal at the point nearest to `position`. Faces that look away from `own_normal` count as further off, so
    /// that one side of a thin ear never takes the other's normal.
    [[nodiscard]] glm::vec3 normal_near(glm::vec3 position, glm::vec3 own_normal) const;

private:
    struct Box {
        glm::vec3 low;
        glm::vec3 high;
    };
    struct Search;

    // The node for a run of triangles has its halves at 2 * node and 2 * node + 1.
    void build(std::size_t node, std::span<Triangle> triangles);
    void visit(std::size_t node, std::span<const Triangle> triangles, Search& search) const;
    void measure(const Triangle& triangle, Search& search) const;

    ProxySurface surface_;
    std::vector<Box> boxes_;
};

}  // namespace pica200
