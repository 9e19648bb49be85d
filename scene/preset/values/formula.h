// The arithmetic that presets are written in: "1 - recolor", "recolor * tint", "lerp(texture0, texture1, secondary.r)".
// A formula without fragment inputs is a constant, which is worked out for each frame. One with them is a combiner
// stage, which `stage.h` turns into a hardware operation.
#pragma once

#include <glm/vec4.hpp>

#include "pica200/base/json.h"
#include "pica200/combiners/state.h"

namespace pica200 {

inline constexpr std::size_t kMaxFormulaLength = 240;

/// A number fills all four lanes, so it combines with anything.
enum class Shape : u8 { Number, Pair, Quad };

/// What a name in a formula stands for: a slot of `Numbers`, or a fragment input.
struct Symbol {
    std::string name;
    Shape shape = Shape::Number;
    u32 slot = 0;
    std::optional<CombinerSource> source{};
};

/// The current value of each slot.
using Numbers = std::span<const glm::vec4>;

struct Formula {
    enum class Kind : u8 { Literal, Slot, Source, Add, Subtract, Multiply, List, Call };

    Kind kind = Kind::Literal;
    Shape shape = Shape::Number;
    glm::vec4 literal{0.0F};
    u32 slot = 0;
    CombinerSource source{};
    std::optional<u8> channel{};  ///< of a slot or a source; 3 is alpha
    std::string function{};
    std::vector<Formula> operands{};

    static Formula of(float number) { return {.literal = glm::vec4(number)}; }

    [[nodiscard]] bool is_constant() const;
    [[nodiscard]] bool is(float number) const { return *this == of(number); }

    [[nodiscard]] glm::vec4 operator()(Numbers numbers) const;
    [[nodiscard]] float number(Numbers numbers) const { return (*this)(numbers).x; }

    friend bool operator==(const Formula&, const Formula&) = default;
};

/// The names that formulas may use, and a record of the slots that they did use.
class Symbols {
public:
    void add(Symbol symbol) { symbols_.push_back(std::move(symbol)); }
    [[nodiscard]] bool has(std::string_view name) const;
    /// Fails at `place` with the names that exist.
    const Symbol& use(std::string_view name, const Json& place);
    void note_use(u32 slot) { used_.push_back(slot); }
    [[nodiscard]] const std::vector<u32>& used() const { return used_; }

private:
    std::vector<Symbol> symbols_;
    std::vector<u32> used_;
};

/// Reads a formula that may use fragment inputs.
Formula read_formula(const Json& json, Symbols& symbols);

/// Reads a number, true or false, a formula, or a list of up to four numbers and formulas. It must be a number or have
/// the given shape.
Formula read_constant(const Json& json, Symbols& symbols, Shape shape);

glm::vec4 to_unit_range(Rgba8 color);
/// Rounds to nearest; what lies outside 0 to 1 is clamped.
Rgba8 to_color(glm::vec4 value);

}  // namespace pica200
