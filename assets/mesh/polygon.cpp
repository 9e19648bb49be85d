// Ear clipping: a corner whose triangle holds no other part of the outline is cut off, until three are left.
#include "pica200/assets/mesh/polygon.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// Twice the area of the triangle, positive if it winds counter-clockwise.
double turn_of(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Drops the axis nearest to the face's normal, which loses no precision, and leaves it winding counter-clockwise.
/// Nothing if a corner is not finite.
std::vector<glm::dvec2> flattened(std::span<const glm::vec3> corners) {
    glm::dvec3 normal(0);
    const glm::dvec3 origin = corners[0];
    for (std::size_t i = 2; i < corners.size(); ++i)
        normal += glm::cross(glm::dvec3(corners[i - 1]) - origin, glm::dvec3(corners[i]) - origin);
    if (!std::isfinite(normal.x + normal.y + normal.z)) return {};
    const glm::dvec3 size = glm::abs(normal);
    const int dropped = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const int across = (dropped + (normal[dropped] < 0 ? 2 : 1)) % 3;
    const int up = 3 - dropped - across;
    std::vector<glm::dvec2> points;
    points.reserve(corners.size());
    for (const glm::vec3 corner : corners) points.emplace_back(corner[across], corner[up]);
    return points;
}

class EarClipper {
public:
    explicit EarClipper(std::vector<glm::dvec2> points) : points_(std::move(points)), left_(points_.size()) {
        const auto count = static_cast<u32>(points_.size());
        for (u32 i = 0; i < count; ++i) links_.push_back({(i + count - 1) % count, (i + 1) % count});
        from_left_.resize(count);
        std::iota(from_left_.begin(), from_left_.end(), 0);
        std::ranges::stable_sort(from_left_, {}, [&](u32 i) { return points_[i].x; });
    }

    std::vector<Triangle> clip() {
        u32 corner = 0;
        for (u32 i = 0; i < points_.size(); ++i)
            if (!links_[i].cut) corner = cut_spikes(i);
        for (std::size_t failures = 0; left_ >= 3;) {
            // Only an outline that crosses itself has no ear. Then any outward corner will do, and at last any at all.
            const bool will_do = failures < left_ ? is_ear(corner) : turn_at(corner) > 0 || failures >= 2 * left_;
            spend(1);
            if (!will_do) {
                ++failures;
                corner = links_[corner].next;
                continue;
            }
            const Link link = links_[corner];
            cut_off(corner);
            const u32 kept = cut_spikes(link.previous);
            // Passing over a corner keeps the triangles small, and so quick to test.
            corner = links_[cut_spikes(links_[link.next].cut ? kept : link.next)].next;
            failures = 0;
        }
        return std::move(triangles_);
    }

private:
    struct Link {
        u32 previous;
        u32 next;
        bool cut = false;
    };

    [[nodiscard]] double turn_at(u32 corner) const {
        return turn_of(points_[links_[corner].previous], points_[corner], points_[links_[corner].next]);
    }

    void cut_off(u32 corner) {
        Link& link = links_[corner];
        triangles_.push_back({link.previous, corner, link.next});  // even without area, so a closed mesh stays closed
        links_[link.previous].next = link.next;
        links_[link.next].previous = link.previous;
        link.cut = true;
        if (2 * --left_ < from_left_.size()) std::erase_if(from_left_, [&](u32 i) { return links_[i].cut; });
    }

    /// The outline stands still here, or turns straight back.
    [[nodiscard]] bool is_spike(u32 corner) const {
        const glm::dvec2 tip = points_[corner];
        return turn_at(corner) == 0 &&
               glm::dot(points_[links_[corner].previous] - tip, points_[links_[corner].next] - tip) >= 0;
    }

    /// Cuts off the corner if it is a spike, and the spikes which that leaves. Returns a corner that remains.
    u32 cut_spikes(u32 corner) {
        while (left_ >= 3 && is_spike(corner)) {
            const Link link = links_[corner];
            cut_off(corner);
            corner = is_spike(link.previous) ? link.previous : link.next;
        }
        return corner;
    }

    bool is_ear(u32 corner) {
        if (turn_at(corner) <= 0) return false;
        const glm::dvec2 a = points_[links_[corner].previous];
        const glm::dvec2 b = points_[corner];
        const glm::dvec2 c = points_[links_[corner].next];
        const auto x_of = [&](u32 i) { return points_[i].x; };
        const auto first = std::ranges::lower_bound(from_left_, std::min({a.x, b.x, c.x}), {}, x_of);
        const auto last = std::ranges::upper_bound(from_left_, std::max({a.x, b.x, c.x}), {}, x_of);
        const auto blocker = std::find_if(first, last, [&](u32 other) {
            const glm::dvec2 point = points_[other];
            if (links_[other].cut || other == corner || point == a || point == c) return false;
            if (point != b) return turn_of(a, b, point) >= 0 && turn_of(b, c, point) >= 0 && turn_of(c, a, point) >= 0;
            // The outline passes through this place again, and matters if it then heads into the triangle.
            const auto heads_in = [&](u32 to) {
                return turn_of(a, b, points_[to]) > 0 && turn_of(b, c, points_[to]) > 0;
            };
            return heads_in(links_[other].previous) || heads_in(links_[other].next);
        });
        spend(blocker - first);
        return blocker == last;
    }

    void spend(std::size_t steps) {
        constexpr std::size_t kMostSteps = 500'000'000;
        if ((steps_ += steps) <= kMostSteps) return;
        throw Error(
            {.cause = fmt::format("a face of {} corners is too intricate to cut into triangles", points_.size()),
             .remedy = "triangulate the model when you export it"});
    }

    std::vector<glm::dvec2> points_;
    std::vector<Link> links_;
    std::vector<u32> from_left_;  ///< corners in order of x
    std::size_t left_;
    std::size_t steps_ = 0;
    std::vector<Triangle> triangles_;
};

}  // namespace

bool is_convex(std::span<const glm::vec3> corners) {
    std::vector<glm::dvec2> points = flattened(corners);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() > 1 && points.front() == points.back()) points.pop_back();
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::dvec2 a = points[i];
        const glm::dvec2 b = points[(i + 1) % points.size()];
        const glm::dvec2 c = points[(i + 2) % points.size()];
        const double turn = turn_of(a, b, c);
        if (turn < 0 || (turn == 0 && glm::dot(b - a, c - b) < 0)) return false;
    }
    return true;
}

std::vector<Triangle> triangulate(std::span<const glm::vec3> corners) { return EarClipper(flattened(corners)).clip(); }

}  // namespace pica200
