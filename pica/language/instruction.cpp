#include "pica200/pica/language/instruction.h"

#include <type_traits>

namespace pica200 {
namespace {

/// Calls `field(member, lsb, width)` for each field, so that one layout serves decoding and encoding.
template <class Self, class Visitor>
void visit_arithmetic_fields(Self& instruction, Visitor field) {
    const auto source = [&](u32 number, unsigned top) {
        const unsigned width = number == instruction.wide_source() ? 7 : 5;
        field(instruction.sources[number], top - width, width);
        return top - width;
    };
    if (instruction.source_count() == 3) {
        field(instruction.destination, 24, 5);
        field(instruction.index, 22, 2);
        source(2, source(1, source(0, 22)));
        field(instruction.descriptor, 0, 5);
        return;
    }
    if (instruction.opcode == Opcode::Cmp) {
        field(instruction.comparisons[0], 24, 3);
        field(instruction.comparisons[1], 21, 3);
    } else {
        field(instruction.destination, 21, 5);
    }
    field(instruction.index, 19, 2);
    const unsigned below_first = source(0, 19);
    if (instruction.source_count() == 2) source(1, below_first);
    field(instruction.descriptor, 0, 7);
}

template <class Self, class Visitor>
void visit_instruction_fields(Self& instruction, Visitor field) {
    const InstructionFormat format = instruction.format();
    if (instruction.source_count() > 0) visit_arithmetic_fields(instruction, field);
    if (format == InstructionFormat::FlagFlow || format == InstructionFormat::UniformFlow) {
        field(instruction.count, 0, 8);
        field(instruction.target, 10, 12);
    }
    if (format == InstructionFormat::FlagFlow) {
        field(instruction.condition.join, 22, 2);
        field(instruction.condition.y, 24, 1);
        field(instruction.condition.x, 25, 1);
    }
    if (format == InstructionFormat::UniformFlow)
        field(instruction.uniform, 22, instruction.opcode == Opcode::Loop ? 2 : 4);
    if (format == InstructionFormat::SetEmit) {
        field(instruction.emit_inverted, 22, 1);
        field(instruction.emit_primitive, 23, 1);
        field(instruction.emit_buffer, 24, 2);
    }
}

template <class Self, class Visitor>
void visit_descriptor_sources(Self& descriptor, Visitor field) {
    unsigned lsb = 4;
    for (auto& source : descriptor.sources) {
        field(source.negate, lsb, 1);
        for (unsigned lane = 0; lane < 4; ++lane) field(source.swizzle[lane], lsb + 7 - 2 * lane, 2);
        lsb += 9;
    }
}

auto fields_from(u32 word) {
    return [word](auto& member, unsigned lsb, unsigned width) {
        member = static_cast<std::remove_reference_t<decltype(member)>>(bit_field(word, lsb, width));
    };
}

auto fields_into(u32& word) {
    return [&word](auto member, unsigned lsb, unsigned width) {
        word |= bit_field(static_cast<u32>(member), 0, width) << lsb;
    };
}

u8 reversed_mask(u32 mask) {
    return static_cast<u8>((mask & 1) << 3 | (mask & 2) << 1 | (mask & 4) >> 1 | (mask & 8) >> 3);
}

Opcode opcode_in(u32 word) {
    const auto code = static_cast<Opcode>(word >> 26);
    for (const Opcode first : {Opcode::Mad, Opcode::Madi, Opcode::Cmp})
        if (code >= first) return first;
    return code;
}

}  // namespace

Instruction Instruction::decode(u32 word) {
    Instruction instruction{.opcode = opcode_in(word)};
    visit_instruction_fields(instruction, fields_from(word));
    return instruction;
}

u32 Instruction::encode() const {
    u32 word = static_cast<u32>(opcode) << 26;
    visit_instruction_fields(*this, fields_into(word));
    return word;
}

OperandDescriptor OperandDescriptor::decode(u32 word) {
    OperandDescriptor descriptor{.write_mask = reversed_mask(word)};
    visit_descriptor_sources(descriptor, fields_from(word));
    return descriptor;
}

u32 OperandDescriptor::encode() const {
    u32 word = reversed_mask(write_mask);
    visit_descriptor_sources(*this, fields_into(word));
    return word;
}

}  // namespace pica200
