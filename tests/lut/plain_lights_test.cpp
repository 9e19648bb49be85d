// Most lights have only a diffuse colour and a highlight. Each further term must count when it is the only one.
#include <cmath>
#include <map>

#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

struct Direction {
    double x, y, z;

    Direction operator+(Direction other) const { return {x + other.x, y + other.y, z + other.z}; }
    [[nodiscard]] double dot(Direction other) const { return x * other.x + y * other.y + z * other.z; }
    [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
    [[nodiscard]] Direction unit() const { return {x / length(), y / length(), z / length()}; }
};

/// Three lights with random tables, on random normals. The colour is the primary plus the secondary.
class LitRig : public Rig {
public:
    static constexpr Rgba8 kShadow{200, 100, 50, 255};

    explicit LitRig(u32 seed) : dice_(seed) {
        bind(0, 8, 8, std::vector(64, kShadow));
        combiners.stages[0] = {.rgb = {CombinerOp::Add, {CombinerSource::Primary, CombinerSource::Secondary}}};
        lighting = {.enabled = true, .ambient = {3, 5, 7}, .light_count = 3, .configuration = 8};
        const auto place = [&] { return static_cast<float>(dice_.below(8)) - 3.5F; };
        for (Light& light : lighting.lights) {
            light = {.specular0 = {60, 20, 40},
                     .diffuse = {20, 60, 40},
                     .position = {place(), place(), place()},
                     .directional = dice_.below(2) == 0,
                     .distance_scale = 1.0F / 16};
        }
        lighting.table(LightTable::D0) = {.enabled = true, .signed_input = false};
        for (const u32 number : {0, 1, 4, 6, 9, 17}) {
            for (u32& entry : tables_[number]) entry = (1024 + dice_.below(2048)) | (dice_.word() & 0x9FF000);
            set_light_table(number, tables_[number]);
        }
        for (RigVertex& point : points_) {
            point.quaternion = {dice_.between(-1, 1), dice_.between(-1, 1), dice_.between(-1, 1),
                                dice_.between(0.25F, 1)};
            point.view = {dice_.between(-2, 2), dice_.between(-2, 2), dice_.between(1, 4)};
        }
    }

    void draw_points() { dot_each(points_); }

    [[nodiscard]] Rgba8 by_the_book(u32 number) const {
        const auto [x, y, z, w] = points_[number].quaternion;
        const Direction normal =
            Direction{2 * (x * z + y * w), 2 * (y * z - x * w), w * w + z * z - x * x - y * y}.unit();
        const Direction eye{points_[number].view[0], points_[number].view[1], points_[number].view[2]};
        std::array<double, 4> primary{3, 5, 7, 255};
        std::array<double, 4> secondary{};
        for (const u32 slot : std::span(lighting.slots).first(lighting.light_count)) {
            const Light& light = lighting.lights[slot];
            const Direction to_light = Direction{light.position[0], light.position[1], light.position[2]} +
                                       (light.directional ? Direction{} : eye);
            const Direction half = to_light.unit() + eye.unit();
            const std::array inputs{normal.dot(half.unit()), eye.unit().dot(half.unit()), normal.dot(eye.unit()),
                                    normal.dot(to_light.unit())};
            const auto sided = [&](double value) { return light.two_sided ? std::abs(value) : std::max(value, 0.0); };
            const auto factor = [&](LightTable kind, double otherwise = 1) {
                const TableSettings& table = lighting.table(kind);
                if (!(kind == LightTable::Spot ? light.spot : table.enabled)) return otherwise;
                const double input = inputs[static_cast<u32>(table.input)];
                return look_up(table_number(kind, slot), table.signed_input ? 128 * input : 256 * sided(input)) *
                       (table.scale == TableScale::Half ? 0.5 : 1);
            };
            const double lit = sided(inputs[3]);
            const double geometry = std::min(lit / half.dot(half), 1.0);
            const double reach = factor(LightTable::Spot) *
                                 (light.attenuated ? look_up(distance_table_number(slot), 16 * to_light.length()) : 1);
            const double red = factor(LightTable::ReflectRed);
            const std::array reflection{red, red, factor(LightTable::ReflectBlue, red)};
            const double d0 = factor(LightTable::D0) * (light.geometric_factor0 ? geometry : 1);
            const double d1 = factor(LightTable::D1) * (light.geometric_factor1 ? geometry : 1);
            for (u32 c = 0; c < 3; ++c) {
                const auto shade = [&](bool applies) { return applies && light.shadowed ? kShadow[c] / 255.0 : 1; };
                primary[c] += reach * (light.ambient[c] + light.diffuse[c] * lit * shade(lighting.shadow.on_primary));
                if (lighting.clamp_highlights && lit == 0) continue;
                secondary[c] += reach * shade(lighting.shadow.on_secondary) *
                                (light.specular0[c] * d0 + light.specular1[c] * d1 * reflection[c]);
            }
        }
        return from_channels([&](std::size_t c) { return std::lround(primary[c]) + std::lround(secondary[c]); });
    }

private:
    [[nodiscard]] double look_up(u32 table, double position) const {
        const double whole = std::min(std::floor(position), 255.0);
        const u32 entry = tables_.at(table)[static_cast<int>(whole) & 255];
        return (entry & 4095) / 4095.0 + (entry >> 23 == 0 ? 1 : -1) * (position - whole) * (entry >> 12 & 2047) / 2047;
    }

    Dice dice_;
    std::map<u32, LightTableEntries> tables_;
    std::array<RigVertex, 256> points_;
};

}  // namespace

TEST_CASE("Plain lights follow the lighting equation, and so do lights with one thing more") {
    static constexpr LightColor kMore{30, 50, 70};
    static constexpr TableSettings kByView{true, TableInput::NV, false};
    const std::vector<std::function<void(LightingState&, Light&)>> changes{
        [](auto&, auto&) {},
        [](auto& all, auto&) { all.light_count = 1; },
        [](auto& all, auto&) {
            all.slots = {5, 0, 5};
        },
        [](auto& all, auto&) { all.table(LightTable::D0).enabled = false; },
        [](auto& all, auto&) { all.table(LightTable::D0).signed_input = true; },
        [](auto& all, auto&) { all.table(LightTable::D0).scale = TableScale::Half; },
        [](auto& all, auto&) { all.table(LightTable::D0).input = TableInput::VH; },
        [](auto& all, auto&) { all.table(LightTable::D0).input = TableInput::LN; },
        [](auto& all, auto&) { all.lights[0].specular0 = {}; },
        [](auto&, auto& one) { one.ambient = kMore; },
        [](auto&, auto& one) { one.two_sided = true; },
        [](auto&, auto& one) { one.attenuated = true, one.directional = false; },
        [](auto&, auto& one) { one.spot = true; },
        [](auto&, auto& one) { one.geometric_factor0 = true; },
        [](auto&, auto& one) { one.specular1 = kMore; },
        [](auto&, auto& one) { one.specular1 = kMore, one.geometric_factor1 = true; },
        [](auto& all, auto& one) { one.specular1 = kMore, all.table(LightTable::D1) = kByView; },
        [](auto& all, auto& one) { one.specular1 = kMore, all.table(LightTable::ReflectRed) = kByView; },
        [](auto& all, auto& one) { one.specular1 = kMore, all.table(LightTable::ReflectBlue) = kByView; },
        [](auto& all, auto& one) { one.shadowed = all.shadow.enabled = all.shadow.on_primary = true; },
        [](auto& all, auto& one) { one.shadowed = all.shadow.enabled = all.shadow.on_secondary = true; }};
    const bool has_two_highlights = GENERATE(false, true);
    const bool clamps = GENERATE(false, true);
    for (u32 round = 0; round < changes.size(); ++round) {
        LitRig rig(round);
        rig.lighting.clamp_highlights = clamps;
        rig.lighting.table(LightTable::D1).enabled = has_two_highlights;
        if (has_two_highlights) rig.lighting.lights[1].specular1 = rig.lighting.lights[2].specular1 = {20, 30, 10};
        changes[round](rig.lighting, rig.lighting.lights[1]);
        rig.draw_points();
        CAPTURE(has_two_highlights, clamps, round);
        CHECK(rig.difference_from([&](u32 x, u32 y) { return rig.by_the_book(16 * y + x); }, 1) == kNoDifference);
    }
}

TEST_CASE("Attenuation by exactly one changes no pixel of plain lights") {
    LightTableEntries ones{};
    ones.fill(4095);
    for (u32 seed = 0; seed < 8; ++seed) {
        LitRig plain(seed);
        LitRig attenuated(seed);
        plain.lighting.table(LightTable::D0).input = static_cast<TableInput>(seed % 6);
        attenuated.lighting = plain.lighting;
        for (u32 light = 0; light < 3; ++light) {
            attenuated.lighting.lights[light].attenuated = true;
            attenuated.set_light_table(distance_table_number(light), ones);
        }
        plain.draw_points();
        attenuated.draw_points();
        CAPTURE(seed);
        CHECK(plain.difference_from([&](u32 x, u32 y) { return attenuated.pixel(x, y); }) == kNoDifference);
    }
}

}  // namespace pica200::test
