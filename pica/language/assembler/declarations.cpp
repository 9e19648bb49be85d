#include "pica200/pica/language/assembler/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "pica200/base/floats.h"
#include "pica200/base/names.h"

namespace pica200::assembler {
namespace {

/// Only these outputs reach the rasteriser.
constexpr u32 kMappedOutputs = 7;

constexpr std::array<std::string_view, 18> kDirectiveNames{"proc", "else", "end",  "entry",  "nodvle", "alias",
                                                           "fvec", "ivec", "bool", "constf", "consti", "constfa",
                                                           "setf", "seti", "setb", "in",     "out",    "gsh"};

std::array<u32, 4> read_vector(Scanner& scanner, RegisterKind file) {
    std::array<u32, 4> vector{};
    for (std::size_t lane = 0; lane < 4; ++lane) {
        scanner.expect(lane == 0 ? '(' : ',');
        vector[lane] = file == RegisterKind::Float ? Float24::encode(scanner.real()) : scanner.byte();
    }
    scanner.expect(')');
    return vector;
}

u32 read_truth(Scanner& scanner) {
    if (scanner.at_digit()) return scanner.decimal("a boolean", 1);
    const Word word = scanner.identifier("true or false");
    const auto choice = find_name(std::array<std::string_view, 4>{"false", "true", "off", "on"}, word.text);
    if (!choice) word.place.fail(fmt::format("expected true or false, not \"{}\"", word.text));
    return *choice % 2;
}

u32 read_count(Scanner& scanner, std::string_view what) {
    const Place place = scanner.place();
    const u32 count = scanner.decimal(what, kFloatUniforms);
    if (count == 0) place.fail(fmt::format("{} must be at least 1", what));
    return count;
}

OutputKind read_output_kind(Scanner& scanner) {
    constexpr std::array<std::string_view, 7> kShortNames{"pos",      "nquat",   "clr",    "tcoord0",
                                                          "tcoord0w", "tcoord1", "tcoord2"};
    const auto names = names_of(OutputKind{});
    const Word word = scanner.identifier("a semantic");
    auto kind = find_name(names, word.text);
    if (!kind) kind = find_name(kShortNames, word.text);
    if (kind) return static_cast<OutputKind>(*kind);
    std::vector known(names.begin(), names.end());
    std::erase(known, "");
    word.place.fail(fmt::format("unknown semantic \"{}\"", word.text), list_choices(known, word.text));
}

u32 lowest_unused(u32 mask, RegisterKind file, const Place& place) {
    const auto number = static_cast<u32>(std::countr_one(mask));
    if (number >= register_count(file)) place.fail("all 16 registers are taken");
    return number;
}

[[noreturn]] void fail_for_room(const Word& name, RegisterKind file) {
    name.place.fail(fmt::format("no room for \"{}\": uniforms and constants share {} to {}", name.text,
                                ShaderRegister{file, 0}.name(), ShaderRegister{file, register_count(file) - 1}.name()),
                    "declare fewer of them");
}

}  // namespace

void Declarations::read(const std::string& name, const Place& place, Scanner& scanner) {
    if (name == "alias") return read_alias(scanner);
    if (name == "fvec") return read_uniforms(scanner, RegisterKind::Float);
    if (name == "ivec") return read_uniforms(scanner, RegisterKind::Integer);
    if (name == "bool") return read_uniforms(scanner, RegisterKind::Boolean);
    if (name == "constf") return read_constant(scanner, RegisterKind::Float);
    if (name == "consti") return read_constant(scanner, RegisterKind::Integer);
    if (name == "constfa") return read_array_line(scanner);
    if (name == "setf") return read_setting(scanner, RegisterKind::Float);
    if (name == "seti") return read_setting(scanner, RegisterKind::Integer);
    if (name == "setb") return read_setting(scanner, RegisterKind::Boolean);
    if (name == "in") return read_input(scanner);
    if (name == "out") return read_output(scanner);
    if (name == "gsh") return read_geometry_mode(scanner, place);
    place.fail(fmt::format("unknown directive \".{}\"", name), list_choices(kDirectiveNames, name));
}

std::optional<Place> Declarations::open_array() const {
    return array_ ? std::optional(array_->name.place) : std::nullopt;
}

void Declarations::close_array() {
    const auto& [name, declared_size, rows] = *array_;
    if (declared_size == 0 && rows.empty()) name.place.fail("the array has no rows");
    if (declared_size != 0 && rows.size() > declared_size)
        name.place.fail(fmt::format("the array has {} rows, but its size is {}", rows.size(), declared_size));
    if (declared_size != 0) array_->rows.resize(declared_size);
    define_constants(name, RegisterKind::Float, rows);
    array_.reset();
}

ShaderEntry Declarations::entry() const {
    ShaderEntry entry = entry_;
    // Inputs, then float, integer and boolean uniforms: the reverse of the files' numbering.
    std::sort(entry.symbols.begin(), entry.symbols.end(), [](const ShaderSymbol& a, const ShaderSymbol& b) {
        return a.first.kind != b.first.kind ? a.first.kind > b.first.kind : a.first.number < b.first.number;
    });
    return entry;
}

void Declarations::read_alias(Scanner& scanner) {
    const Word name = scanner.identifier("a name");
    const AssemblyOperand meaning = aliases_.read_operand(scanner);
    if (meaning.index != IndexRegister::None) meaning.place.fail("an alias cannot have an index register");
    aliases_.define(name, meaning);
}

void Declarations::read_uniforms(Scanner& scanner, RegisterKind file) {
    has_uniforms_ = true;
    do {
        const Word name = scanner.identifier("a name");
        u32 count = 1;
        if (scanner.accept('[')) {
            count = read_count(scanner, "the size");
            scanner.expect(']');
        }
        define_symbol(name, allocate_uniform(name, file, count).first, count);
    } while (scanner.accept(','));
}

void Declarations::read_constant(Scanner& scanner, RegisterKind file) {
    const Word name = scanner.identifier("a name");
    define_constants(name, file, {read_vector(scanner, file)});
}

void Declarations::read_array_line(Scanner& scanner) {
    if (array_) return array_->rows.push_back(read_vector(scanner, RegisterKind::Float));
    const Word name = scanner.identifier("the name of an array");
    scanner.expect('[');
    array_ = {name, scanner.at_digit() ? read_count(scanner, "the size") : 0, {}};
    scanner.expect(']');
}

void Declarations::read_setting(Scanner& scanner, RegisterKind file) {
    const std::string what = fmt::format("a register such as {}", ShaderRegister{file, 0}.name());
    const ShaderRegister where = aliases_.read_operand(scanner, {file}, what).where;
    entry_.constants.push_back(
        {where, file == RegisterKind::Boolean ? Vector{read_truth(scanner)} : read_vector(scanner, file)});
}

void Declarations::read_input(Scanner& scanner) {
    const Word name = scanner.identifier("a name");
    const u32 number = scanner.at_end()
                           ? lowest_unused(entry_.input_mask, RegisterKind::Input, name.place)
                           : aliases_.read_operand(scanner, {RegisterKind::Input}, "a v register").where.number;
    if (bit_field(entry_.input_mask, number, 1) != 0) name.place.fail(fmt::format("v{} already has an input", number));
    entry_.input_mask |= 1U << number;
    define_symbol(name, {RegisterKind::Input, number}, 1);
}

void Declarations::read_output(Scanner& scanner) {
    const Word name = scanner.accept('-') ? Word{} : scanner.identifier("a name");
    const Place place = scanner.place();
    ShaderOutput output{.kind = read_output_kind(scanner), .mask = mask_of(read_swizzle(scanner))};
    if (scanner.at_end()) {
        output.number = lowest_unused(entry_.output_mask(), RegisterKind::Output, place);
    } else {
        const AssemblyOperand operand = aliases_.read_operand(scanner, {RegisterKind::Output}, "an o register");
        output.number = operand.where.number;
        output.mask = mask_of(operand.swizzle);
    }
    add_output(output, place);
    if (!name.text.empty()) aliases_.define(name, {{RegisterKind::Output, output.number}});
}

void Declarations::read_geometry_mode(Scanner& scanner, const Place& place) {
    constexpr std::array<std::string_view, 5> kModes{"point", "variable", "fixed", "subdivision", "particle"};
    if (scanner.at_end()) return mark_as_geometry();  // the old form takes no registers, so it may stand anywhere
    if (entry_.stage == ShaderStage::Geometry) place.fail("this file is already a geometry shader");
    if (has_uniforms_ || !entry_.constants.empty() || !entry_.outputs.empty())
        place.fail(".gsh with a mode must come before all uniforms, constants and outputs");
    mark_as_geometry();

    const Word word = scanner.identifier("a mode");
    const auto mode = find_name(kModes, word.text);
    if (!mode) word.place.fail(fmt::format("unknown mode \"{}\"", word.text), list_choices(kModes, word.text));
    GeometryLayout& input = entry_.geometry;
    input.mode = static_cast<GeometryInput>(*mode < 3 ? *mode : *mode - 2);

    const auto read_uniform = [&] { return aliases_.read_operand(scanner, {RegisterKind::Float}, "a c register"); };
    const u32 first_free = read_uniform().where.number;
    // The chip keeps b15 to tell a geometry shader's first run from later ones.
    geometry_pool_ = {.next = {0, 0, first_free}, .end = {kBooleanUniforms - 1, kIntegerUniforms, kFloatUniforms}};
    if (input.mode == GeometryInput::Variable)
        input.full_vertices = static_cast<u8>(scanner.decimal("the number of full vertices", 255));
    if (input.mode == GeometryInput::Fixed) {
        const AssemblyOperand storage = read_uniform();
        if (storage.where.number >= first_free) storage.place.fail("the vertices must be stored below the uniforms");
        input.first_uniform = static_cast<u8>(storage.where.number);
        input.fixed_vertices = static_cast<u8>(read_count(scanner, "the number of vertices"));
    }
}

ShaderSymbol Declarations::allocate_uniform(const Word& name, RegisterKind file, u32 count) {
    if (const auto found = pool().symbols.find(name.text); found != pool().symbols.end()) {
        if (found->second.first.kind != file || found->second.count != count)
            name.place.fail(fmt::format("\"{}\" was declared before with another type or size", name.text));
        return found->second;
    }
    const auto kind = static_cast<std::size_t>(file);
    u32& next = pool().next[kind];
    if (next + count > pool().end[kind]) fail_for_room(name, file);
    next += count;
    return pool().symbols[name.text] = {.first = {file, next - count}, .count = count};
}

void Declarations::define_constants(const Word& name, RegisterKind file, const std::vector<Vector>& rows) {
    const auto kind = static_cast<std::size_t>(file);
    if (pool().next[kind] + constant_counts_[kind] + rows.size() > register_count(file)) fail_for_room(name, file);
    constant_counts_[kind] += static_cast<u32>(rows.size());
    u32 number = register_count(file) - constant_counts_[kind];
    pool().end[kind] = std::min(pool().end[kind], number);
    aliases_.define(name, {{file, number}});
    for (const Vector& row : rows) entry_.constants.push_back({{file, number++}, row});
}

void Declarations::define_symbol(const Word& name, ShaderRegister first, u32 count) {
    aliases_.define(name, {first});
    if (name.text.starts_with('_')) return;
    std::string listed(name.text);
    std::replace(listed.begin(), listed.end(), '$', '.');
    entry_.symbols.push_back({listed, first, count});
}

void Declarations::add_output(const ShaderOutput& output, const Place& place) {
    const bool is_dummy = output.kind == OutputKind::Dummy;
    if (output.number >= kMappedOutputs && (!is_dummy || entry_.stage == ShaderStage::Geometry))
        place.fail("o7 to o15 can only be dummy outputs of a vertex shader", "pack two semantics into one register");
    for (const ShaderOutput& earlier : entry_.outputs) {
        if (earlier.number == output.number && (earlier.mask & output.mask) != 0)
            place.fail(fmt::format("these components of o{} already have a semantic", output.number));
    }
    entry_.merges_outputs |= is_dummy && geometry_pool_.has_value();
    entry_.outputs.push_back(output);
}

}  // namespace pica200::assembler
