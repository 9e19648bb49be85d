#include "pica200/assets/bake/diffusion.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

using HeatField = std::vector<glm::dvec3>;

double twice_area_of(const ProxySurface& surface, const Triangle& triangle) {
    return std::max<double>(glm::length(area_normal(surface.positions, triangle)), 1e-30);
}

Buckets<Diffusion::Link> cotangent_links(const ProxySurface& surface) {
    constexpr double kLargestCotangent = 1000;
    const auto fill = [&](auto add) {
        for (const Triangle& triangle : surface.triangles) {
            const double twice_area = twice_area_of(surface, triangle);
            for (std::size_t i = 0; i < 3; ++i) {
                const auto [apex, from, to] = Triangle{triangle[i], triangle[(i + 1) % 3], triangle[(i + 2) % 3]};
                const glm::vec3 origin = surface.positions[apex];
                const double cotangent =
                    glm::dot(surface.positions[from] - origin, surface.positions[to] - origin) / twice_area;
                if (cotangent <= 0) continue;
                const double conductance = std::min(cotangent, kLargestCotangent) / 2;
                add(from, Diffusion::Link{to, conductance});
                add(to, Diffusion::Link{from, conductance});
            }
        }
    };
    return {surface.positions.size(), fill};
}

/// An implicit step of one length, solved by conjugate gradients with the diagonal as preconditioner.
class HeatStep {
public:
    HeatStep(const Buckets<Diffusion::Link>& links, std::vector<double> areas, double time)
        : links_(links),
          areas_(std::move(areas)),
          time_(time),
          diagonal_(areas_),
          residual_(areas_.size()),
          direction_(areas_.size()),
          effect_(areas_.size()),
          terms_(areas_.size()) {
        for_each_vertex([&](std::size_t i) {
            for (const Diffusion::Link& link : links_[i]) diagonal_[i] += link.conductance * time_;
        });
    }

    void take(HeatField& values) {
        constexpr int kMostIterations = 100;
        constexpr double kSolved = 1e-6;
        const double first_error = sum_over_vertices([&](std::size_t i) {
            residual_[i] = values[i] * areas_[i] - undone(values, i);
            direction_[i] = glm::dvec3(0);
            return error_at(i);
        });
        double error = first_error;
        double last_error = 1;
        for (int iteration = 0; iteration < kMostIterations && error > kSolved * first_error; ++iteration) {
            const double kept = error / last_error;
            for_each_vertex([&](std::size_t i) { direction_[i] = residual_[i] / diagonal_[i] + direction_[i] * kept; });
            const double curvature = sum_over_vertices([&](std::size_t i) {
                effect_[i] = undone(direction_, i);
                return glm::dot(direction_[i], effect_[i]);
            });
            const double length = error / curvature;
            last_error = error;
            error = sum_over_vertices([&](std::size_t i) {
                values[i] += direction_[i] * length;
                residual_[i] -= effect_[i] * length;
                return error_at(i);
            });
        }
    }

private:
    template <class Work>
    void for_each_vertex(const Work& work) const {
        constexpr std::size_t kVerticesPerTask = 2048;
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, areas_.size(), kVerticesPerTask), [&](const auto& range) {
            for (std::size_t i = range.begin(); i < range.end(); ++i) work(i);
        });
    }

    /// The terms are added in order, so that the sum does not depend on the threads.
    template <class Term>
    double sum_over_vertices(const Term& term) {
        for_each_vertex([&](std::size_t i) { terms_[i] = term(i); });
        return std::accumulate(terms_.begin(), terms_.end(), 0.0);
    }

    /// The value that a vertex had before the step made the field `after`, times its area.
    [[nodiscard]] glm::dvec3 undone(const HeatField& after, std::size_t vertex) const {
        const glm::dvec3 own = after[vertex];
        glm::dvec3 before = own * areas_[vertex];
        for (const auto& [neighbour, conductance] : links_[vertex])
            before += (own - after[neighbour]) * (conductance * time_);
        return before;
    }

    [[nodiscard]] double error_at(std::size_t vertex) const {
        return glm::dot(residual_[vertex], residual_[vertex]) / diagonal_[vertex];
    }

    const Buckets<Diffusion::Link>& links_;
    std::vector<double> areas_;
    double time_;
    std::vector<double> diagonal_;
    HeatField residual_;
    HeatField direction_;
    HeatField effect_;
    std::vector<double> terms_;
};

}  // namespace

Diffusion::Diffusion(const ProxySurface& surface)
    : links_(cotangent_links(surface)), areas_(surface.positions.size(), 1e-14) {
    for (const Triangle& triangle : surface.triangles) {
        const double third = twice_area_of(surface, triangle) / 6;
        for (const u32 vertex : triangle) areas_[vertex] += third;
    }
}

void Diffusion::spread(std::vector<glm::vec3>& values, double radius, std::span<const u32> pinned) const {
    constexpr int kSteps = 3;            // one alone would leave more of the finest bumps
    constexpr double kPinnedArea = 1e3;  // so large that no flow changes its value
    std::vector<double> areas = areas_;
    for (const u32 vertex : pinned) areas[vertex] = kPinnedArea;
    HeatStep step(links_, std::move(areas), radius * radius / 4 / kSteps);
    HeatField field(values.begin(), values.end());
    for (int i = 0; i < kSteps; ++i) step.take(field);
    values.assign(field.begin(), field.end());
}

}  // namespace pica200
