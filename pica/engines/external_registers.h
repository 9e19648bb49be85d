// The registers outside the 3D pipeline: memory fill, the transfer engine and the two screens.
#pragma once

#include <array>

#include "pica200/base/pixel_format.h"
#include "pica200/pica/registers/ids.h"

namespace pica200 {

/// By physical address, from io::kExternalBase up to the internal registers.
class ExternalRegisters {
public:
    static constexpr u32 kCount = (io::kInternalBase - io::kExternalBase) / 4;

    u32& operator[](u32 address) { return words_[(address - io::kExternalBase) / 4]; }
    u32 operator[](u32 address) const { return words_[(address - io::kExternalBase) / 4]; }

private:
    std::array<u32, kCount> words_{};
};

/// Address registers count in units of 8 bytes, and lack their lowest bit.
constexpr u32 address_in(u32 value) { return (value & 0x1FFFFFFE) << 3; }

/// The transfer engine and the screens number two of the formats the other way round. The exchange is its own inverse.
constexpr ColorFormat engine_format(u32 code) {
    return static_cast<ColorFormat>(code == 2 || code == 3 ? code ^ 1 : code > 4 ? 4 : code);
}

}  // namespace pica200
