#pragma once

#include <span>
#include <vector>

#include "pica200/base/bytes.h"
#include "pica200/pica/registers/geometry_state.h"

namespace pica200 {

/// Integers reach the shader as they are, without scaling.
struct VertexAttribute {
    u32 input = 0;  ///< the v register
    ElementType type = ElementType::F32;
    u32 elements = 4;
    u32 offset = 0;  ///< within the vertex; a multiple of the element size
};

/// Interleaved vertices. The attributes are in order of offset, and a gap must end at a multiple of four bytes.
struct VertexBuffer {
    SharedBytes data;
    u32 stride = 0;
    std::vector<VertexAttribute> attributes;
};

/// An input that is the same for every vertex.
struct FixedAttribute {
    u32 input = 0;
    std::array<float, 4> value{0, 0, 0, 1};
};

/// The register settings that describe some buffers. Attributes are numbered in the order given, fixed ones last.
struct VertexLayout {
    VertexArrayState arrays;  ///< without addresses
    std::array<u8, 16> input_registers{};
};

VertexLayout lay_out_vertices(std::span<const VertexBuffer> buffers, std::span<const FixedAttribute> fixed);

}  // namespace pica200
