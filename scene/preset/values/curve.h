// The curves that become lighting tables.
#pragma once

#include <glm/vec2.hpp>

#include "pica200/lut/state.h"
#include "pica200/scene/loader.h"
#include "pica200/scene/preset/values/formula.h"

namespace pica200 {

inline constexpr std::size_t kMaxCurvePoints = 512;

struct Curve {
    enum class Kind : u8 {
        Points,  ///< straight lines between the points, level beyond the ends
        Steps,   ///< each point's y from its x on
        Power,   ///< y * input ^ x of the one point; 0 below input 0
        Strip,   ///< like Points, with x from 0 to 1 spread over the table's whole input range
    };

    Kind kind = Kind::Points;
    std::vector<glm::vec2> points;

    /// `low` is the least input of the table: -1 if it is signed, else 0.
    [[nodiscard]] double operator()(double input, double low) const;

    friend bool operator==(const Curve&, const Curve&) = default;
};

/// A curve whose numbers may follow parameters.
struct CurveFormula {
    Curve::Kind kind = Curve::Kind::Points;
    std::vector<Formula> points;

    [[nodiscard]] Curve operator()(Numbers numbers) const;
};

/// Reads {"points": [[x, y], ...]}, {"steps": [[x, y], ...]}, {"power": p, "scale": s} or the name of a grey strip.
CurveFormula read_curve(const Json& json, Symbols& symbols, const Loader& loader);

/// How a curve is laid over a table.
struct CurveSampling {
    bool signed_input = false;
    bool flipped = false;  ///< the curve sees 1 - |input|
    float unit = 1;        ///< the input that the curve sees as 1
};

LightTableEntries table_of(const Curve& curve, const CurveSampling& sampling);

}  // namespace pica200
