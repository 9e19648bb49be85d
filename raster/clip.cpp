#include "pica200/raster/clip.h"

#include <cmath>
#include <span>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr u32 kMostClippedVertices = 1U << 23;

/// Each plane adds a vertex to a convex polygon. Rounding can dent it, and then a plane adds more.
struct Polygon {
    std::array<ShadedVertex, 16> vertices;
    u32 size = 0;

    void add(const ShadedVertex& vertex) {
        if (size < vertices.size()) vertices[size++] = vertex;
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

/// Always from the kept end, so that two triangles that share the edge agree.
ShadedVertex cut_edge(const ShadedVertex& kept, double kept_distance, const ShadedVertex& lost, double lost_distance) {
    const double share = kept_distance / (kept_distance - lost_distance);
    ShadedVertex cut;
    for (u32 row = 0; row < kShadedRows; ++row) {
        for (u32 axis = 0; axis < 4; ++axis) {
            const double start = kept[row][axis];
            cut[row][axis] = static_cast<float>(start + (lost[row][axis] - start) * share);
        }
    }
    return cut;
}

void cut_polygon(const RasterState& state, u32 plane, const Polygon& whole, Polygon& kept) {
    kept.size = 0;
    for (u32 index = 0; index < whole.size; ++index) {
        const ShadedVertex& here = whole.vertices[index];
        const ShadedVertex& next = whole.vertices[index + 1 == whole.size ? 0 : index + 1];
        const double from = plane_distance(state, plane, here[kPositionRow]);
        const double to = plane_distance(state, plane, next[kPositionRow]);
        if (from >= 0) kept.add(here);
        if (from >= 0 && to < 0) kept.add(cut_edge(here, from, next, to));
        if (from < 0 && to >= 0) kept.add(cut_edge(next, to, here, from));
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
        corners_.reserve(std::size_t{3} * mesh_.triangle_count);
        for (u32 triangle = 0; triangle < mesh_.triangle_count; ++triangle) {
            const std::span<const u32, 3> corners(&mesh_.corners[std::size_t{3} * triangle], 3);
            const auto code = [&](u32 k) -> u32 { return mesh_.outcodes[vertex_of(corners[k])]; };
            const u32 crossed = code(0) | code(1) | code(2);
            if (crossed == 0) {
                keep(triangle, corners[0], corners[1], corners[2]);
            } else if ((crossed & kUnusableVertex) == 0 && (code(0) & code(1) & code(2)) == 0) {
                add_fan(triangle, cut(corners, crossed));
                ++cut_count;
            }
        }
        mesh_.corners.swap(corners_);
        mesh_.resize_triangles(static_cast<u32>(mesh_.origins.size()));
        return cut_count;
    }

private:
    void keep(u32 origin, u32 first, u32 second, u32 third) {
        for (const u32 corner : {first, second, third}) corners_.push_back(corner);
        mesh_.origins.push_back(origin);
    }

    const Polygon& cut(std::span<const u32, 3> corners, u32 crossed) {
        Polygon* polygon = polygons_.data();
        Polygon* spare = polygon + 1;
        polygon->size = 0;
        for (const u32 corner : corners) polygon->add(mesh_.vertex(vertex_of(corner)));
        for (u32 k = 1; k < 3; ++k)
            align_quaternion(polygon->vertices[0][kQuaternionRow], polygon->vertices[k][kQuaternionRow]);
        for (u32 plane = 0; plane < kClipPlanes; ++plane) {
            if (bit_field(crossed, plane, 1) == 0) continue;
            cut_polygon(state_, plane, *polygon, *spare);
            std::swap(polygon, spare);
        }
        return *polygon;
    }

    void add_fan(u32 origin, const Polygon& polygon) {
        const u32 first = mesh_.vertex_count;
        if (first > kMostClippedVertices)
            throw Error({.cause = "clipping makes more than 8 million vertices", .remedy = "split the draw"});
        const auto in_front = [&](u32 index) { return polygon.vertices[index][kPositionRow][3] > 0; };
        for (u32 index = 0; index < polygon.size; ++index) {
            mesh_.append(polygon.vertices[index]);
            if (index >= 2 && in_front(0) && in_front(index - 1) && in_front(index)) {
                keep(origin, corner_of(first), corner_of(first + index - 1), corner_of(first + index));
            }
        }
    }

    const RasterState& state_;
    ShadedMesh& mesh_;
    std::vector<u32> corners_;
    std::array<Polygon, 2> polygons_;
};

}  // namespace

u32 clip_triangles(const RasterState& state, ShadedMesh& mesh) { return Clipper(state, mesh).run(); }

}  // namespace pica200
