// A shader unit runs each instruction over many vertices at once. These are its registers, and the entry points of the
// code that is compiled for each instruction set.
#pragma once

#include "pica200/base/bytes.h"
#include "pica200/base/planes.h"
#include "pica200/pica/registers/geometry_state.h"
#include "pica200/pica/shader/operation.h"

namespace pica200 {

inline constexpr u32 kShaderLanes = 64;

/// A bit for each lane.
using LaneMask = u64;

template <class T>
struct alignas(64) Lanes : std::array<T, kShaderLanes> {};

using FloatLanes = Lanes<float>;

struct LaneRegisters {
    std::array<FloatLanes, kShaderPlanes> planes;
    std::array<Lanes<i32>, 2> address;
    std::array<LaneMask, 2> flags;
    std::array<std::array<FloatLanes, 4>, 4> scratch;  ///< for three operands and a result
    Lanes<i32> offsets;
};

/// Where an input lies in memory.
struct AttributeSource {
    const u8* data = nullptr;
    u32 stride = 0;
    ElementType type = ElementType::F32;
    u8 elements = 4;
    bool is_float24 = true;  ///< already, so it is taken as it is
};

struct Execution {
    const Row* uniforms = nullptr;
    u32 uniform_stride = 0;  ///< in bytes, if each lane has a table of its own
    u32 lane_count = 0;
    bool may_meet_subnormals = false;
    LaneMask lanes = 0;     ///< those that take the result
    bool diverged = false;  ///< others must keep their values
    i32 loop_counter = 0;
    bool index_out_of_range = false;  ///< set by the kernel
};

struct IndexList {
    ByteView bytes;  ///< not necessarily aligned
    bool wide = false;

    [[nodiscard]] u32 size() const { return static_cast<u32>(bytes.size() / (wide ? 2 : 1)); }
};

struct IndexBounds {
    u32 low = 0;
    u32 high = 0;
};

struct ShaderKernels {
    /// Writes each index less the lowest, as a byte offset among rows. From the lowest index to the highest,
    /// `used[index]` becomes 1 if the list has it and 0 if not.
    IndexBounds (*rebase_indices)(const IndexList& indices, u32* offsets, u8* used);
    /// Fills four planes. `vertices` is valid up to a whole vector.
    void (*fetch)(const AttributeSource& source, const Lanes<i32>& vertices, u32 count, FloatLanes* planes);
    /// Runs an instruction that has operands. The rounding mode must be towards zero.
    void (*execute)(const Operation& operation, Execution& execution, LaneRegisters& registers);
    /// Writes four planes as rows, up to a whole vector.
    void (*save)(const FloatLanes* planes, u32 count, Row* rows);
};

}  // namespace pica200
