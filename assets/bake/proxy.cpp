#include "pica200/assets/bake/proxy.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>

#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/pose.h"

namespace pica200 {
namespace {

constexpr std::size_t kLeafTriangles = 4;
constexpr std::size_t kTrianglesPerTask = 2048;

float squared_length(glm::vec3 vector) { return glm::dot(vector, vector); }

/// The weights of the corners at the triangle's nearest point to the origin.
glm::vec3 nearest_weights(const glm::mat3& corners, glm::vec3 normal) {
    glm::vec3 weights;
    for (int i = 0; i < 3; ++i) weights[i] = glm::dot(normal, glm::cross(corners[(i + 1) % 3], corners[(i + 2) % 3]));
    const float total = weights.x + weights.y + weights.z;
    if (weights == glm::abs(weights) && total > 0) return weights / total;

    float nearest = std::numeric_limits<float>::infinity();
    for (int i = 0; i < 3; ++i) {
        const glm::vec3 edge = corners[(i + 1) % 3] - corners[i];
        const float along =
            std::clamp(-glm::dot(corners[i], edge) / std::max(squared_length(edge), 1e-30F), 0.0F, 1.0F);
        const float distance = squared_length(corners[i] + edge * along);
        if (distance >= nearest) continue;
        nearest = distance;
        weights = glm::vec3(0);
        weights[i] = 1 - along;
        weights[(i + 1) % 3] = along;
    }
    return weights;
}

}  // namespace

void ProxySurface::add(const Mesh& mesh) {
    const auto base = static_cast<u32>(positions.size());
    positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
    normals.insert(normals.end(), mesh.normals.begin(), mesh.normals.end());
    for (const auto& [a, b, c] : mesh.triangles) triangles.push_back({base + a, base + b, base + c});
}

struct Proxy::Search {
    glm::vec3 position;
    glm::vec3 own_normal;
    glm::vec3 normal;
    float distance = std::numeric_limits<float>::infinity();  ///< squared
};

Proxy::Proxy(ProxySurface surface)
    : surface_(std::move(surface)), boxes_(2 * std::bit_ceil(surface_.triangles.size() / kLeafTriangles + 1)) {
    build(1, surface_.triangles);
}

void Proxy::build(std::size_t node, std::span<Triangle> triangles) {  // NOLINT(misc-no-recursion): it halves
    Bounds bounds;
    for (const Triangle& triangle : triangles)
        for (const u32 vertex : triangle) bounds.add(surface_.positions[vertex]);
    boxes_[node] = {bounds.low, bounds.high};
    if (triangles.size() <= kLeafTriangles) {
        std::sort(triangles.begin(), triangles.end());  // partitioning leaves an order that depends on the library
        return;
    }
    const glm::vec3 size = bounds.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const std::size_t half = triangles.size() / 2;
    const auto comes_first = [&](const Triangle& a, const Triangle& b) {
        const float place_a = surface_.positions[a[0]][axis];
        const float place_b = surface_.positions[b[0]][axis];
        return place_a != place_b ? place_a < place_b : a < b;
    };
    std::nth_element(triangles.begin(), triangles.begin() + std::ssize(triangles) / 2, triangles.end(), comes_first);
    const auto build_first = [&] { build(2 * node, triangles.first(half)); };         // NOLINT(misc-no-recursion)
    const auto build_second = [&] { build(2 * node + 1, triangles.subspan(half)); };  // NOLINT(misc-no-recursion)
    if (triangles.size() > kTrianglesPerTask) return tbb::parallel_invoke(build_first, build_second);
    build_first();
    build_second();
}

void Proxy::measure(const Triangle& triangle, Search& search) const {
    constexpr float kFacingAway = -0.25F;
    constexpr float kFacingAwayPenalty = 0.05F * 0.05F;
    const auto at_corners = [&](const std::vector<glm::vec3>& values, glm::vec3 origin) {
        return glm::mat3(values[triangle[0]] - origin, values[triangle[1]] - origin, values[triangle[2]] - origin);
    };
    const glm::mat3 corners = at_corners(surface_.positions, search.position);
    const glm::vec3 weights = nearest_weights(corners, area_normal(surface_.positions, triangle));
    float distance = squared_length(corners * weights);
    if (distance >= search.distance) return;
    const glm::vec3 normal = unit_or(at_corners(surface_.normals, glm::vec3(0)) * weights, search.own_normal);
    if (glm::dot(normal, search.own_normal) < kFacingAway) distance += kFacingAwayPenalty;
    if (distance >= search.distance) return;
    search.distance = distance;
    search.normal = normal;
}

// NOLINTNEXTLINE(misc-no-recursion): it halves
void Proxy::visit(std::size_t node, std::span<const Triangle> triangles, Search& search) const {
    if (triangles.size() <= kLeafTriangles) {
        for (const Triangle& triangle : triangles) measure(triangle, search);
        return;
    }
    const auto distance_to = [&](const Box& box) {
        return squared_length(search.position - glm::clamp(search.position, box.low, box.high));
    };
    const std::array distances{distance_to(boxes_[2 * node]), distance_to(boxes_[2 * node + 1])};
    const std::array halves{triangles.first(triangles.size() / 2), triangles.subspan(triangles.size() / 2)};
    const std::size_t nearer = distances[1] < distances[0] ? 1 : 0;
    for (const std::size_t half : {nearer, 1 - nearer})
        if (distances[half] < search.distance) visit(2 * node + half, halves[half], search);
}

glm::vec3 Proxy::normal_near(glm::vec3 position, glm::vec3 own_normal) const {
    Search search{position, own_normal, own_normal};
    visit(1, surface_.triangles, search);
    return search.normal;
}

}  // namespace pica200
