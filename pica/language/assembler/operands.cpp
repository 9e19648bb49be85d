#include "pica200/pica/language/assembler/operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pica200/base/names.h"

namespace pica200::assembler {
namespace {

void require_existing(ShaderRegister where, const Place& place) {
    const u32 count = register_count(where.kind);
    if (where.number >= count) {
        place.fail(fmt::format("there is no register {}; the last is {}", where.name(),
                               ShaderRegister{where.kind, count - 1}.name()));
    }
}

/// A register letter and digits, whether or not there are that many registers.
std::optional<ShaderRegister> parse_register(std::string_view text) {
    const std::size_t file = kRegisterLetters.find(text[0]);
    u32 number = 0;
    const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
    if (file == std::string_view::npos || error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return ShaderRegister{static_cast<RegisterKind>(file), number};
}

IndexRegister read_index_register(Scanner& scanner) {
    const Word word = scanner.identifier("a number, a0.x, a0.y or aL");
    std::string name = lower_case(word.text);
    if (scanner.accept('.')) name += '.' + lower_case(scanner.identifier("x or y").text);
    if (name == "a0.x" || name == "a0") return IndexRegister::AddressX;
    if (name == "a0.y" || name == "a1") return IndexRegister::AddressY;
    if (name == "al" || name == "a2" || name == "lcnt") return IndexRegister::LoopCounter;
    word.place.fail(fmt::format("\"{}\" cannot be an index", name), "use a number, a0.x, a0.y or aL");
}

void read_index(Scanner& scanner, AssemblyOperand& operand) {
    if (!scanner.at_digit()) {
        operand.index = read_index_register(scanner);
        if (!operand.is_uniform()) operand.place.fail("only a float uniform can be indexed by a register");
    }
    if (operand.index == IndexRegister::None || scanner.accept('+'))
        operand.where.number += scanner.decimal("an index", kFloatUniforms - 1);
    const Place place = scanner.place();
    if (scanner.accept('-')) place.fail("an index cannot be negative", "start from a lower register");
    scanner.expect(']');
}

struct FlagTest {
    bool is_y;
    bool expected;
};

FlagTest read_flag(Scanner& scanner) {
    const bool negated = scanner.accept('!');
    const Word word = scanner.identifier("cmp.x or cmp.y");
    const std::string flag =
        same_name(word.text, "cmp") && scanner.accept('.') ? lower_case(scanner.identifier("x or y").text) : "";
    if (flag != "x" && flag != "y") word.place.fail("a condition tests cmp.x or cmp.y");
    return {flag == "y", !negated};
}

bool accept_operator(Scanner& scanner, char symbol) {
    if (!scanner.accept(symbol)) return false;
    scanner.accept(symbol);
    return true;
}

}  // namespace

u8 AssemblyOperand::code() const {
    const u32 first = is_uniform() ? kFirstUniform : where.kind == RegisterKind::Temporary ? kFirstTemporary : 0;
    return static_cast<u8>(first + where.number);
}

u8 mask_of(const Swizzle& swizzle) {
    u8 mask = 0;
    for (const u8 component : swizzle) mask |= 1U << component;
    return mask;
}

Swizzle read_swizzle(Scanner& scanner) {
    constexpr std::string_view kLetters = "xyzwrgbastpq";
    if (!scanner.accept('.')) return kIdentitySwizzle;
    const Word word = scanner.identifier("a swizzle");
    const std::string letters = lower_case(word.text);
    if (letters.size() > 4 || letters.find_first_not_of(kLetters) != std::string::npos)
        word.place.fail(fmt::format("\"{}\" is not a swizzle", word.text), "use one to four of xyzw, rgba or stpq");
    Swizzle swizzle{};
    for (std::size_t lane = 0; lane < 4; ++lane)
        swizzle[lane] = static_cast<u8>(kLetters.find(letters[std::min(lane, letters.size() - 1)]) % 4);
    return swizzle;
}

FlagCondition read_condition(Scanner& scanner) {
    using Join = FlagCondition::Join;
    FlagCondition condition{.x = true, .y = true};
    const FlagTest first = read_flag(scanner);
    (first.is_y ? condition.y : condition.x) = first.expected;
    if (accept_operator(scanner, '&')) {
        condition.join = Join::Both;
    } else if (!accept_operator(scanner, '|')) {
        condition.join = first.is_y ? Join::OnlyY : Join::OnlyX;
        return condition;
    }
    const Place place = scanner.place();
    const FlagTest second = read_flag(scanner);
    if (second.is_y == first.is_y) place.fail("a condition can test each flag only once");
    (second.is_y ? condition.y : condition.x) = second.expected;
    return condition;
}

void Aliases::define(const Word& name, const AssemblyOperand& meaning) {
    if (parse_register(name.text))
        name.place.fail(fmt::format("\"{}\" looks like a register", name.text), "choose another name");
    if (!meanings_.emplace(name.text, meaning).second)
        name.place.fail(fmt::format("\"{}\" is already defined", name.text));
}

AssemblyOperand Aliases::read_operand(Scanner& scanner) const {
    const Place place = scanner.place();
    const bool negate = scanner.accept('-');
    AssemblyOperand operand = look_up(scanner.identifier("a register"));
    operand.place = place;
    operand.negate = operand.negate != negate;
    if (scanner.accept('[')) read_index(scanner, operand);
    require_existing(operand.where, place);
    Swizzle swizzle = read_swizzle(scanner);
    for (u8& component : swizzle) component = operand.swizzle[component];
    operand.swizzle = swizzle;
    return operand;
}

AssemblyOperand Aliases::read_operand(Scanner& scanner, std::initializer_list<RegisterKind> files,
                                      std::string_view what) const {
    const AssemblyOperand operand = read_operand(scanner);
    if (std::find(files.begin(), files.end(), operand.where.kind) == files.end())
        operand.place.fail(fmt::format("expected {}, not {}", what, operand.where.name()));
    return operand;
}

AssemblyOperand Aliases::look_up(const Word& name) const {
    if (const auto found = meanings_.find(name.text); found != meanings_.end()) return found->second;
    if (const auto where = parse_register(name.text)) {
        require_existing(*where, name.place);
        return {*where};
    }
    std::vector<std::string_view> known;
    for (const auto& [alias, meaning] : meanings_) known.push_back(alias);
    name.place.fail(fmt::format("\"{}\" is not defined", name.text), parse_register(lower_case(name.text))
                                                                         ? "write register names in lower case"
                                                                     : known.empty() ? "declare it before this line"
                                                                                     : list_choices(known, name.text));
}

}  // namespace pica200::assembler
