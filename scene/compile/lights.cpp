#include "pica200/scene/compile/lights.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/scene/rotation.h"

namespace pica200 {
namespace {

/// A spot is at full strength within this share of its cone.
constexpr double kSpotCore = 0.7;
constexpr float kLeastNormalLength = 0.05F;

std::array<float, 3> as_array(glm::vec3 vector) { return {vector.x, vector.y, vector.z}; }

LightColor light_color_of(glm::vec4 color) {
    constexpr float kBrightest = 1023;
    const auto level = [&](float lane) {
        return static_cast<u16>(lane > 0 ? std::min(lane * 255 + 0.5F, kBrightest) : 0);
    };
    return {level(color.r), level(color.g), level(color.b)};
}

void color_light(Light& light, const LightRule& rule, Numbers numbers) {
    light.ambient = light_color_of(rule.ambient(numbers));
    light.diffuse = light_color_of(rule.diffuse(numbers));
    light.specular0 = light_color_of(rule.specular0(numbers));
    light.specular1 = light_color_of(rule.specular1(numbers));
    light.two_sided = rule.two_sided;
    light.geometric_factor0 = light.geometric_factor1 = rule.geometric_factor;
}

Light own_light(const LightRule& rule, Numbers numbers) {
    const glm::vec4 angles = glm::clamp(rule.direction(numbers), -1e4F, 1e4F);
    return {.position = as_array(orientation(angles.x, angles.y)[2])};
}

u8 cheapest_configuration(const LightingState& state) {
    const bool spots = std::ranges::any_of(state.lights, &Light::spot);
    const auto serves = [&](u8 configuration) {
        for (u32 i = 0; i < kLightTableKinds; ++i) {
            const auto kind = static_cast<LightTable>(i);
            if (kind == LightTable::Spot ? !spots : !state.tables[i].enabled) continue;
            if (!configuration_has(configuration, kind) || state.tables[i].input == TableInput::CosPhi) return false;
        }
        return true;
    };
    return *std::find_if(kLayerConfigurations.begin(), kLayerConfigurations.end() - 1, serves);
}

}  // namespace

ViewLights::ViewLights(std::span<const SceneLight> lights, const View& camera, AssetCache& cache) : cache_(cache) {
    for (const SceneLight& light : lights) lights_.push_back(place(light, camera));
}

ViewLights::Placed ViewLights::place(const SceneLight& light, const View& camera) const {
    const glm::vec3 direction = glm::mat3(camera.from_world) * direction_to(light, camera);
    Placed placed{.light = {.position = as_array(direction)}, .color = glm::vec4(light.color, 1)};
    if (!light.position) return placed;
    placed.light.position = as_array(glm::vec3(camera.from_world * glm::vec4(*light.position, 1)));
    placed.light.directional = false;
    if (light.cone > 0) {
        const double edge = exact::radians(light.cone / 2);
        placed.light.spot = true;
        placed.light.spot_direction = as_array(direction);
        placed.spot_table = table({.points = {{exact::cos(edge), 0}, {exact::cos(edge * kSpotCore), 1}}}, {});
    }
    if (light.range > 0) {
        placed.light.attenuated = true;
        placed.light.distance_scale = 1 / light.range;
        placed.distance_table = table({.kind = Curve::Kind::Power, .points = {{1.5F, 1}}}, {.flipped = true});
    }
    return placed;
}

std::vector<ViewLights::Assignment> ViewLights::assign(const Pass& pass, const LightingRule& rule) const {
    std::vector<Assignment> assignments;
    for (const LightRule& light : rule.lights) {
        const bool others = light.source == LightSource::Others || light.source == LightSource::All;
        for (std::size_t i = 1; others && i < lights_.size(); ++i) assignments.push_back({&light, &lights_[i]});
        if (light.source != LightSource::Others)
            assignments.push_back({&light, light.source == LightSource::Own ? nullptr : lights_.data()});
    }
    for (std::size_t i = assignments.size(); i-- > 0 && assignments.size() > kLightCount;) {
        if (assignments[i].placed == nullptr) assignments.erase(assignments.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (assignments.size() > kLightCount) {
        pass.source.fail(fmt::format("with this scene the pass needs {} lights, and the hardware has {}",
                                     assignments.size(), kLightCount),
                         "use each of the scene's lights once, or remove some of them");
    }
    return assignments;
}

std::shared_ptr<const LightTableEntries> ViewLights::table(const Curve& curve, const CurveSampling& sampling) const {
    auto key = CacheKey("table").add(curve.kind, sampling.signed_input, sampling.flipped, sampling.unit);
    for (const glm::vec2 point : curve.points) key.add(point.x, point.y);
    return cache_.get<LightTableEntries>(key, [&](CacheNotes& notes) {
        notes.bytes = sizeof(LightTableEntries) + key.bytes().size();
        return table_of(curve, sampling);
    });
}

void ViewLights::send_tables(Recorder& recorder, LightingState& state, const LightingRule& rule, const Look& look,
                             Numbers numbers) const {
    const float length = rule.bump ? std::max(kLeastNormalLength, rule.bump->length.number(numbers)) : 1;
    for (u32 i = 0; i < kLightTableKinds; ++i) {
        if (!rule.tables[i]) continue;
        const TableRule& wanted = *rule.tables[i];
        const bool shortened = wanted.input == TableInput::NH || wanted.input == TableInput::NV;
        const auto entries = table(wanted.parameter ? *look.values[*wanted.parameter].curve : wanted.curve(numbers),
                                   {wanted.signed_input, wanted.flipped, shortened ? length : 1});
        const auto kind = static_cast<LightTable>(i);
        state.table(kind) = {true, wanted.input, wanted.signed_input, wanted.scale};
        if (kind != LightTable::Spot) recorder.set_light_table(table_number(kind), *entries);
        for (u32 light = 0; kind == LightTable::Spot && light < state.light_count; ++light) {
            if (state.lights[light].spot) recorder.set_light_table(table_number(kind, light), *entries);
        }
    }
}

void ViewLights::send(Recorder& recorder, const Pass& pass, const LightingRule& rule, const Look& look,
                      Numbers numbers) const {
    const std::vector<Assignment> assignments = assign(pass, rule);
    const bool own_spot_table = rule.tables[static_cast<u32>(LightTable::Spot)].has_value();
    const bool fresnel = rule.tables[static_cast<u32>(LightTable::Fresnel)].has_value();
    // The hardware cannot have no light, so without any it gets a black one.
    LightingState state{.enabled = true,
                        .ambient = light_color_of(rule.ambient(numbers)),
                        .light_count = static_cast<u8>(std::max<std::size_t>(assignments.size(), 1)),
                        .fresnel_primary_alpha = fresnel,
                        .fresnel_secondary_alpha = fresnel,
                        .clamp_highlights = rule.clamp_highlights};
    state.table(LightTable::Spot) = {.input = TableInput::Spot, .signed_input = false};
    std::vector<glm::vec4> for_light(numbers.begin(), numbers.end());
    for (u32 i = 0; i < assignments.size(); ++i) {
        const Placed* placed = assignments[i].placed;
        Light& light = state.lights[i] = placed != nullptr ? placed->light : own_light(*assignments[i].rule, numbers);
        for_light[kLightColorSlot] = (placed != nullptr ? *placed : lights_.front()).color;
        color_light(light, *assignments[i].rule, for_light);
        if (light.spot && own_spot_table) {
            pass.source.fail(
                "all lights share the spot table's input, so a spot light cannot join the pass's \"sp\" table",
                "remove the light's \"cone\", or the table");
        }
        if (light.spot) recorder.set_light_table(table_number(LightTable::Spot, i), *placed->spot_table);
        if (light.attenuated) recorder.set_light_table(distance_table_number(i), *placed->distance_table);
        if (placed == nullptr) light.spot = own_spot_table;
    }
    if (rule.bump) {
        state.bump_mode = BumpMode::NormalMap;
        state.bump_unit = rule.bump->unit;
        state.recalculate_bump_z = rule.bump->renormalize;
    }
    send_tables(recorder, state, rule, look, numbers);
    state.configuration = cheapest_configuration(state);
    recorder.set(state);
}

}  // namespace pica200
