// Which vertices a draw uses, and where their attributes lie.
#pragma once

#include <vector>

#include "pica200/pica/machine.h"
#include "pica200/pica/shader/kernels.h"

namespace pica200 {

inline constexpr u32 kMostDrawVertices = 1 << 22;

/// For a geometry shader in variable mode, whose list has a count before each group. An unfinished group is dropped.
std::vector<u16> split_groups(const IndexList& entries, std::vector<u32>& group_sizes);

/// Each distinct vertex is shaded once, in ascending order, and gets its place in that order as its number in the mesh.
class VertexSelection {
public:
    /// Both write each entry's corner (see `corner_of`), in the order of submission.
    void select_range(u32 first, std::span<u32> corners);
    void select_indexed(const ShaderKernels& kernels, const IndexList& indices, std::span<u32> corners);

    [[nodiscard]] u32 count() const { return count_; }
    /// The vertex numbers in the arrays go from `lowest()` to `lowest() + reach()`.
    [[nodiscard]] u32 lowest() const { return lowest_; }
    [[nodiscard]] u32 reach() const { return reach_; }

    /// Numbers relative to `lowest()`, for every lane: those past the last vertex repeat it.
    void numbers_from(u32 first, Lanes<i32>& numbers) const;

private:
    u32 lowest_ = 0;
    u32 reach_ = 0;
    u32 count_ = 0;
    std::vector<u8> used_ = std::vector<u8>(1 << 16);  ///< by index
    std::vector<u16> numbers_;                         ///< if some within the reach are not used
    std::vector<u32> corner_by_number_;
};

struct VertexInputs {
    u32 count = 0;
    std::array<AttributeSource, 16> attributes;
    std::array<MemoryView, 12> arrays;  ///< held for as long as `attributes` point into them
    u32 unfed = 0;                      ///< a bit for each attribute that has no source
};

using FixedAttributes = std::array<Row, kArrayAttributes>;

VertexInputs locate_attributes(const VertexArrayState& state, const FixedAttributes& fixed,
                               const VertexSelection& selection, Machine& machine);

}  // namespace pica200
