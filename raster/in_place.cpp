#include "pica200/raster/in_place.h"

#include <algorithm>
#include <cmath>

#include "pica200/raster/plan.h"

namespace pica200 {
namespace {

/// A clipped quad has fewer. For more, looking at each would cost more than it saves.
constexpr u32 kMostInPlaceTriangles = 16;

bool picks_single_texels(const TextureUnit& unit) {
    return unit.kind == TextureKind::Flat && unit.format == TextureFormat::Rgba8 && unit.max_level == 0 &&
           unit.magnify == Filter::Nearest && unit.minify == Filter::Nearest && unit.wrap_u == Wrap::ClampToEdge &&
           unit.wrap_v == Wrap::ClampToEdge && unit.width % 8 == 0 && unit.height % 8 == 0;
}

using ThreeValues = std::array<double, 3>;

double spread_of(const ThreeValues& values) { return std::ranges::max(values) - std::ranges::min(values); }

/// The values that a texel's place less its pixel's can take, along one axis.
class ShiftRange {
public:
    /// Inside a triangle, the difference lies between those at its corners.
    void add(const ThreeValues& differences, double error) {
        for (const double difference : differences) {
            is_finite_ &= std::isfinite(difference + error);
            low_ = std::min(low_, difference - error);
            high_ = std::max(high_, difference + error);
        }
    }

    /// Pixels are sampled at their centres, so any difference within half a texel of a whole number picks one texel.
    [[nodiscard]] std::optional<i32> whole_shift() const {
        const double shift = std::round(low_);
        if (!is_finite_ || !(low_ > shift - 0.5 && high_ < shift + 0.5)) return std::nullopt;
        return static_cast<i32>(shift);
    }

private:
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
    bool is_finite_ = true;
};

}  // namespace

std::optional<TexelShift> find_texel_shift(const DrawPlan& plan, u32 unit, const ShadedMesh& mesh) {
    const TextureUnit& image = plan.samplers[unit].unit;
    if (mesh.has_perspective || mesh.triangle_count > kMostInPlaceTriangles || !picks_single_texels(image))
        return std::nullopt;
    const Framebuffer& target = plan.state.target;
    const CoordinateSet set = plan.coordinates[unit];
    ShiftRange columns;
    ShiftRange rows;
    for (std::size_t triangle = 0; triangle < mesh.triangle_count; ++triangle) {
        const auto at_corners = [&](VertexRow row, u32 axis, double scale) {
            const auto at = [&](u32 k) {
                return scale * mesh.rows[row][vertex_of(mesh.corners[3 * triangle + k])][axis];
            };
            return ThreeValues{at(0), at(1), at(2)};
        };
        const ThreeValues x = at_corners(kWindowRow, 0, 1.0 / 256);
        const ThreeValues y = at_corners(kWindowRow, 1, 1.0 / 256);
        const ThreeValues u = at_corners(set.row, set.first_axis, image.width);
        const ThreeValues v = at_corners(set.row, set.first_axis + 1, image.height);
        const double doubled_area = std::abs((x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]));
        if (doubled_area == 0) continue;

        // The kernels' floats move a corner's weight by less than 10 * thinness / 2^24, and so a coordinate by less
        // than 64 * thinness / 2^24 of its largest value.
        const double thinness = spread_of(x) * spread_of(y) / doubled_area;
        const auto error = [&](const ThreeValues& values) {
            return 0x1p-18 * thinness * std::max(std::ranges::max(values), -std::ranges::min(values));
        };
        // In memory, a texture's top row comes first.
        const auto row_difference = [&](u32 k) {
            return image.height - v[k] - (target.top_row_first ? target.height - y[k] : y[k]);
        };
        columns.add({u[0] - x[0], u[1] - x[1], u[2] - x[2]}, error(u));
        rows.add({row_difference(0), row_difference(1), row_difference(2)}, error(v));
    }
    const std::optional<i32> across = columns.whole_shift();
    const std::optional<i32> down = rows.whole_shift();
    if (!across || !down) return std::nullopt;
    return TexelShift{*across, *down};
}

}  // namespace pica200
