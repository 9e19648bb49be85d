// Flow control. There is no instruction that ends a block: three stacks watch for addresses instead.
#pragma once

#include <algorithm>
#include <utility>

#include "pica200/pica/shader/kernels.h"

namespace pica200 {

struct FlowBlock {
    static constexpr u16 kNever = 0xFFFF;

    u16 end = kNever;
    u16 next = 0;  ///< where to go on from the end; for a loop, its first instruction
    u8 passes_left = 0;
    u8 step = 0;
    i32 outer_counter = 0;

    friend bool operator==(const FlowBlock&, const FlowBlock&) = default;
};

template <u32 Depth>
class FlowStack {
public:
    [[nodiscard]] u32 size() const { return size_; }
    /// Of an empty stack, a block that never ends.
    FlowBlock& top() { return blocks_[size_]; }

    /// Returns false if the oldest entry had to make room.
    bool push(const FlowBlock& block) {
        const bool fits = size_ < Depth;
        if (fits) {
            ++size_;
        } else {
            std::copy(blocks_.begin() + 2, blocks_.end(), blocks_.begin() + 1);
        }
        top() = block;
        return fits;
    }

    FlowBlock pop() { return std::exchange(blocks_[size_--], {}); }

    friend bool operator==(const FlowStack&, const FlowStack&) = default;

private:
    std::array<FlowBlock, Depth + 1> blocks_;
    u32 size_ = 0;
};

/// Where a run of a shader is.
struct FlowState {
    u32 address = 0;
    i32 loop_counter = 0;
    FlowStack<4> calls;
    FlowStack<8> ifs;
    FlowStack<4> loops;

    [[nodiscard]] u32 depth() const { return calls.size() + ifs.size() + loops.size(); }

    /// Quicker than a new state, since a run mostly ends with its stacks empty.
    void restart(u32 entry_point, i32 first_loop_counter) {
        if (depth() != 0) *this = {};
        address = entry_point;
        loop_counter = first_loop_counter;
    }

    bool at_end_of_block() {
        return calls.top().end == address + 1 || ifs.top().end == address + 1 || loops.top().end == address + 1;
    }

    /// Moves past the current instruction, which wants to go on at `target`. Returns false if that wish or a block's
    /// was overruled by another block.
    bool advance(u32 target, bool breaks);

    friend bool operator==(const FlowState&, const FlowState&) = default;
};

/// Lanes that have taken the same way so far, or have met again.
struct FlowPath {
    FlowState state;
    LaneMask lanes = 0;
    u32 steps = 0;
};

}  // namespace pica200
