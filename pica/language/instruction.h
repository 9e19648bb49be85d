// The shader instruction set: opcodes, the fields of an instruction word, and operand descriptors.
#pragma once

#include <array>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200 {

inline constexpr u32 kVertexCodeWords = 512;
inline constexpr u32 kGeometryCodeWords = 4096;
inline constexpr u32 kOperandDescriptors = 128;
inline constexpr u32 kFloatUniforms = 96;
inline constexpr u32 kIntegerUniforms = 4;
inline constexpr u32 kBooleanUniforms = 16;

/// Operand fields number v0-v15 (o0-o15 in a destination) from 0, then r0-r15, then c0-c95.
inline constexpr u8 kFirstTemporary = 0x10;
inline constexpr u8 kFirstUniform = 0x20;

/// The top six bits of a word. CMP, MADI and MAD span several codes, and are given by their first.
// clang-format off
enum class Opcode : u8 {
    Add = 0x00, Dp3, Dp4, Dph, Dst, Ex2, Lg2, Litp, Mul, Sge, Slt, Flr, Max, Min, Rcp, Rsq,
    Mova = 0x12, Mov,
    Dphi = 0x18, Dsti, Sgei, Slti,
    Break = 0x20, Nop, End, Breakc, Call, Callc, Callu, Ifu, Ifc, Loop, Emit, Setemit, Jmpc, Jmpu, Cmp,
    Madi = 0x30,
    Mad = 0x38,
};

/// Indexed by opcode, and empty where a code has no known meaning.
inline constexpr std::array<std::string_view, 0x39> kMnemonics{
    "add",   "dp3", "dp4",  "dph",     "dst",  "ex2",   "lg2",   "litp",
    "mul",   "sge", "slt",  "flr",     "max",  "min",   "rcp",   "rsq",
    "",      "",    "mova", "mov",     "",     "",      "",      "",
    "dphi",  "dsti", "sgei", "slti",   "",     "",      "",      "",
    "break", "nop", "end",  "breakc",  "call", "callc", "callu", "ifu",
    "ifc",   "for", "emit", "setemit", "jmpc", "jmpu",  "cmp",   "",
    "madi",  "",    "",     "",        "",     "",      "",      "",
    "mad"};
// clang-format on

constexpr std::string_view mnemonic(Opcode opcode) { return kMnemonics[static_cast<std::size_t>(opcode)]; }

/// Which fields a word has. An inverted format moves the wide source, the only one that can name a uniform.
enum class InstructionFormat : u8 {
    OneSource,
    TwoSources,
    TwoSourcesInverted,
    Comparison,
    ThreeSources,
    ThreeSourcesInverted,
    FlagFlow,     ///< on the comparison flags; CALL has these fields and ignores the condition
    UniformFlow,  ///< on a boolean or integer uniform
    SetEmit,
    Bare,
    Unknown,
};

constexpr InstructionFormat format_of(Opcode opcode) {
    using enum Opcode;
    // clang-format off
    switch (opcode) {
        case Ex2: case Lg2: case Litp: case Flr: case Rcp: case Rsq: case Mova: case Mov:
            return InstructionFormat::OneSource;
        case Add: case Dp3: case Dp4: case Dph: case Dst: case Mul: case Sge: case Slt: case Max: case Min:
            return InstructionFormat::TwoSources;
        case Dphi: case Dsti: case Sgei: case Slti: return InstructionFormat::TwoSourcesInverted;
        case Cmp: return InstructionFormat::Comparison;
        case Mad: return InstructionFormat::ThreeSources;
        case Madi: return InstructionFormat::ThreeSourcesInverted;
        case Breakc: case Call: case Callc: case Ifc: case Jmpc: return InstructionFormat::FlagFlow;
        case Callu: case Ifu: case Loop: case Jmpu: return InstructionFormat::UniformFlow;
        case Setemit: return InstructionFormat::SetEmit;
        case Break: case Nop: case End: case Emit: return InstructionFormat::Bare;
        default: return InstructionFormat::Unknown;
    }
    // clang-format on
}

enum class IndexRegister : u8 { None, AddressX, AddressY, LoopCounter };

/// Codes 6 and 7 are always true.
enum class ShaderComparison : u8 { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, True6, True7 };

constexpr std::array<std::string_view, 8> names_of(ShaderComparison /*tag*/) {
    return {"eq", "ne", "lt", "le", "gt", "ge", "true6", "true7"};
}

/// A test of the two flags that CMP sets.
struct FlagCondition {
    enum class Join : u8 { Either, Both, OnlyX, OnlyY };

    Join join = Join::Either;
    bool x = false;  ///< the value that cmp.x must have
    bool y = false;

    [[nodiscard]] constexpr bool holds(bool flag_x, bool flag_y) const {
        switch (join) {
            case Join::Either: return flag_x == x || flag_y == y;
            case Join::Both: return flag_x == x && flag_y == y;
            case Join::OnlyX: return flag_x == x;
            default: return flag_y == y;
        }
    }

    friend bool operator==(const FlagCondition&, const FlagCondition&) = default;
};

/// One word, taken apart. Fields that its format lacks are zero.
struct Instruction {
    Opcode opcode = Opcode::Nop;

    u8 destination = 0;
    std::array<u8, 3> sources{};
    IndexRegister index = IndexRegister::None;  ///< applies to `sources[wide_source()]`, if that is a uniform
    u8 descriptor = 0;
    std::array<ShaderComparison, 2> comparisons{};  ///< for cmp.x and cmp.y

    u16 target = 0;  ///< DST
    u8 count = 0;    ///< NUM
    FlagCondition condition{};
    u8 uniform = 0;  ///< the b register; the i register of LOOP

    u8 emit_buffer = 0;
    bool emit_primitive = false;
    bool emit_inverted = false;

    static Instruction decode(u32 word);
    [[nodiscard]] u32 encode() const;

    [[nodiscard]] constexpr InstructionFormat format() const { return format_of(opcode); }

    /// Zero for everything but arithmetic and CMP, which are also the instructions that have a descriptor.
    [[nodiscard]] constexpr u32 source_count() const {
        switch (format()) {
            case InstructionFormat::OneSource: return 1;
            case InstructionFormat::TwoSources:
            case InstructionFormat::TwoSourcesInverted:
            case InstructionFormat::Comparison: return 2;
            case InstructionFormat::ThreeSources:
            case InstructionFormat::ThreeSourcesInverted: return 3;
            default: return 0;
        }
    }

    [[nodiscard]] constexpr u32 wide_source() const {
        switch (format()) {
            case InstructionFormat::TwoSourcesInverted:
            case InstructionFormat::ThreeSources: return 1;
            case InstructionFormat::ThreeSourcesInverted: return 2;
            default: return 0;
        }
    }

    /// Whether `destination` names a register; CMP and MOVA write elsewhere.
    [[nodiscard]] constexpr bool has_destination() const {
        return source_count() > 0 && opcode != Opcode::Cmp && opcode != Opcode::Mova;
    }

    friend bool operator==(const Instruction&, const Instruction&) = default;
};

/// The component (0 is x) that each lane reads.
using Swizzle = std::array<u8, 4>;
inline constexpr Swizzle kIdentitySwizzle{0, 1, 2, 3};

/// The write mask, signs and swizzles of an instruction. Entries are shared, so unused fields can hold anything.
struct OperandDescriptor {
    struct Source {
        bool negate = false;
        Swizzle swizzle{};
    };

    u8 write_mask = 0;  ///< bit 0 is x, the reverse of the word
    std::array<Source, 3> sources{};

    static OperandDescriptor decode(u32 word);
    [[nodiscard]] u32 encode() const;

    [[nodiscard]] constexpr bool writes(u32 component) const { return bit_field(write_mask, component, 1) != 0; }
};

}  // namespace pica200
