#include "pica200/pica/language/assembler/code_image.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200::assembler {
namespace {

/// The lanes of a source that can affect the result, as far as picasso knows; bit 0 is x.
u32 needed_lanes(Opcode opcode, u32 source, u8 write_mask) {
    using enum Opcode;
    // clang-format off
    switch (opcode) {
        case Add: case Mul: case Sge: case Sgei: case Slt: case Slti: case Flr: case Max: case Min: case Mov:
        case Mad: case Madi: case Mova: return write_mask;
        case Dp3: return 0b0111;
        case Dph: case Dphi: return source == 0 ? 0b0111 : 0b1111;
        case Ex2: case Lg2: case Rcp: case Rsq: return 0b0001;
        case Cmp: return source == 0 ? 0b0011 : 0b1111;
        default: return 0b1111;
    }
    // clang-format on
}

u32 needed_descriptor_bits(const Instruction& instruction, u8 write_mask) {
    OperandDescriptor needed{.write_mask = static_cast<u8>(instruction.opcode == Opcode::Cmp ? 0 : 0xF)};
    for (u32 source = 0; source < instruction.source_count(); ++source) {
        needed.sources[source].negate = true;
        const u32 lanes = needed_lanes(instruction.opcode, source, write_mask);
        for (u32 lane = 0; lane < 4; ++lane)
            needed.sources[source].swizzle[lane] = bit_field(lanes, lane, 1) != 0 ? 3 : 0;
    }
    return needed.encode();
}

}  // namespace

void CodeImage::add(const Instruction& instruction, const Place& place) {
    if (size() == kGeometryCodeWords) place.fail(fmt::format("the code is longer than {} instructions", size()));
    instructions_.push_back(instruction);
}

void CodeImage::add(Instruction instruction, const OperandDescriptor& operands, const Place& place) {
    instruction.descriptor =
        share_or_append(operands.encode(), needed_descriptor_bits(instruction, operands.write_mask), place);
    if (instruction.source_count() == 3) {
        instruction.descriptor = bring_within_reach_of_mad(instruction.descriptor, place);
        entries_[instruction.descriptor].serves_mad = true;
    }
    add(instruction, place);
}

void CodeImage::write_to(ShaderProgram& program) const {
    for (const Instruction& instruction : instructions_) program.code.push_back(instruction.encode());
    for (const Entry& entry : entries_) program.descriptors.push_back(entry.word);
}

u8 CodeImage::share_or_append(u32 word, u32 needed_bits, const Place& place) {
    for (Entry& entry : entries_) {
        if (((entry.word ^ word) & entry.fixed_bits & needed_bits) != 0) continue;
        entry.word = (entry.word & ~needed_bits) | (word & needed_bits);
        entry.fixed_bits |= needed_bits;
        return static_cast<u8>(&entry - entries_.data());
    }
    if (entries_.size() == kOperandDescriptors) {
        place.fail(fmt::format("the program needs more than {} operand descriptors", kOperandDescriptors),
                   "use fewer different combinations of masks, swizzles and signs");
    }
    entries_.push_back({word, needed_bits});
    return static_cast<u8>(entries_.size() - 1);
}

u8 CodeImage::bring_within_reach_of_mad(u8 entry, const Place& place) {
    if (entry < kReachOfMad) return entry;
    const auto spare = std::find_if(entries_.begin(), entries_.end(), [](const Entry& low) { return !low.serves_mad; });
    const auto low = static_cast<u8>(spare - entries_.begin());
    if (low >= kReachOfMad) {
        place.fail(fmt::format("mad instructions need more than {} operand descriptors", kReachOfMad),
                   "write this one as mul and add");
    }
    std::swap(entries_[low], entries_[entry]);
    for (Instruction& earlier : instructions_) {
        if (earlier.source_count() > 0 && (earlier.descriptor == low || earlier.descriptor == entry))
            earlier.descriptor = earlier.descriptor == low ? entry : low;
    }
    return low;
}

}  // namespace pica200::assembler
