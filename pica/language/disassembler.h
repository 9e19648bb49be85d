#pragma once

#include <span>

#include "pica200/pica/language/program.h"

namespace pica200 {

/// One instruction in the assembler's syntax, except that flow control gives addresses in place of names.
std::string disassemble_instruction(u32 word, std::span<const u32> descriptors);

/// A line for each word, with its address and value.
std::string disassemble_code(std::span<const u32> code, std::span<const u32> descriptors);

/// The declarations of each entry, then the code.
std::string disassemble(const ShaderProgram& program);

}  // namespace pica200
