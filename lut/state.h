// Settings of fragment lighting. Enumerations are numbered as in the registers.
#pragma once

#include <array>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200 {

/// The tables that have an input, a range and a scale. The eight spot tables share theirs.
enum class LightTable : u8 { D0, D1, Spot, Fresnel, ReflectBlue, ReflectGreen, ReflectRed };
enum class TableInput : u8 { NH, VH, NV, LN, Spot, CosPhi };
enum class TableScale : u8 { One, Two, Four, Eight, Sixteenth, Eighth, Quarter, Half };
enum class BumpMode : u8 { None, NormalMap, TangentMap };

constexpr std::array<std::string_view, 7> names_of(LightTable /*tag*/) {
    return {"d0", "d1", "sp", "fr", "rb", "rg", "rr"};
}
constexpr std::array<std::string_view, 6> names_of(TableInput /*tag*/) { return {"nh", "vh", "nv", "ln", "sp", "cp"}; }
constexpr std::array<std::string_view, 8> names_of(TableScale /*tag*/) {
    return {"1", "2", "4", "8", "1/16", "1/8", "1/4", "1/2"};
}
constexpr std::array<std::string_view, 3> names_of(BumpMode /*tag*/) { return {"none", "normal", "tangent"}; }

inline constexpr u32 kLightCount = 8;
inline constexpr u32 kLightTableKinds = 7;
inline constexpr u32 kLightTableNumbers = 24;

/// The number under which a table is uploaded. Only the spot table depends on the light.
constexpr u32 table_number(LightTable table, u32 light = 0) {
    return table == LightTable::Spot ? 8 + light : static_cast<u32>(table);
}
constexpr u32 distance_table_number(u32 light) { return 16 + light; }

/// The field values of the eight layer configurations, cheapest first.
inline constexpr std::array<u8, 8> kLayerConfigurations{0, 1, 2, 3, 4, 5, 6, 8};

constexpr bool configuration_has(u8 configuration, LightTable table) {
    // One bit for each LightTable. Undefined field values act as configuration 6.
    constexpr std::array<u32, 9> kTables{0b1000101, 0b1001100, 0b1000011, 0b0001011, 0b1110111,
                                         0b1111101, 0b1001111, 0b1001111, 0b1111111};
    return bit_field(kTables[configuration < kTables.size() ? configuration : 6], static_cast<unsigned>(table), 1) != 0;
}

/// Red, green and blue; 255 means 1.0 and 1023 is the most.
using LightColor = std::array<u16, 3>;

struct Light {
    LightColor specular0{};
    LightColor specular1{};
    LightColor diffuse{};
    LightColor ambient{};
    std::array<float, 3> position{0, 0, 1};  ///< or the direction towards a directional light
    std::array<float, 3> spot_direction{};   ///< points back at the light
    bool directional = true;
    bool two_sided = false;
    bool geometric_factor0 = false;
    bool geometric_factor1 = false;
    bool shadowed = false;
    bool spot = false;
    bool attenuated = false;  ///< by its distance table, at distance * scale + bias
    float distance_bias = 0;
    float distance_scale = 0;
};

struct TableSettings {
    bool enabled = false;  ///< ignored for the spot table, which each light turns on
    TableInput input = TableInput::NH;
    bool signed_input = true;
    TableScale scale = TableScale::One;
};

struct LightingShadow {
    bool enabled = false;
    u8 texture_unit = 0;
    bool invert = false;
    bool on_primary = false;
    bool on_secondary = false;
    bool on_alpha = false;
};

struct LightingState {
    bool enabled = false;
    LightColor ambient{};
    u8 light_count = 1;
    std::array<u8, kLightCount> slots{0, 1, 2, 3, 4, 5, 6, 7};  ///< the light in each slot
    std::array<Light, kLightCount> lights;
    u8 configuration = 0;  ///< one of kLayerConfigurations
    std::array<TableSettings, kLightTableKinds> tables;
    bool fresnel_primary_alpha = false;
    bool fresnel_secondary_alpha = false;
    bool clamp_highlights = true;
    BumpMode bump_mode = BumpMode::None;
    u8 bump_unit = 0;
    bool recalculate_bump_z = true;
    LightingShadow shadow;

    [[nodiscard]] constexpr const TableSettings& table(LightTable kind) const { return tables[static_cast<u32>(kind)]; }
    constexpr TableSettings& table(LightTable kind) { return tables[static_cast<u32>(kind)]; }
};

/// Entries as they were uploaded: a 12-bit value, then the step to the next as 11 bits and a sign.
using LightTableEntries = std::array<u32, 256>;
using LightTables = std::array<LightTableEntries, kLightTableNumbers>;

}  // namespace pica200
