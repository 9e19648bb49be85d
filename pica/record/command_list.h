#pragma once

#include <array>
#include <span>
#include <vector>

#include "pica200/pica/trace/trace.h"

namespace pica200 {

/// Writes to internal registers, in the form that the command processor reads.
class CommandList {
public:
    static constexpr u32 kAllBytes = 0xF;

    /// Bit k of the mask lets byte k of the value through.
    void write(u32 id, u32 value, u32 byte_mask = kAllBytes);
    /// To `first_id`, the next id, and so on.
    void write_consecutive(u32 first_id, std::span<const u32> values);
    /// All to one id.
    void write_port(u32 id, std::span<const u32> values);

    [[nodiscard]] bool empty() const { return words_.empty(); }

    /// Ends the list with FINALIZE at a multiple of 16 bytes, and leaves this one empty.
    SharedBytes finish();

private:
    void write_many(u32 id, std::span<const u32> values, bool consecutive);

    std::vector<u32> words_;
};

/// What the CPU writes to run the list of `size` bytes at `address`.
std::array<RegisterWrite, 3> list_start_writes(u32 address, u32 size);

/// Four raw float24 values, x first, as the three words that fixed attributes and float24 uniforms take.
constexpr std::array<u32, 3> pack_float24_vector(const std::array<u32, 4>& raw) {
    return {raw[3] << 8 | raw[2] >> 16, raw[2] << 16 | raw[1] >> 8, raw[1] << 24 | raw[0]};
}

constexpr std::array<u32, 4> unpack_float24_vector(const std::array<u32, 3>& words) {
    return {bit_field(words[2], 0, 24), bit_field(words[1], 0, 16) << 8 | words[2] >> 24,
            bit_field(words[0], 0, 8) << 16 | words[1] >> 16, words[0] >> 8};
}

}  // namespace pica200
