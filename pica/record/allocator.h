#pragma once

#include <array>

#include "pica200/base/integers.h"

namespace pica200 {

enum class MemoryKind : u8 { Vram, Main };

/// Hands out GPU memory for the length of one trace; nothing is ever freed.
class GpuAllocator {
public:
    /// The address is a multiple of 128. VRAM comes from the emptier of its two banks, so a colour and a depth buffer
    /// fall in different ones. What fits in neither goes to main memory.
    u32 allocate(std::size_t size, MemoryKind kind);

    [[nodiscard]] u32 vram_bytes() const { return bank_used_[0] + bank_used_[1]; }
    /// What was wanted in VRAM and found no room there. A console could not run such a trace.
    [[nodiscard]] u32 spilled_bytes() const { return spilled_; }

private:
    u32 allocate_main(std::size_t size);

    std::array<u32, 2> bank_used_{};
    u32 main_used_ = 0;
    u32 spilled_ = 0;
};

}  // namespace pica200
