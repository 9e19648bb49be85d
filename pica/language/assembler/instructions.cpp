#include "pica200/pica/language/assembler/instructions.h"

#include <fmt/core.h>

#include <span>

#include "pica200/base/names.h"

namespace pica200::assembler {
namespace {

/// Each opcode that has a twin with the wide source one place further on.
constexpr std::array<std::pair<Opcode, Opcode>, 5> kInversions{{{Opcode::Dph, Opcode::Dphi},
                                                                {Opcode::Dst, Opcode::Dsti},
                                                                {Opcode::Sge, Opcode::Sgei},
                                                                {Opcode::Slt, Opcode::Slti},
                                                                {Opcode::Mad, Opcode::Madi}}};

Opcode opcode_named(const Word& word) {
    if (const auto code = find_name(kMnemonics, word.text)) return static_cast<Opcode>(*code);
    std::vector known(kMnemonics.begin(), kMnemonics.end());
    std::erase(known, "");
    word.place.fail(fmt::format("unknown instruction \"{}\"", word.text), list_choices(known, word.text));
}

/// The operands decide between twins, whichever of the two was written.
Opcode choose_twin(Opcode opcode, std::span<const AssemblyOperand> sources) {
    for (const auto& [plain, inverted] : kInversions) {
        if (opcode != plain && opcode != inverted) continue;
        return sources.back().is_uniform() && !sources[sources.size() - 2].is_uniform() ? inverted : plain;
    }
    return opcode;
}

void set_sources(Statement& statement, std::span<const AssemblyOperand> sources) {
    Instruction& instruction = statement.instruction;
    instruction.opcode = choose_twin(instruction.opcode, sources);
    const AssemblyOperand* input = nullptr;
    for (u32 i = 0; i < sources.size(); ++i) {
        const AssemblyOperand& source = sources[i];
        if (source.is_uniform() && i != instruction.wide_source()) {
            source.place.fail(
                fmt::format("source {} of this {} cannot be a uniform", i + 1, mnemonic(instruction.opcode)),
                "exchange the sources, or mov it to an r register first");
        }
        if (source.where.kind == RegisterKind::Input && instruction.opcode != Opcode::Cmp) {
            if (input != nullptr && input->where != source.where)
                source.place.fail("one instruction cannot read two different inputs", "mov one to an r register first");
            input = &source;
        }
        instruction.sources[i] = source.code();
        statement.operands.sources[i] = {source.negate, source.swizzle};
    }
    instruction.index = sources[instruction.wide_source()].index;
}

u8 read_address_mask(Scanner& scanner) {
    const Word word = scanner.identifier("a0.x, a0.y or a0.xy");
    std::string name = lower_case(word.text);
    if (scanner.accept('.')) name += '.' + lower_case(scanner.identifier("x, y or xy").text);
    const auto choice = find_name(std::array<std::string_view, 6>{"a0.x", "a0.y", "a0.xy", "a0", "a1", "a01"}, name);
    if (!choice) word.place.fail("mova writes a0.x, a0.y or a0.xy");
    return static_cast<u8>(*choice % 3 + 1);
}

ShaderComparison read_comparison(Scanner& scanner) {
    const auto all = names_of(ShaderComparison{});
    const auto names = std::span(all).first(6);
    scanner.expect(',');
    const Word word = scanner.identifier("a comparison");
    const auto choice = find_name(names, word.text);
    if (!choice) word.place.fail(fmt::format("unknown comparison \"{}\"", word.text), list_choices(names, word.text));
    return static_cast<ShaderComparison>(*choice);
}

void read_arithmetic(Statement& statement, Scanner& scanner, const Aliases& aliases) {
    Instruction& instruction = statement.instruction;
    std::vector<AssemblyOperand> sources;
    const auto read_source = [&] {
        sources.push_back(aliases.read_operand(scanner,
                                               {RegisterKind::Input, RegisterKind::Temporary, RegisterKind::Float},
                                               "a v, r or c register as a source"));
    };
    if (instruction.opcode == Opcode::Cmp) {
        read_source();
        for (ShaderComparison& comparison : instruction.comparisons) comparison = read_comparison(scanner);
    } else if (instruction.opcode == Opcode::Mova) {
        statement.operands.write_mask = read_address_mask(scanner);
    } else {
        const AssemblyOperand destination = aliases.read_operand(
            scanner, {RegisterKind::Output, RegisterKind::Temporary}, "an o or r register as the destination");
        instruction.destination = destination.code();
        statement.operands.write_mask = mask_of(destination.swizzle);
    }
    while (sources.size() < instruction.source_count()) {
        scanner.expect(',');
        read_source();
    }
    set_sources(statement, sources);
}

void read_flow(Statement& statement, Scanner& scanner, const Aliases& aliases) {
    using enum Opcode;
    Instruction& instruction = statement.instruction;
    const Opcode opcode = instruction.opcode;
    if (opcode == Jmpu && scanner.accept('!')) instruction.count = 1;
    if (instruction.format() == InstructionFormat::UniformFlow) {
        const AssemblyOperand uniform = opcode == Loop
                                            ? aliases.read_operand(scanner, {RegisterKind::Integer}, "an i register")
                                            : aliases.read_operand(scanner, {RegisterKind::Boolean}, "a b register");
        instruction.uniform = static_cast<u8>(uniform.where.number);
    } else if (opcode != Call) {
        instruction.condition = read_condition(scanner);
    }

    const bool jumps = opcode == Jmpc || opcode == Jmpu;
    if (!jumps && opcode != Call && opcode != Callc && opcode != Callu) return;
    if (opcode != Call) scanner.expect(',');
    statement.target = scanner.identifier(jumps ? "a label" : "a procedure");
}

void read_emit_settings(Instruction& instruction, Scanner& scanner) {
    instruction.emit_buffer = static_cast<u8>(scanner.decimal("the vertex number", 2));
    if (!scanner.accept(',')) return;
    do {
        const Word word = scanner.identifier("prim or inv");
        const auto flag = find_name(std::array<std::string_view, 4>{"prim", "primitive", "inv", "invert"}, word.text);
        if (!flag) word.place.fail(fmt::format("expected prim or inv, not \"{}\"", word.text));
        (*flag < 2 ? instruction.emit_primitive : instruction.emit_inverted) = true;
    } while (!scanner.at_end());
}

}  // namespace

Statement read_statement(const Word& mnemonic, Scanner& scanner, const Aliases& aliases) {
    Statement statement{.instruction = {.opcode = opcode_named(mnemonic)}};
    switch (statement.instruction.format()) {
        case InstructionFormat::Bare: break;
        case InstructionFormat::SetEmit: read_emit_settings(statement.instruction, scanner); break;
        case InstructionFormat::FlagFlow:
        case InstructionFormat::UniformFlow: read_flow(statement, scanner, aliases); break;
        default: read_arithmetic(statement, scanner, aliases);
    }
    return statement;
}

}  // namespace pica200::assembler
