// The entry points of the code under kernels/, which is compiled once for each instruction set.
#pragma once

#include "pica200/raster/workspace.h"

namespace pica200 {

/// Triangle numbers in the order of submission, followed by a vector's worth of valid ones.
struct TriangleList {
    std::vector<i32> numbers;
    /// Of a triangle within one block, binning has found the covered pixels and the block's first fragment already.
    /// For any other, `covered` is 0.
    std::vector<i32> covered;
    std::vector<i32> corners;
    u32 size = 0;
};

/// The window is cut into bands of rows that threads draw independently.
struct Bands {
    RasterBox bounds;
    int height_log2 = 0;

    [[nodiscard]] u32 count(u32 rows) const { return ((rows - 1) >> height_log2) + 1; }
};

struct BinSummary {
    PixelRange rows{1 << 30, -1};
    u64 box_sides = 0;  ///< the sum of the triangles' widths and heights, each less one
};

struct RasterKernels {
    VertexSummary (*store_vertices)(const RasterState& state, const VertexPlanes& planes, u32 first, u32 count,
                                    ShadedMesh& mesh);
    /// For the vertices from `first` on, which were appended.
    VertexSummary (*project_vertices)(const RasterState& state, u32 first, ShadedMesh& mesh);
    /// Culls, and fills one list for each band.
    BinSummary (*bin_triangles)(const DrawJob& job, const Bands& bands, u32 first, u32 count,
                                std::span<TriangleList> lists);
    /// Leaves the last fragments in the workspace's batch.
    void (*cover_triangles)(const DrawJob& job, const RasterBox& box, const TriangleList& list, Workspace& work);
    bool (*covers_a_pixel)(const DrawJob& job, const RasterBox& box, const TriangleList& list, Workspace& work);
    void (*shade_batch)(const DrawJob& job, Workspace& work);
};

}  // namespace pica200
