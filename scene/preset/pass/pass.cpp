#include "pica200/scene/preset/pass/pass.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/scene/preset/pass/program.h"

namespace pica200 {
namespace {

constexpr std::size_t kMaxCopies = 32;
constexpr float kDefaultSpacing = 0.1F;

/// A copy may change the keys before `kFirstPassKey`.
constexpr std::array<std::string_view, 24> kPassKeys{
    "shader", "geometry_shader", "uniforms", "cull",  "textures", "lighting", "stages", "final_alpha", "buffer_color",
    "fog",    "alpha_test",      "stencil",  "depth", "blend",    "write",    "phase",  "scope",       "geometry",
    "target", "spacing",         "copies",   "alone", "when",     "enabled"};
constexpr std::size_t kFirstPassKey = 15;

std::vector<UniformRule> read_uniforms(const Json& json, const PresetProgram& program, PassReader& reader) {
    std::vector<UniformRule> uniforms;
    const auto names = uniform_names(program);
    for (const Json::Member& uniform : json.members()) {
        const auto position = find_name(names, uniform.key);
        if (!position) {
            uniform.value.fail(fmt::format("the pass's shaders have no uniform \"{}\"", uniform.key),
                               list_choices(names, uniform.key));
        }
        const Json& value = uniform.value;
        // A uniform takes any shape.
        const Shape shape = !value.is_array()           ? read_formula(value, reader.symbols).shape
                            : value.items().size() == 2 ? Shape::Pair
                                                        : Shape::Quad;
        uniforms.push_back({std::string(names[*position]), read_constant(value, reader.symbols, shape)});
    }
    return uniforms;
}

std::shared_ptr<const PresetProgram> read_pass_program(const Json& json, Geometry geometry, u32 bones,
                                                       const Loader& loader) {
    const Json* geometry_shader = PassReader::enabled(json, "geometry_shader");
    const Json* named = json.find("shader");
    const char* standard = geometry == Geometry::Hull                         ? "builtin:shaders/hull.pica"
                           : PassReader::enabled(json, "lighting") != nullptr ? "builtin:shaders/lit.pica"
                                                                              : "builtin:shaders/flat.pica";
    auto program = load_program(named != nullptr ? *named : Json(standard), geometry_shader, bones, loader);
    if (geometry == Geometry::Billboards && !has_geometry_shader(*program)) {
        json.fail("billboards need a geometry shader", R"(add "geometry_shader": "builtin:shaders/billboard.pica")");
    }
    return program;
}

PassCopy read_copy(const Json& json, Geometry geometry, u32 bones, PassReader& reader) {
    const bool on_quad = is_quad(geometry);
    const Faces usual_cull = geometry == Geometry::Model  ? Faces::Back
                             : geometry == Geometry::Hull ? Faces::Front
                                                          : Faces::None;
    PassCopy copy{.program = read_pass_program(json, geometry, bones, reader.loader),
                  .cull = PassReader::choice(json, "cull", usual_cull),
                  .buffer_color = reader.constant(json, "buffer_color", Shape::Quad, 1),
                  .fog = PassReader::flag(json, "fog", !on_quad),
                  .merger = read_merger(json, reader, on_quad)};
    if (const Json* uniforms = json.find("uniforms")) copy.uniforms = read_uniforms(*uniforms, *copy.program, reader);
    if (const Json* textures = PassReader::enabled(json, "textures"))
        copy.textures = read_textures(*textures, reader, on_quad);
    if (const Json* lighting = PassReader::enabled(json, "lighting")) copy.lighting = read_lighting(*lighting, reader);
    add_stage_inputs(reader.symbols);
    copy.stages = read_stages(json.at("stages"), PassReader::enabled(json, "final_alpha"), reader.symbols);
    return copy;
}

/// One copy for each patch in the list.
struct CopyReader {
    const Json& pass;
    Geometry geometry;
    std::span<const Parameter> parameters;
    u32 bones;
    const Loader& loader;

    /// Adds the slots that the copies read to `used_slots`.
    std::vector<PassCopy> read(const Json& patches, std::vector<u32>& used_slots) const {
        std::vector<PassCopy> copies;
        for (const Json& patch : patches.items(1, kMaxCopies)) {
            patch.allow_keys(std::span(kPassKeys).first(kFirstPassKey));
            Json json = pass;
            json.merge(patch);
            PassReader reader{parameters, symbols_of(parameters), loader};
            copies.push_back(read_copy(json, geometry, bones, reader));
            used_slots.insert(used_slots.end(), reader.symbols.used().begin(), reader.symbols.used().end());
        }
        return copies;
    }
};

std::string read_target(const Json& json, Phase phase) {
    if (phase == Phase::Shadow) return std::string(kShadowBuffer);
    const Json* target = json.find("target");
    if (target == nullptr || same_name(target->text(), kColorBuffer)) return std::string(kColorBuffer);
    if (same_name(target->text(), kDepthBuffer) || same_name(target->text(), kShadowBuffer)) {
        target->fail("this buffer is not a colour target",
                     R"(use "depth" or "phase": "shadow" to write it, or another name)");
    }
    return target->text();
}

}  // namespace

bool Pass::reads(u32 slot) const {
    return std::ranges::count(used_slots, slot) + std::ranges::count(other_slots, slot) > 0;
}

void check_pass_keys(const Json& json) { json.allow_keys(kPassKeys); }

Pass read_pass(const std::string& name, const Json& json, std::span<const Parameter> parameters, u32 bones,
               const Loader& loader) {
    check_pass_keys(json);
    Pass pass{.name = name, .geometry = PassReader::choice(json, "geometry", Geometry::Model), .source = json};
    const bool on_quad = is_quad(pass.geometry);
    pass.phase = PassReader::choice(json, "phase", on_quad ? Phase::Screen : Phase::Surface);
    pass.scope = PassReader::choice(json, "scope", on_quad ? Scope::Frame : Scope::Material);
    if (!on_quad && pass.scope != Scope::Material) {
        json.at("scope").fail("a model's triangles are drawn material by material", "remove \"scope\", or draw a quad");
    }
    if (on_quad && pass.phase == Phase::Shadow) json.at("phase").fail("a quad casts no shadow", "choose another phase");
    pass.target = read_target(json, pass.phase);
    PassReader spacing_reader{parameters, symbols_of(parameters), loader};
    pass.spacing = spacing_reader.constant(json, "spacing", Shape::Number, kDefaultSpacing);
    pass.other_slots = spacing_reader.symbols.used();

    const CopyReader reader{json, pass.geometry, parameters, bones, loader};
    const Json* copies = PassReader::enabled(json, "copies");
    pass.copies = reader.read(copies != nullptr ? *copies : Json::array({Json::object()}), pass.used_slots);
    if (const Json* alone = PassReader::enabled(json, "alone")) pass.alone = reader.read(*alone, pass.other_slots);
    return pass;
}

}  // namespace pica200
