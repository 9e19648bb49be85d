// The shaded vertices and the triangles of one draw, laid out so that a vector of triangles can load any attribute.
#pragma once

#include <vector>

#include "pica200/base/planes.h"

namespace pica200 {

/// A vertex is a few rows of four floats. The window row holds the snapped x and y in 1/256 pixel, z/w and 1/w.
enum VertexRow : u8 { kColorRow, kQuaternionRow, kViewRow, kTexture0Row, kTexture12Row, kPositionRow, kWindowRow };

inline constexpr u32 kAttributeRows = kPositionRow;
inline constexpr u32 kShadedRows = kWindowRow;

using ShadedVertex = std::array<Row, kShadedRows>;

/// Shader outputs, as one plane for each component of each row.
using VertexPlanes = std::array<std::array<const float*, 4>, kShadedRows>;

/// An outcode has a bit for each plane that a vertex lies outside of, in the order of clipping.
enum ClipPlane : u8 {
    kRightPlane,
    kLeftPlane,
    kTopPlane,
    kBottomPlane,
    kFarPlane,
    kNearPlane,
    kUserPlane,
    kClipPlanes
};
/// The position is not finite, or is the eye itself.
inline constexpr u8 kUnusableVertex = 1 << kClipPlanes;

/// What was seen while storing vertices.
struct alignas(64) VertexSummary {
    u32 outcodes = 0;
    bool negative_color = false;
    bool has_perspective = false;  ///< some w is not 1

    void add(const VertexSummary& other) {
        outcodes |= other.outcodes;
        negative_color |= other.negative_color;
        has_perspective |= other.has_perspective;
    }
};

/// A corner names its vertex by the byte offset in each row's array.
constexpr u32 corner_of(u32 vertex) { return vertex * sizeof(Row); }
constexpr u32 vertex_of(u32 corner) { return corner / sizeof(Row); }

/// The arrays only grow, and always reach a whole vector beyond their counts.
struct ShadedMesh {
    u32 attribute_rows = 0;  ///< a bit for each that is stored
    u32 vertex_count = 0;
    std::array<std::vector<Row>, kShadedRows + 1> rows;
    std::vector<u8> outcodes;

    u32 triangle_count = 0;
    std::vector<u32> corners;

    bool has_perspective = false;  ///< without it, as in all 2D work, correcting for it would change no bit

    /// After clipping: the vertices from here on were made by it, and each triangle's number before it.
    u32 first_cut_vertex = 0;
    std::vector<u32> origins;
    std::vector<u32> uncut_corners;

    [[nodiscard]] u32 stored_rows() const { return attribute_rows | 1U << kPositionRow | 1U << kWindowRow; }
    [[nodiscard]] bool stores(u32 row) const { return bit_field(stored_rows(), row, 1) != 0; }

    /// Also makes room in rows that have just come to be stored.
    void resize_vertices(u32 count);
    void resize_triangles(u32 count);

    /// Copies what rasterising a clipped mesh reads, with these attributes.
    void copy_for_drawing(const ShadedMesh& other, u32 attributes);

    /// Rows that are not stored read as ones, like outputs that nothing maps.
    [[nodiscard]] ShadedVertex vertex(u32 number) const;
    /// Both leave the window row and the outcode to be projected, and return the vertex's number.
    u32 append(const ShadedVertex& vertex);
    u32 add_vertex() {
        if (++vertex_count > vertex_room_) resize_vertices(vertex_count);
        return vertex_count - 1;
    }

private:
    u32 vertex_room_ = 0;
};

}  // namespace pica200
