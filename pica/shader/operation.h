// An instruction joined with its operand descriptor, and what can be known about it before it runs.
#pragma once

#include "pica200/pica/language/instruction.h"

namespace pica200 {

/// Each component of each register is a plane: four for each of v0-v15, then r0-r15, then o0-o15.
inline constexpr u32 kFirstTemporaryPlane = 64;
inline constexpr u32 kFirstOutputPlane = 128;
inline constexpr u32 kShaderPlanes = 192;

struct Operand {
    u8 source = 0;
    u8 components = 0;  ///< a bit for each of the register's that is read
    Swizzle swizzle{};
    bool negate = false;
    IndexRegister index = IndexRegister::None;
};

constexpr bool is_dot_product(Opcode opcode) {
    return opcode == Opcode::Dp3 || opcode == Opcode::Dp4 || opcode == Opcode::Dph;
}

struct Operation {
    Instruction instruction;
    Opcode opcode = Opcode::Nop;  ///< an inverted form is given by its plain one
    u8 operand_count = 0;         ///< zero for flow control
    std::array<Operand, 3> operands;
    IndexRegister index = IndexRegister::None;  ///< the one that an operand really uses
    u8 write_mask = 0;
    u8 first_written_plane = 0;
    bool flushes_operands = false;
    bool overwrites_operand = false;  ///< a component is written before its last reading
    u16 inputs_read = 0;              ///< a bit for each v register
    u64 temporaries_read = 0;         ///< a bit for each plane

    static Operation decode(u32 word, const std::array<u32, kOperandDescriptors>& descriptors);
};

}  // namespace pica200
