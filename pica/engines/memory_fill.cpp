#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "pica200/pica/engines/engines.h"

namespace pica200 {

void run_memory_fill(const ExternalRegisters& registers, u32 unit, Machine& machine) {
    constexpr std::array<u32, 4> kValueBytes{2, 3, 4, 3};
    constexpr std::size_t kPatternBytes = 3072;  // a multiple of every value's size
    constexpr std::size_t kBytesPerTask = 32 * kPatternBytes;
    const u32 start = address_in(registers[io::kFillStart + unit]);
    const u32 end = address_in(registers[io::kFillEnd + unit]);
    ++machine.counters.fills;
    if (end <= start || machine.is_past_last_draw()) return;

    const std::span<u8> bytes = machine.memory.overwrite({start, end - start}, "a memory fill");
    machine.budget.spend(bytes.size() / 4);
    machine.targets.note_fill({start, end - start});
    if (start >= kVramStart + kVramSize) {
        machine.report.raise(rules::kFillOutsideVram, "memory fill",
                             fmt::format("{:#010x} is not in VRAM, the only memory that the fill units reach", start));
    }

    std::array<u8, kPatternBytes> pattern;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const u32 value = registers[io::kFillValue + unit];
    const u32 value_bytes = kValueBytes[bit_field(registers[io::kFillControl + unit], 8, 2)];
    for (u32 i = 0; i < 12; ++i) pattern[i] = static_cast<u8>(value >> (8 * (i % value_bytes)));
    for (std::size_t filled = 12; filled < kPatternBytes; filled *= 2)
        std::memcpy(&pattern[filled], pattern.data(), filled);

    const bool is_one_byte = std::equal(pattern.begin(), pattern.begin() + 3, pattern.begin() + 1);
    machine.workers.run(static_cast<u32>((bytes.size() + kBytesPerTask - 1) / kBytesPerTask),
                        [&](u32 task, u32 /*worker*/) {
                            const std::size_t stop = std::min(bytes.size(), (task + 1) * kBytesPerTask);
                            if (is_one_byte)
                                return std::fill(&bytes[task * kBytesPerTask], bytes.data() + stop, pattern[0]);
                            for (std::size_t at = task * kBytesPerTask; at < stop; at += kPatternBytes)
                                std::memcpy(&bytes[at], pattern.data(), std::min(kPatternBytes, stop - at));
                        });
}

}  // namespace pica200
