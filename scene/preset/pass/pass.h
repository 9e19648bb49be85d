// One pass of a preset, as it applies to one material.
#pragma once

#include "pica200/scene/preset/pass/lighting_rule.h"
#include "pica200/scene/preset/pass/merger_rule.h"
#include "pica200/scene/preset/pass/stage.h"

namespace pica200 {

/// In the order of drawing.
enum class Phase : u8 { Shadow, Background, Surface, Outline, Effect, Transparent, Buffers, Screen };
/// What a pass is drawn once for.
enum class Scope : u8 { Material, Model, Frame };

enum class Geometry : u8 {
    Model,
    Hull,        ///< the model, with normals that are averaged over hard edges
    Billboards,  ///< a sparse set of its vertices, for a geometry shader
    Bounds,      ///< a quad that covers the models
    Screen,      ///< a quad that covers the picture
};

/// The faces that are left out.
enum class Faces : u8 { None, Back, Front };

constexpr std::array<std::string_view, 8> names_of(Phase /*tag*/) {
    return {"shadow", "background", "surface", "outline", "effect", "transparent", "buffers", "screen"};
}
constexpr std::array<std::string_view, 3> names_of(Scope /*tag*/) { return {"material", "model", "frame"}; }
constexpr std::array<std::string_view, 5> names_of(Geometry /*tag*/) {
    return {"model", "hull", "billboards", "bounds", "screen"};
}
constexpr std::array<std::string_view, 3> names_of(Faces /*tag*/) { return {"none", "back", "front"}; }

constexpr bool is_quad(Geometry geometry) { return geometry >= Geometry::Bounds; }

struct PresetProgram;

/// A value for the vertex shader, the geometry shader or both.
struct UniformRule {
    std::string name;
    Formula value;
};

/// The state for one drawing of a pass's geometry.
struct PassCopy {
    std::shared_ptr<const PresetProgram> program;
    std::vector<UniformRule> uniforms;
    Faces cull = Faces::Back;
    TextureRules textures;
    std::optional<LightingRule> lighting;
    std::vector<Stage> stages;
    Formula buffer_color;
    bool fog = true;
    MergerRule merger;

    [[nodiscard]] bool bumps_with(u32 unit) const { return lighting && lighting->bump && lighting->bump->unit == unit; }
};

struct Pass {
    std::string name;
    Phase phase = Phase::Surface;
    Scope scope = Scope::Material;
    Geometry geometry = Geometry::Model;
    std::string target;
    Formula spacing;  ///< between billboards, in model sizes
    std::vector<PassCopy> copies;
    /// Drawn for each material instead of `copies`, when the materials of a frame disagree about a shared pass.
    std::vector<PassCopy> alone;
    Json source;                   ///< after inheritance and conditions
    std::vector<u32> used_slots;   ///< what `copies` read
    std::vector<u32> other_slots;  ///< what `alone` and `spacing` read

    [[nodiscard]] bool reads(u32 slot) const;
};

/// Refuses keys that no pass has, without reading the values.
void check_pass_keys(const Json& json);

/// `bones` is the size of the shaders' palette.
Pass read_pass(const std::string& name, const Json& json, std::span<const Parameter> parameters, u32 bones,
               const Loader& loader);

}  // namespace pica200
