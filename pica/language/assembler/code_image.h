#pragma once

#include <vector>

#include "pica200/pica/language/assembler/scanner.h"
#include "pica200/pica/language/program.h"

namespace pica200::assembler {

/// The instructions of all sources, and the descriptors that they share. The chip holds only 128 of those, so
/// instructions that agree on every bit that matters to them use one entry.
class CodeImage {
public:
    [[nodiscard]] u32 size() const { return static_cast<u32>(instructions_.size()); }
    Instruction& operator[](u32 address) { return instructions_[address]; }

    void add(const Instruction& instruction, const Place& place);
    void add(Instruction instruction, const OperandDescriptor& operands, const Place& place);

    void write_to(ShaderProgram& program) const;

private:
    static constexpr u32 kReachOfMad = 32;

    struct Entry {
        u32 word;
        u32 fixed_bits;  ///< those that some instruction depends on
        bool serves_mad = false;
    };

    u8 share_or_append(u32 word, u32 needed_bits, const Place& place);
    u8 bring_within_reach_of_mad(u8 entry, const Place& place);

    std::vector<Instruction> instructions_;
    std::vector<Entry> entries_;
};

}  // namespace pica200::assembler
