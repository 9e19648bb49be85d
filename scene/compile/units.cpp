#include "pica200/scene/compile/units.h"

#include <fmt/core.h>

#include "pica200/lut/table.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, kImageUnits> kCoordinateUniforms{"coordinates0", "coordinates1", "coordinates2"};

/// The nearest mip level blurs a face at screen size, so the larger of the two is taken.
constexpr float kSharperLevels = -0.5F;

const MapValue& map_of(const Job& job, const TextureRule& rule) { return *job.subject->look->values[*rule.map].map; }

TextureUnit buffer_unit(const PictureContext& picture, const TextureRule& rule) {
    const bool is_depth = rule.buffer == kDepthBuffer;
    const Framebuffer& buffer = picture.buffer(is_depth ? kColorBuffer : rule.buffer);
    const bool is_shadow = rule.buffer == kShadowBuffer;
    TextureUnit unit{.enabled = true,
                     .kind = is_shadow ? TextureKind::Shadow : TextureKind::Flat,
                     .address = is_depth ? buffer.depth_address : buffer.color_address,
                     .width = buffer.width,
                     .height = buffer.height};
    unit.magnify = unit.minify = rule.filter.value_or(is_shadow ? Filter::Linear : Filter::Nearest);
    if (is_shadow) {
        unit.wrap_u = unit.wrap_v = Wrap::ClampToBorder;
        unit.border = {255, 255, 255, 255};  // as far away and as bright as can be
    }
    return unit;
}

TextureUnit map_unit(const PictureContext& picture, const TextureRule& rule, const MapValue& value,
                     const PreparedTexture& texture) {
    const bool is_cube = rule.coordinates == Coordinates::Reflection;
    const auto wrap = [&](MapWrap own) {
        return is_cube ? Wrap::ClampToEdge : rule.wrap.value_or(static_cast<Wrap>(own));
    };
    const bool is_plain = !value.present() && !rule.length;
    const Filter filter = is_plain ? Filter::Nearest : filter_for(value, rule, picture.shot.maps.filter);
    return {.enabled = true,
            .kind = is_cube                                       ? TextureKind::Cube
                    : rule.coordinates == Coordinates::Projection ? TextureKind::Projection
                                                                  : TextureKind::Flat,
            .address = picture.recorder.load(texture.data),
            .width = texture.width,
            .height = texture.height,
            .format = texture.format,
            .magnify = filter,
            .minify = filter,
            .wrap_u = is_plain ? Wrap::Repeat : wrap(value.map.wrap_u),
            .wrap_v = is_plain ? Wrap::Repeat : wrap(value.map.wrap_v),
            .lod_bias = texture.levels > 1 ? kSharperLevels : 0,
            .max_level = static_cast<u8>(texture.levels - 1)};
}

void send_procedural(Recorder& recorder, const ProceduralRule& rule, Numbers numbers) {
    const auto axis = [&](int lane) {
        return ProceduralAxis{.fold = rule.fold,
                              .noise_amplitude = rule.amplitude(numbers)[lane],
                              .noise_phase = rule.phase(numbers)[lane],
                              .noise_frequency = rule.frequency(numbers)[lane]};
    };
    recorder.set(ProceduralState{.u = axis(0),
                                 .v = axis(1),
                                 .noise = !rule.amplitude.is(0),
                                 .rgb_shape = rule.shape,
                                 .width = static_cast<u8>(rule.colors.size())});
    std::vector<u32> colors;
    std::vector<u32> steps;
    for (std::size_t i = 0; i < rule.colors.size(); ++i) {
        const Rgba8 color = to_color(rule.colors[i](numbers));
        colors.push_back(color.word());
        steps.push_back(
            pack_procedural_step(color, to_color(rule.colors[std::min(i + 1, rule.colors.size() - 1)](numbers))));
    }
    recorder.set_procedural_table(ProceduralTable::Color, colors);
    recorder.set_procedural_table(ProceduralTable::ColorStep, steps);
    recorder.set_procedural_table(ProceduralTable::RgbMap, pack_procedural_table([](double x) { return x; }));
    recorder.set_procedural_table(ProceduralTable::Noise,
                                  pack_procedural_table([](double x) { return x * x * (3 - 2 * x); }));
}

/// (u, v, w, 1) to (u * scale + offset, w), the offset being scaled by w if the unit divides by that.
glm::mat4 scaled_and_moved(glm::vec2 scale, glm::vec2 offset, bool projective = false) {
    glm::mat4 matrix(1);
    matrix[0].x = scale.x;
    matrix[1].y = scale.y;
    matrix[projective ? 2 : 3] += glm::vec4(offset, 0, 0);
    return matrix;
}

glm::mat4 view_to_light_clip(const PictureContext& picture, const View& light) {
    return light.projection * light.from_world * glm::inverse(picture.camera.from_world);
}

glm::mat4 buffer_coordinates(const PictureContext& picture, const Job& job, const TextureRule& rule,
                             const SampleRect& quad) {
    const glm::mat4 to_texture = scaled_and_moved(glm::vec2(0.5F), glm::vec2(0.5F));
    if (rule.buffer == kShadowBuffer) {
        glm::mat4 matrix = to_texture * view_to_light_clip(picture, picture.shadow_view);
        matrix[3].z += 1;  // the map holds 0 at its near plane
        return matrix;
    }
    const glm::vec2 shift = glm::vec2(rule.offset(job.subject->numbers)) * glm::vec2(picture.layout.samples);
    return to_texture * picture.layout.clip_from_samples() *
           scaled_and_moved(quad.high - quad.low, glm::vec2(quad.low) + shift);
}

/// A map covers a square with the area of the model's front. On a tall model it is raised, to where a head would be.
glm::mat4 front_coordinates(const Bounds& model) {
    constexpr float kLeastArea = 1e-4F;
    const float scale = 1 / std::sqrt(std::max(model.size().x * model.size().y, kLeastArea));
    const glm::vec2 raised(0, std::max(model.size().y - model.size().x, 0.0F) / 2);
    return scaled_and_moved(glm::vec2(scale), -scale * (glm::vec2(model.center()) + raised));
}

/// To coordinates that are 0 in the middle of the map, except for UVs.
glm::mat4 centered_coordinates(const PictureContext& picture, const Job& job, Coordinates mode) {
    switch (mode) {
        case Coordinates::Sphere: return scaled_and_moved(glm::vec2(0.5F), glm::vec2(0));
        case Coordinates::Front: return front_coordinates(job.subject->rest_bounds);
        case Coordinates::Projection: {
            const View projector = light_view(picture.shot.lights.front(), picture.camera, picture.models, false);
            const glm::mat4 w_as_third({0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 0, 0}, {0, 0, 1, 0});
            return w_as_third * view_to_light_clip(picture, projector);
        }
        default: return glm::mat4(1);
    }
}

glm::mat4 map_coordinates(const PictureContext& picture, const Job& job, const TextureRule& rule) {
    if (rule.coordinates == Coordinates::Reflection) return {glm::transpose(glm::mat3(picture.camera.from_world))};
    const Map& map = map_of(job, rule).map;
    const glm::vec2 scale(rule.scale(job.subject->numbers));
    glm::vec2 offset(rule.offset(job.subject->numbers));
    // Whole turns of a scrolling map would only use up the shader's few digits.
    const bool repeats =
        rule.wrap ? rule.wrap == Wrap::Repeat : map.wrap_u == MapWrap::Repeat && map.wrap_v == MapWrap::Repeat;
    if (repeats) offset -= glm::trunc(offset);
    if (rule.coordinates != Coordinates::Uv) offset += 0.5F;
    const bool projective = rule.coordinates == Coordinates::Projection;
    glm::mat4 own = scaled_and_moved(glm::vec2(1), map.transform[2], projective);
    own[0] = glm::vec4(map.transform[0], 0, 0);
    own[1] = glm::vec4(map.transform[1], 0, 0);
    return scaled_and_moved(scale, offset, projective) * own * centered_coordinates(picture, job, rule.coordinates);
}

}  // namespace

void send_textures(const PictureContext& picture, const Job& job, bool mirrored) {
    const TextureRules& rules = job.copy->textures;
    TextureState state;
    for (u32 unit = 0; unit < kImageUnits; ++unit) {
        if (!rules.units[unit]) continue;
        const TextureRule& rule = *rules.units[unit];
        const bool flipped = mirrored && job.copy->bumps_with(unit);
        state.units[unit] =
            rule.map ? map_unit(picture, rule, map_of(job, rule), flipped ? *job.mirrored_normals : *job.textures[unit])
                     : buffer_unit(picture, rule);
    }
    for (u32 face = 1; state.units[0].kind == TextureKind::Cube && face <= state.cube_faces.size(); ++face) {
        const PreparedTexture& cube = *job.textures[0];
        state.cube_faces[face - 1] =
            state.units[0].address + face * mip_chain_bytes(cube.format, cube.width, cube.height, cube.levels);
    }
    if (rules.procedural) {
        state.procedural_enabled = true;
        state.procedural_set = rules.procedural->coordinate_set;
        send_procedural(picture.recorder, *rules.procedural, job.subject->numbers);
    }
    picture.recorder.set(state);
}

void send_coordinates(const PictureContext& picture, const Job& job, const Uniforms& uniforms, const SampleRect& quad) {
    for (u32 unit = 0; unit < kImageUnits; ++unit) {
        const std::optional<TextureRule>& rule = job.copy->textures.units[unit];
        const glm::mat4 matrix = !rule       ? glm::mat4(1)
                                 : rule->map ? map_coordinates(picture, job, *rule)
                                             : buffer_coordinates(picture, job, *rule, quad);
        uniforms.set_rows(kCoordinateUniforms[unit], matrix);
        if (!rule || (rule->coordinates == Coordinates::Uv && (!rule->map || map_of(job, *rule).map.uv_set == 0)))
            continue;
        const std::string mode = enum_name(rule->coordinates);
        uniforms.set_flag(fmt::format("unit{}_{}", unit, rule->coordinates == Coordinates::Uv ? "uv1" : mode), true);
    }
}

}  // namespace pica200
