// Meshes cut into draws that the GPU can take: 16-bit indices and a few bones each.
#pragma once

#include <span>

#include "pica200/assets/model.h"
#include "pica200/base/bytes.h"

namespace pica200 {

/// The one vertex layout. Directions are scaled by 32767, since shaders normalise them after skinning anyway.
struct GpuVertex {
    std::array<float, 3> position;
    std::array<i16, 4> normal;       ///< w is unused
    std::array<i16, 4> tangent;      ///< perpendicular to the normal; w is 1, or -1 on a mirrored UV island
    std::array<i16, 4> hull_normal;  ///< averaged over equal positions, so that an outline never tears
    std::array<float, 4> uv;         ///< set 0, then set 1 (a copy of set 0 if the mesh has only that)
    std::array<float, 4> weights;    ///< summing to 1
    std::array<u8, 4> bone_rows;     ///< 3 times each bone's place in the palette: the offset of its uniforms
    Rgba8 color;                     ///< white if the mesh has none
};
static_assert(sizeof(GpuVertex) == 76);

inline constexpr u32 kMaxBatchVertices = 65536;
inline constexpr u32 kSmallestPalette = 12;  ///< what one triangle can need

struct BatchOptions {
    u32 palette_size = 20;
    bool split_mirrored = false;  ///< give mirrored UV islands batches of their own, as normal maps need
    bool hull_normals = true;     ///< false saves the time, and copies the normals
    /// As they are drawn, if not as the model has them. Tangents follow each one's normal map.
    std::span<const Material> materials{};
};

struct Batch {
    u32 mesh = 0;  ///< in its part
    u32 material = 0;
    bool mirrored = false;  ///< to be drawn with the normal map's green flipped
    u32 influences = 1;     ///< the most weights that any vertex uses; 1 with a palette of one is a rigid batch
    std::vector<Bone> palette;
    u32 vertex_count = 0;
    u32 index_count = 0;
    SharedBytes vertices;              ///< GpuVertex
    SharedBytes indices;               ///< u16, three a triangle
    std::vector<u32> source_vertices;  ///< each vertex's index in the mesh
};

/// The order of the triangles does not depend on the palette size, so neither does the picture.
std::vector<Batch> make_batches(const Model& model, const Part& part, const BatchOptions& options = {});

/// The batch's vertices with the part's morph targets mixed in: `batch.vertices` itself if no weight applies.
SharedBytes morphed_vertices(const Part& part, const Batch& batch, const std::vector<float>& morph_weights);

}  // namespace pica200
