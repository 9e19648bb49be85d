#include "pica200/raster/clip.h"

#include <bit>
#include <span>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr u32 kMostClippedVertices = 1U << 23;

/// Vertex numbers. Each plane adds one to a convex polygon; rounding can dent it, and then a plane adds more.
struct Polygon {
    static constexpr u32 kMostVertices = 16;

    std::array<u32, kMostVertices> vertices;
    u32 size = 0;

    void add(u32 vertex) {
        if (size < kMostVertices) vertices[size++] = vertex;
    }
};

/// In doubles, so that a vertex a million pixels away still cuts the edge of the screen in the right place.
double plane_distance(const RasterState& state, u32 plane, const Row& position) {
    const auto [x, y, z, w] = std::array<double, 4>{position[0], position[1], position[2], position[3]};
    const auto& [a, b, c, d] = state.clip_plane;
    switch (plane) {
        case kRightPlane: return w - x;
        case kLeftPlane: return w + x;
        case kTopPlane: return w - y;
        case kBottomPlane: return w + y;
        case kFarPlane: return -z;
        case kNearPlane: return w + z;
        default: return a * x + b * y + c * z + d * w;
    }
}

void align_quaternion(const Row& first, Row& other) {
    if (first[0] * other[0] + first[1] * other[1] + first[2] * other[2] + first[3] * other[3] < 0) {
        for (float& component : other) component = -component;
    }
}

class Clipper {
public:
    Clipper(const RasterState& state, ShadedMesh& mesh) : state_(state), mesh_(mesh) {}

    u32 run() {
        u32 cut_count = 0;
        mesh_.uncut_corners.swap(mesh_.corners);
        for (u32 triangle = 0; triangle < mesh_.triangle_count; ++triangle) {
            const std::span<const u32, 3> corners(&mesh_.uncut_corners[std::size_t{3} * triangle], 3);
            const auto code = [&](u32 k) -> u32 { return mesh_.outcodes[vertex_of(corners[k])]; };
            const u32 crossed = code(0) | code(1) | code(2);
            if (crossed == 0) {
                keep(triangle, corners[0], corners[1], corners[2]);
            } else if ((crossed & kUnusableVertex) == 0 && (code(0) & code(1) & code(2)) == 0) {
                add_fan(triangle, cut(corners, crossed));
                ++cut_count;
            }
        }

        mesh_.resize_triangles(static_cast<u32>(mesh_.origins.size()));
        return cut_count;
    }

private:
    void keep(u32 origin, u32 first, u32 second, u32 third) {
        const std::size_t at = 3 * mesh_.origins.size();
        grow_for_vectors(mesh_.corners, at + 3);
        mesh_.corners[at] = first;
        mesh_.corners[at + 1] = second;
        mesh_.corners[at + 2] = third;
        mesh_.origins.push_back(origin);
    }

    Polygon cut(std::span<const u32, 3> corners, u32 crossed) {
        Polygon polygon{{vertex_of(corners[0]), vertex_of(corners[1]), vertex_of(corners[2])}, 3};
        if (mesh_.stores(kQuaternionRow)) {
            // Signs are settled before clipping, and for this triangle alone.
            for (u32& vertex : std::span(polygon.vertices).first(3)) vertex = mesh_.append(mesh_.vertex(vertex));
            std::vector<Row>& quaternions = mesh_.rows[kQuaternionRow];
            for (u32 k = 1; k < 3; ++k)
                align_quaternion(quaternions[polygon.vertices[0]], quaternions[polygon.vertices[k]]);
        }
        for (; crossed != 0 && polygon.size != 0; crossed &= crossed - 1)
            polygon = cut_by_plane(polygon, static_cast<u32>(std::countr_zero(crossed)));
        return polygon;
    }

    Polygon cut_by_plane(const Polygon& whole, u32 plane) {
        const auto distance = [&](u32 vertex) {
            return plane_distance(state_, plane, mesh_.rows[kPositionRow][vertex]);
        };
        Polygon kept;

        double from = distance(whole.vertices[0]);
        for (u32 index = 0; index < whole.size; ++index) {
            const u32 here = whole.vertices[index];
            const u32 next = whole.vertices[index + 1 == whole.size ? 0 : index + 1];
            const double to = distance(next);
            if (from >= 0) kept.add(here);
            // Always from the kept end, so that two triangles that share the edge agree.
            if ((from >= 0) != (to >= 0))
                kept.add(from >= 0 ? vertex_between(here, next, from / (from - to))
                                   : vertex_between(next, here, to / (to - from)));
            from = to;
        }
        return kept;
    }

    u32 vertex_between(u32 start, u32 end, double share) {
        const u32 vertex = mesh_.add_vertex();
        for (u32 rows = mesh_.stored_rows() & ~(1U << kWindowRow); rows != 0; rows &= rows - 1) {
            Row* values = mesh_.rows[std::countr_zero(rows)].data();
            const Row from = values[start];
            const Row to = values[end];
            for (u32 axis = 0; axis < 4; ++axis)
                values[vertex][axis] = static_cast<float>(from[axis] + (double{to[axis]} - from[axis]) * share);
        }
        return vertex;
    }

    void add_fan(u32 origin, const Polygon& polygon) {
        if (mesh_.vertex_count > kMostClippedVertices)
            throw Error({.cause = "clipping makes more than 8 million vertices", .remedy = "split the draw"});
        const auto in_front = [&](u32 index) { return mesh_.rows[kPositionRow][polygon.vertices[index]][3] > 0; };
        const auto corner = [&](u32 index) { return corner_of(polygon.vertices[index]); };
        for (u32 index = 2; index < polygon.size; ++index) {
            if (in_front(0) && in_front(index - 1) && in_front(index))
                keep(origin, corner(0), corner(index - 1), corner(index));
        }
    }

    const RasterState& state_;
    ShadedMesh& mesh_;
};

}  // namespace

u32 clip_triangles(const RasterState& state, ShadedMesh& mesh) { return Clipper(state, mesh).run(); }

}  // namespace pica200
