#pragma once

#include "pica200/pica/language/assembler/operands.h"

namespace pica200::assembler {

/// An instruction as written. Its descriptor number and the addresses in it are still to be found.
struct Statement {
    Instruction instruction;
    OperandDescriptor operands{};
    std::optional<Word> target{};  ///< the procedure or label
};

Statement read_statement(const Word& mnemonic, Scanner& scanner, const Aliases& aliases);

}  // namespace pica200::assembler
