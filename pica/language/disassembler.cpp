#include "pica200/pica/language/disassembler.h"

#include <fmt/core.h>

#include "pica200/base/floats.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

constexpr std::string_view kComponentLetters = "xyzw";

std::string mask_suffix(u32 mask) {
    if (mask == 0xF) return "";
    std::string text = ".";
    for (u32 lane = 0; lane < 4; ++lane)
        if (bit_field(mask, lane, 1) != 0) text += kComponentLetters[lane];
    return mask == 0 ? ".none" : text;
}

std::string swizzle_suffix(const Swizzle& swizzle) {
    if (swizzle == kIdentitySwizzle) return "";
    std::string text = ".";
    for (const u8 component : swizzle) text += kComponentLetters[component];
    return swizzle == Swizzle{swizzle[0], swizzle[0], swizzle[0], swizzle[0]} ? text.substr(0, 2) : text;
}

std::string operand_register(u32 code, RegisterKind lowest) {
    if (code >= kFirstUniform) return ShaderRegister{RegisterKind::Float, code - kFirstUniform}.name();
    return ShaderRegister{code >= kFirstTemporary ? RegisterKind::Temporary : lowest, code % kFirstTemporary}.name();
}

std::string source_text(const Instruction& instruction, const OperandDescriptor& descriptor, u32 number) {
    constexpr std::array<std::string_view, 4> kIndexes{"", "[a0.x]", "[a0.y]", "[aL]"};
    const u8 code = instruction.sources[number];
    const OperandDescriptor::Source& source = descriptor.sources[number];
    return fmt::format("{}{}{}{}", source.negate ? "-" : "", operand_register(code, RegisterKind::Input),
                       code >= kFirstUniform ? kIndexes[static_cast<std::size_t>(instruction.index)] : "",
                       swizzle_suffix(source.swizzle));
}

std::string arithmetic_operands(const Instruction& instruction, const OperandDescriptor& descriptor) {
    const auto source = [&](u32 number) { return source_text(instruction, descriptor, number); };
    if (instruction.opcode == Opcode::Cmp) {
        const auto comparison = [&](std::size_t flag) {
            return names_of(ShaderComparison{})[static_cast<std::size_t>(instruction.comparisons[flag])];
        };
        return fmt::format("{}, {}, {}, {}", source(0), comparison(0), comparison(1), source(1));
    }
    std::string text = instruction.has_destination() ? operand_register(instruction.destination, RegisterKind::Output) +
                                                           mask_suffix(descriptor.write_mask)
                                                     : "a0" + mask_suffix(descriptor.write_mask & 3);
    for (u32 number = 0; number < instruction.source_count(); ++number) text += ", " + source(number);
    return text;
}

std::string condition_text(const Instruction& instruction) {
    if (instruction.format() == InstructionFormat::UniformFlow) {
        const bool inverted = instruction.opcode == Opcode::Jmpu && instruction.count % 2 != 0;
        return fmt::format("{}{}",
                           instruction.opcode == Opcode::Loop ? "i"
                           : inverted                         ? "!b"
                                                              : "b",
                           instruction.uniform);
    }
    const char* x = instruction.condition.x ? "cmp.x" : "!cmp.x";
    const char* y = instruction.condition.y ? "cmp.y" : "!cmp.y";
    switch (instruction.condition.join) {
        case FlagCondition::Join::Either: return fmt::format("{} || {}", x, y);
        case FlagCondition::Join::Both: return fmt::format("{} && {}", x, y);
        case FlagCondition::Join::OnlyX: return x;
        default: return y;
    }
}

std::string flow_operands(const Instruction& instruction) {
    std::string condition = condition_text(instruction);
    const u32 target = instruction.target;
    const u32 end = target + instruction.count;
    switch (instruction.opcode) {
        case Opcode::Call: return fmt::format("0x{:03X}  ; returns at 0x{:03X}", target, end);
        case Opcode::Callc:
        case Opcode::Callu: return fmt::format("{}, 0x{:03X}  ; returns at 0x{:03X}", condition, target, end);
        case Opcode::Ifc:
        case Opcode::Ifu:
            if (end == target) return fmt::format("{}  ; ends at 0x{:03X}", condition, end);
            return fmt::format("{}  ; else at 0x{:03X}, ends at 0x{:03X}", condition, target, end);
        case Opcode::Loop: return fmt::format("{}  ; ends at 0x{:03X}", condition, target + 1);
        case Opcode::Jmpc:
        case Opcode::Jmpu: return fmt::format("{}, 0x{:03X}", condition, target);
        default: return condition;
    }
}

std::string emit_operands(const Instruction& instruction) {
    return fmt::format("{}{}{}{}", instruction.emit_buffer,
                       instruction.emit_primitive || instruction.emit_inverted ? "," : "",
                       instruction.emit_primitive ? " prim" : "", instruction.emit_inverted ? " inv" : "");
}

std::string constant_line(const ShaderConstant& constant) {
    const std::string name = constant.where.name();
    const auto [x, y, z, w] = constant.value;
    switch (constant.where.kind) {
        case RegisterKind::Boolean: return fmt::format(".setb {} {}\n", name, x != 0);
        case RegisterKind::Integer: return fmt::format(".seti {}({}, {}, {}, {})\n", name, x, y, z, w);
        default:
            return fmt::format(".setf {}({}, {}, {}, {})\n", name, Float24::decode(x), Float24::decode(y),
                               Float24::decode(z), Float24::decode(w));
    }
}

std::string symbol_line(const ShaderSymbol& symbol) {
    constexpr std::array<std::string_view, 4> kDirectives{".bool", ".ivec", ".fvec", ".in"};
    return fmt::format("{} {}{}  ; {}\n", kDirectives[static_cast<std::size_t>(symbol.first.kind)], symbol.name,
                       symbol.count > 1 ? fmt::format("[{}]", symbol.count) : "", symbol.first.name());
}

std::string geometry_line(const GeometryLayout& input) {
    switch (input.mode) {
        case GeometryInput::Point: return "; point mode\n";
        case GeometryInput::Variable: return fmt::format("; variable mode, {} full vertices\n", input.full_vertices);
        default: return fmt::format("; fixed mode, {} vertices from c{}\n", input.fixed_vertices, input.first_uniform);
    }
}

std::string declarations_of(const ShaderEntry& entry) {
    std::string text = fmt::format("; {} shader, entry at 0x{:03X}\n", enum_name(entry.stage), entry.start);
    if (entry.stage == ShaderStage::Geometry) text += geometry_line(entry.geometry);
    for (const ShaderSymbol& symbol : entry.symbols) text += symbol_line(symbol);
    for (const ShaderConstant& constant : entry.constants) text += constant_line(constant);
    for (const ShaderOutput& output : entry.outputs) {
        text += fmt::format(".out - {} o{}{}\n", enum_name(output.kind), output.number, mask_suffix(output.mask));
    }
    return text;
}

}  // namespace

std::string disassemble_instruction(u32 word, std::span<const u32> descriptors) {
    const Instruction instruction = Instruction::decode(word);
    const auto with = [&](const std::string& operands) {
        return fmt::format("{} {}", mnemonic(instruction.opcode), operands);
    };
    switch (instruction.format()) {
        case InstructionFormat::Unknown: return fmt::format("; unknown opcode 0x{:02X}", word >> 26);
        case InstructionFormat::Bare: return std::string(mnemonic(instruction.opcode));
        case InstructionFormat::SetEmit: return with(emit_operands(instruction));
        case InstructionFormat::FlagFlow:
        case InstructionFormat::UniformFlow: return with(flow_operands(instruction));
        default: {
            const u32 descriptor =
                instruction.descriptor < descriptors.size() ? descriptors[instruction.descriptor] : 0;
            return with(arithmetic_operands(instruction, OperandDescriptor::decode(descriptor)));
        }
    }
}

std::string disassemble_code(std::span<const u32> code, std::span<const u32> descriptors) {
    std::string text;
    for (std::size_t address = 0; address < code.size(); ++address)
        text += fmt::format("{:03X}  {:08X}  {}\n", address, code[address],
                            disassemble_instruction(code[address], descriptors));
    return text;
}

std::string disassemble(const ShaderProgram& program) {
    std::string text;
    for (const ShaderEntry& entry : program.entries) text += declarations_of(entry) + '\n';
    return text + disassemble_code(program.code, program.descriptors);
}

}  // namespace pica200
