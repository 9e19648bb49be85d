#include "pica200/scene/preset/values/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace pica200 {
namespace {

constexpr float kLargestLiteral = 1e6F;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// sum = product {("+" | "-") product};  product = factor {"*" factor};
/// factor = "-" factor | "(" sum ")" | number | "#" colour | name "(" sum {"," sum} ")" | name ["." channel]
class FormulaParser {
public:
    FormulaParser(const Json& json, Symbols& symbols) : json_(json), symbols_(symbols), rest_(json.text()) {}

    Formula parse() {
        if (rest_.size() > kMaxFormulaLength) {
            json_.fail(fmt::format("a formula is longer than {} characters", kMaxFormulaLength), "shorten it");
        }
        Formula whole = sum();
        if (peek() != '\0' || !rest_.empty()) expected("+, - or *");
        return whole;
    }

private:
    using Kind = Formula::Kind;

    [[noreturn]] void expected(std::string_view what) const {
        const std::size_t position = json_.text().size() - rest_.size() + 1;
        json_.fail(fmt::format("expected {} at character {} of {}", what, position, json_.dump()),
                   "a formula has names, numbers, #colours, + - * and brackets");
    }

    char peek() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.empty() ? '\0' : rest_.front();
    }

    bool take(char wanted) {
        if (peek() != wanted) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view word() {
        const auto length =
            static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_character) - rest_.begin());
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return taken;
    }

    [[nodiscard]] Formula binary(Kind kind, Formula left, Formula right) const {
        if (left.shape != right.shape && left.shape != Shape::Number && right.shape != Shape::Number) {
            json_.fail("a pair cannot be combined with a colour", "pick one number from it with .x or .y");
        }
        Formula result{.kind = kind, .shape = std::max(left.shape, right.shape)};
        result.operands.push_back(std::move(left));
        result.operands.push_back(std::move(right));
        return result;
    }

    Formula sum() {
        Formula result = product();
        while (peek() == '+' || peek() == '-') {
            const Kind kind = peek() == '+' ? Kind::Add : Kind::Subtract;
            rest_.remove_prefix(1);
            Formula right = product();
            result = binary(kind, std::move(result), std::move(right));
        }
        return result;
    }

    Formula product() {
        Formula result = factor();
        while (take('*')) {
            Formula right = factor();
            result = binary(Kind::Multiply, std::move(result), std::move(right));
        }
        return result;
    }

    Formula factor() {
        if (take('-')) return binary(Kind::Subtract, Formula::of(0), factor());
        if (take('#')) return color();
        if (take('(')) {
            Formula inner = sum();
            if (!take(')')) expected("a closing bracket");
            return inner;
        }
        if (is_digit(peek()) || peek() == '.') return number();
        const std::string_view name = word();
        if (name.empty()) expected("a name or a number");
        return take('(') ? call(name) : variable(name);
    }

    Formula color() {
        const auto parsed = parse_hex_color(word());
        if (!parsed) expected("a colour as #RRGGBB or #RRGGBBAA");
        return {.shape = Shape::Quad, .literal = to_unit_range(*parsed)};
    }

    Formula number() {
        float value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc() || value > kLargestLiteral) expected("a number up to a million");
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return Formula::of(value);
    }

    Formula call(std::string_view name) {
        Formula result{.kind = Kind::Call, .shape = Shape::Quad, .function = std::string(name)};
        do {
            result.operands.push_back(sum());
        } while (take(','));
        if (!take(')')) expected("a comma or a closing bracket");
        return result;
    }

    Formula variable(std::string_view name) {
        const Symbol& symbol = symbols_.use(name, json_);
        Formula result{.kind = symbol.source ? Kind::Source : Kind::Slot,
                       .shape = symbol.shape,
                       .slot = symbol.slot,
                       .source = symbol.source.value_or(CombinerSource{})};
        if (!take('.')) return result;
        constexpr std::array<std::string_view, 9> kSelectors{"r", "g", "b", "a", "x", "y", "z", "w", "rgb"};
        const auto selector = find_name(kSelectors, word());
        if (!selector) expected("r, g, b, a, x or y");
        if (*selector == kSelectors.size() - 1) return result;
        result.channel = static_cast<u8>(*selector % 4);
        result.shape = Shape::Number;
        return result;
    }

    const Json& json_;
    Symbols& symbols_;
    std::string_view rest_;
};

Formula read_list(const Json& json, Symbols& symbols) {
    Formula list{.kind = Formula::Kind::List};
    for (const Json& item : json.items(2, 4)) {
        if (item.is_array()) item.fail("a list cannot hold another list", "write a number or a formula");
        list.operands.push_back(read_constant(item, symbols, Shape::Number));
    }
    list.shape = list.operands.size() == 2 ? Shape::Pair : Shape::Quad;
    return list;
}

}  // namespace

bool Formula::is_constant() const {
    return kind != Kind::Source && kind != Kind::Call && std::ranges::all_of(operands, &Formula::is_constant);
}

glm::vec4 Formula::operator()(Numbers numbers) const {
    switch (kind) {
        case Kind::Slot: return channel ? glm::vec4(numbers[slot][*channel]) : numbers[slot];
        case Kind::Add: return operands[0](numbers) + operands[1](numbers);
        case Kind::Subtract: return operands[0](numbers) - operands[1](numbers);
        case Kind::Multiply: return operands[0](numbers) * operands[1](numbers);
        case Kind::List: {
            glm::vec4 lanes(0, 0, 0, 1);
            for (std::size_t i = 0; i < operands.size(); ++i) lanes[static_cast<int>(i)] = operands[i].number(numbers);
            return lanes;
        }
        default: return literal;
    }
}

bool Symbols::has(std::string_view name) const {
    return std::ranges::any_of(symbols_, [&](const Symbol& symbol) { return same_name(symbol.name, name); });
}

const Symbol& Symbols::use(std::string_view name, const Json& place) {
    for (const Symbol& symbol : symbols_) {
        if (!same_name(symbol.name, name)) continue;
        if (!symbol.source) note_use(symbol.slot);
        return symbol;
    }
    place.fail(fmt::format("\"{}\" is not a parameter or an input of this pass", name),
               list_choices(names_in(symbols_), name));
}

Formula read_formula(const Json& json, Symbols& symbols) {
    if (json.is_boolean()) return Formula::of(json.boolean() ? 1 : 0);
    if (json.is_number()) return Formula::of(static_cast<float>(json.number(-kLargestLiteral, kLargestLiteral)));
    return FormulaParser(json, symbols).parse();
}

Formula read_constant(const Json& json, Symbols& symbols, Shape shape) {
    Formula formula = json.is_array() ? read_list(json, symbols) : read_formula(json, symbols);
    if (!formula.is_constant()) {
        json.fail("only a stage can use fragment inputs and functions", "use parameters, numbers and + - * here");
    }
    if (formula.shape != Shape::Number && formula.shape != shape) {
        constexpr std::array<std::string_view, 3> kShapes{"a number", "a pair", "a colour"};
        json.fail(fmt::format("expected {}, found {}", kShapes[static_cast<u8>(shape)],
                              kShapes[static_cast<u8>(formula.shape)]),
                  "pick one number with .r, .a, .x or .y, or list several in square brackets");
    }
    return formula;
}

glm::vec4 to_unit_range(Rgba8 color) { return glm::vec4(color.r, color.g, color.b, color.a) / 255.0F; }

Rgba8 to_color(glm::vec4 value) {
    // Written so that a NaN gives 0.
    const auto level = [](float lane) { return static_cast<u8>((lane > 0 ? std::min(lane, 1.0F) : 0) * 255 + 0.5F); };
    return {level(value.x), level(value.y), level(value.z), level(value.w)};
}

}  // namespace pica200
