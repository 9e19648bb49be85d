// Values on a surface spreading as heat does, at a pace that does not depend on how it is cut into triangles.
// After Desbrun et al., "Implicit Fairing of Irregular Meshes using Diffusion and Curvature Flow", 1999.
#pragma once

#include "pica200/assets/bake/proxy.h"

namespace pica200 {

class Diffusion {
public:
    explicit Diffusion(const ProxySurface& surface);

    /// Keeps a vertex's value as it is.
    void pin(u32 vertex);

    /// Blurs a value for each vertex over about `radius`.
    void spread(std::vector<glm::vec3>& values, double radius) const;

private:
    using Field = std::vector<glm::dvec3>;

    struct Link {
        u32 from;
        u32 to;
        double conductance;
    };

    /// The values that would become `after` in this time, each times its area.
    void undo(const Field& after, double time, Field& before) const;
    void step(Field& values, double time) const;

    std::vector<Link> links_;
    std::vector<double> areas_;
};

}  // namespace pica200
