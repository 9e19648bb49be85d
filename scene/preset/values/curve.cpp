#include "pica200/scene/preset/values/curve.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pica200/base/exact_math.h"
#include "pica200/lut/table.h"

namespace pica200 {
namespace {

double along_points(std::span<const glm::vec2> points, double x, bool stepped) {
    const auto after = std::ranges::upper_bound(points, x, {}, [](glm::vec2 point) { return double{point.x}; });
    if (after == points.begin()) return after->y;
    const glm::dvec2 before = *std::prev(after);
    if (stepped || after == points.end()) return before.y;
    return before.y + (after->y - before.y) * (x - before.x) / (after->x - before.x);
}

CurveFormula read_strip(const Json& name, const Loader& loader) {
    const SharedImage file = loader.image(name);
    const Image& strip = file->pixels();
    if (static_cast<std::size_t>(strip.width) > kMaxCurvePoints || strip.width < strip.height) {
        name.fail(fmt::format("a {}x{} image is not a table", strip.width, strip.height), "use a 256x1 grey strip");
    }
    CurveFormula curve{.kind = Curve::Kind::Strip};
    for (int x = 0; x < strip.width; ++x) {
        const glm::vec4 point(static_cast<float>(x) / static_cast<float>(strip.width), to_unit_range(strip.at(x, 0)).g,
                              0, 0);
        curve.points.push_back({.shape = Shape::Pair, .literal = point});
    }
    return curve;
}

}  // namespace

double Curve::operator()(double input, double low) const {
    switch (kind) {
        case Kind::Power: return input > 0 ? points[0].y * exact::pow(std::min(input, 1.0), points[0].x) : 0;
        case Kind::Strip: return along_points(points, (input - low) / (1 - low), false);
        default: return along_points(points, input, kind == Kind::Steps);
    }
}

Curve CurveFormula::operator()(Numbers numbers) const {
    // Sorting needs real numbers, which a product of large parameters may not be.
    const auto real = [](float value) { return std::isfinite(value) ? value : 0; };
    Curve curve{.kind = kind};
    for (const Formula& formula : points) {
        const glm::vec4 point = formula(numbers);
        curve.points.emplace_back(real(point.x), real(point.y));
    }
    std::ranges::stable_sort(curve.points, {}, [](glm::vec2 point) { return point.x; });
    return curve;
}

CurveFormula read_curve(const Json& json, Symbols& symbols, const Loader& loader) {
    if (json.is_text()) return read_strip(json, loader);
    if (const Json* power = json.find("power")) {
        json.allow_keys({"power", "scale"});
        const Json* scale = json.find("scale");
        Formula point{.kind = Formula::Kind::List, .shape = Shape::Pair};
        point.operands.push_back(read_constant(*power, symbols, Shape::Number));
        point.operands.push_back(scale != nullptr ? read_constant(*scale, symbols, Shape::Number) : Formula::of(1));
        return {Curve::Kind::Power, {point}};
    }
    json.allow_keys({"points", "steps", "power"});
    if (json.members().size() != 1) json.fail("a curve has one form", R"(give one of "points", "steps" and "power")");
    const Json::Member& form = json.members().front();
    CurveFormula curve{.kind = same_name(form.key, "steps") ? Curve::Kind::Steps : Curve::Kind::Points};
    for (const Json& point : form.value.items(1, kMaxCurvePoints)) {
        (void)point.items(2, 2);
        curve.points.push_back(read_constant(point, symbols, Shape::Pair));
    }
    return curve;
}

LightTableEntries table_of(const Curve& curve, const CurveSampling& sampling) {
    const auto sample = [&](double input) {
        const double x = input / sampling.unit;
        const double y = curve(sampling.flipped ? 1 - std::abs(x) : x, sampling.signed_input ? -1 : 0);
        return y > 0 ? std::min(y, 1.0) : 0;
    };
    LightTableEntries entries = pack_light_table(sample, sampling.signed_input);
    if (curve.kind == Curve::Kind::Steps) {
        // With its slope, each step would leak a thin ramp.
        constexpr u32 kValueBits = 0xFFF;
        for (u32& entry : entries) entry &= kValueBits;
    }
    return entries;
}

}  // namespace pica200
