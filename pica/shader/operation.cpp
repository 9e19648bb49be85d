#include "pica200/pica/shader/operation.h"

namespace pica200 {
namespace {

Opcode plain_form(Opcode opcode) {
    switch (opcode) {
        case Opcode::Dphi: return Opcode::Dph;
        case Opcode::Dsti: return Opcode::Dst;
        case Opcode::Sgei: return Opcode::Sge;
        case Opcode::Slti: return Opcode::Slt;
        case Opcode::Madi: return Opcode::Mad;
        default: return opcode;
    }
}

/// The lanes of an operand, after its swizzle, that the result depends on.
u32 lanes_read(Opcode opcode, u32 operand, u32 write_mask) {
    using enum Opcode;
    // clang-format off
    switch (opcode) {
        case Dp3: return 0b0111;
        case Dp4: return 0b1111;
        case Dph: return operand == 0 ? 0b0111 : 0b1111;
        case Dst: return write_mask & (operand == 0 ? 0b0110 : 0b1010);
        case Ex2: case Lg2: case Rcp: case Rsq: return 0b0001;
        case Litp: return 0b1011;
        case Mova: return write_mask & 0b0011;
        case Cmp: return 0b0011;
        default: return write_mask;
    }
    // clang-format on
}

/// Moves, selections and comparisons pass subnormal numbers on; the rest take them as zero.
bool computes(Opcode opcode) {
    using enum Opcode;
    return opcode != Mov && opcode != Min && opcode != Max && opcode != Sge && opcode != Slt && opcode != Cmp;
}

void add_operand(u32 number, const OperandDescriptor::Source& selection, Operation& operation) {
    const Instruction& instruction = operation.instruction;
    Operand& operand = operation.operands[number] = {
        .source = instruction.sources[number], .swizzle = selection.swizzle, .negate = selection.negate};
    const u32 lanes = lanes_read(operation.opcode, number, operation.write_mask);
    // A dot product starts again, more carefully, if it has met an unusual number.
    const bool may_run_twice = is_dot_product(operation.opcode);
    for (u32 lane = 0; lane < 4; ++lane) {
        if (bit_field(lanes, lane, 1) == 0) continue;
        const u32 component = operand.swizzle[lane];
        operand.components |= 1U << component;
        operation.overwrites_operand |=
            operand.source >= kFirstTemporary && operand.source == instruction.destination &&
            (component < lane || may_run_twice) && bit_field(operation.write_mask, component, 1) != 0;
    }
    if (operand.source >= kFirstUniform) {
        operation.index = operand.index = instruction.index;
    } else if (operand.source >= kFirstTemporary) {
        operation.temporaries_read |= u64{operand.components} << (4 * (operand.source - kFirstTemporary));
    } else {
        operation.inputs_read |= 1U << operand.source;
    }
}

}  // namespace

Operation Operation::decode(u32 word, const std::array<u32, kOperandDescriptors>& descriptors) {
    const Instruction instruction = Instruction::decode(word);
    Operation operation{instruction, plain_form(instruction.opcode), static_cast<u8>(instruction.source_count())};
    if (operation.operand_count == 0) return operation;
    const OperandDescriptor descriptor = OperandDescriptor::decode(descriptors[instruction.descriptor]);
    operation.write_mask = descriptor.write_mask;
    operation.first_written_plane = static_cast<u8>(
        4 * instruction.destination + (instruction.destination < kFirstTemporary ? kFirstOutputPlane : 0));
    operation.flushes_operands = computes(operation.opcode);
    for (u32 number = 0; number < operation.operand_count; ++number)
        add_operand(number, descriptor.sources[number], operation);
    return operation;
}

}  // namespace pica200
