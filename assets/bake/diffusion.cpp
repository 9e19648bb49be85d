#include "pica200/assets/bake/diffusion.h"

#include <algorithm>

#include "pica200/assets/mesh/geometry.h"

namespace pica200 {

Diffusion::Diffusion(const ProxySurface& surface) : areas_(surface.positions.size(), 1e-14) {
    constexpr double kLargestCotangent = 1000;
    for (const Triangle& triangle : surface.triangles) {
        const double twice_area = std::max<double>(glm::length(area_normal(surface.positions, triangle)), 1e-30);
        for (std::size_t i = 0; i < 3; ++i) {
            const auto [apex, from, to] = Triangle{triangle[i], triangle[(i + 1) % 3], triangle[(i + 2) % 3]};
            const glm::vec3 origin = surface.positions[apex];
            const double cotangent =
                glm::dot(surface.positions[from] - origin, surface.positions[to] - origin) / twice_area;
            if (cotangent > 0) links_.push_back({from, to, std::min(cotangent, kLargestCotangent) / 2});
            areas_[apex] += twice_area / 6;
        }
    }
}

void Diffusion::pin(u32 vertex) { areas_[vertex] = 1e3; }

void Diffusion::undo(const Field& after, double time, Field& before) const {
    for (std::size_t i = 0; i < after.size(); ++i) before[i] = after[i] * areas_[i];
    for (const auto& [from, to, conductance] : links_) {
        const glm::dvec3 flow = (after[from] - after[to]) * (conductance * time);
        before[from] += flow;
        before[to] -= flow;
    }
}

/// One implicit step, solved by conjugate gradients with the diagonal as preconditioner.
void Diffusion::step(Field& values, double time) const {
    constexpr int kMostIterations = 100;
    constexpr double kSolved = 1e-6;
    std::vector<double> diagonal = areas_;
    for (const Link& link : links_)
        for (const u32 end : {link.from, link.to}) diagonal[end] += link.conductance * time;
    Field residual(values.size());
    undo(values, time, residual);
    for (std::size_t i = 0; i < values.size(); ++i) residual[i] = values[i] * areas_[i] - residual[i];

    Field direction(values.size(), glm::dvec3(0));
    Field effect(values.size());
    double first_error = 0;
    double last_error = 1;
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
        double error = 0;
        for (std::size_t i = 0; i < values.size(); ++i) error += glm::dot(residual[i], residual[i]) / diagonal[i];
        if (iteration == 0) first_error = error;
        if (error <= kSolved * first_error) return;
        for (std::size_t i = 0; i < values.size(); ++i)
            direction[i] = residual[i] / diagonal[i] + direction[i] * (error / last_error);
        undo(direction, time, effect);
        double curvature = 0;
        for (std::size_t i = 0; i < values.size(); ++i) curvature += glm::dot(direction[i], effect[i]);
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] += direction[i] * (error / curvature);
            residual[i] -= effect[i] * (error / curvature);
        }
        last_error = error;
    }
}

void Diffusion::spread(std::vector<glm::vec3>& values, double radius) const {
    constexpr int kSteps = 3;  // one alone would leave more of the finest bumps
    Field field(values.begin(), values.end());
    for (int i = 0; i < kSteps; ++i) step(field, radius * radius / 4 / kSteps);
    values.assign(field.begin(), field.end());
}

}  // namespace pica200
