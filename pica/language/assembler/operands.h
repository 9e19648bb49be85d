#pragma once

#include <initializer_list>
#include <map>

#include "pica200/pica/language/assembler/scanner.h"
#include "pica200/pica/language/program.h"

namespace pica200::assembler {

struct AssemblyOperand {
    ShaderRegister where;
    IndexRegister index = IndexRegister::None;
    bool negate = false;
    Swizzle swizzle = kIdentitySwizzle;
    Place place{};

    /// The value of an instruction's operand field.
    [[nodiscard]] u8 code() const;
    [[nodiscard]] bool is_uniform() const { return where.kind == RegisterKind::Float; }
};

/// The components that a swizzle names; bit 0 is x.
u8 mask_of(const Swizzle& swizzle);

/// Reads ".xyz" if it is there. A short swizzle repeats its last letter.
Swizzle read_swizzle(Scanner& scanner);

FlagCondition read_condition(Scanner& scanner);

/// The names that one source file gives to registers.
class Aliases {
public:
    void define(const Word& name, const AssemblyOperand& meaning);

    AssemblyOperand read_operand(Scanner& scanner) const;
    /// An operand that must be in one of `files`; `what` describes those.
    AssemblyOperand read_operand(Scanner& scanner, std::initializer_list<RegisterKind> files,
                                 std::string_view what) const;

private:
    [[nodiscard]] AssemblyOperand look_up(const Word& name) const;

    std::map<std::string_view, AssemblyOperand> meanings_;
};

}  // namespace pica200::assembler
