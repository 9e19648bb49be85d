// Values on a surface spreading as heat does, at a pace that does not depend on how it is cut into triangles.
// After Desbrun et al., "Implicit Fairing of Irregular Meshes using Diffusion and Curvature Flow", 1999.
#pragma once

#include "pica200/assets/bake/proxy.h"
#include "pica200/assets/mesh/buckets.h"

namespace pica200 {

class Diffusion {
public:
    explicit Diffusion(const ProxySurface& surface);

    /// Blurs a value for each vertex over about `radius`. The `pinned` vertices keep theirs.
    void spread(std::vector<glm::vec3>& values, double radius, std::span<const u32> pinned = {}) const;

    struct Link {
        u32 neighbour;
        double conductance;
    };

private:
    Buckets<Link> links_;  ///< of each vertex, so that any thread can work out any vertex alone
    std::vector<double> areas_;
};

}  // namespace pica200
