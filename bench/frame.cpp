#include "frame.h"

#include <fmt/core.h>

#include <glm/gtc/type_ptr.hpp>

#include "pica200/lut/table.h"
#include "pica200/pica/language/assembler.h"

namespace pica200::bench {
namespace {

using Source = CombinerSource;

constexpr std::string_view kSkinningShader = R"(
.fvec projection[4], placement[4], bones[60]
.constf numbers(0, 1, 2, 0.25)
.out clip position
.out tint color
.out uv0 texcoord0.xy
.out uv1 texcoord1.xy
.out uv2 texcoord2.xy
.out turn normalquat
.out eye view.xyz
.proc main
    mov r0.xyz, v0
    mov r0.w, numbers.y
    mov r1, v3
    mov r6, v4
    mova a0.xy, v5.xy
{0}    mul r4.xyz, r2, r6.x
    mul r5.xyz, r3, r6.x
{1}    mad r4.xyz, r2, r6.y, r4
    mad r5.xyz, r3, r6.y, r5
    mova a0.xy, v5.zw
{0}    mad r4.xyz, r2, r6.z, r4
    mad r5.xyz, r3, r6.z, r5
{1}    mad r0.xyz, r2, r6.w, r4
    mad r5.xyz, r3, r6.w, r5
    dp4 r2.x, placement[0], r0
    dp4 r2.y, placement[1], r0
    dp4 r2.z, placement[2], r0
    mov r2.w, numbers.y
    dp4 clip.x, projection[0], r2
    dp4 clip.y, projection[1], r2
    dp4 clip.z, projection[2], r2
    dp4 clip.w, projection[3], r2
    mov eye.xyz, -r2
    dp3 r3.y, placement[0], r5
    dp3 r3.x, -placement[1], r5
    dp3 r3.w, placement[2], r5
    add r3.w, numbers.y, r3.w
    mov r3.z, numbers.x
    dp4 r4.x, r3, r3
    rsq r4.x, r4.x
    mul turn, r3, r4.x
    mov tint, v1
    mov uv0.xy, v2
    mul uv1.xy, numbers.z, v2
    add uv2.xy, numbers.w, v2
    end
.end
)";

std::string bone_rows_code(char axis) {
    std::string code;
    for (u32 row = 0; row < 3; ++row)
        code += fmt::format("    dp4 r2.{0}, bones[a0.{1}+{2}], r0\n    dp3 r3.{0}, bones[a0.{1}+{2}], r1\n",
                            "xyz"[row], axis, row);
    return code;
}

LightColor light_color(glm::vec3 color) {
    const glm::vec3 steps = glm::round(color * 255.0F);
    return {static_cast<u16>(steps.r), static_cast<u16>(steps.g), static_cast<u16>(steps.b)};
}

void set_table(BenchFrame& frame, LightTable table, TableInput input, const TableCurve& curve) {
    frame.lighting.table(table) = {.enabled = true, .input = input, .signed_input = false};
    frame.recorder.set_light_table(table_number(table), pack_light_table(curve, false));
}

void start_lighting(BenchFrame& frame) {
    LightingState& lighting = frame.lighting;
    lighting.enabled = lighting.fresnel_primary_alpha = true;
    lighting.ambient = light_color(glm::vec3(0.1F));
    lighting.configuration = 3;
    lighting.clamp_highlights = lighting.recalculate_bump_z = false;
    set_table(frame, LightTable::Fresnel, TableInput::NV, rim_curve);
}

constexpr Rgba8 kRimColor{204, 153, 255, 255};

}  // namespace

BenchFrame::BenchFrame(u32 width, u32 height) : target(recorder.allocate_target(width, height)) {
    raster = {.viewport = whole_viewport(target), .depth_map = {1, 1}};
    merger.depth.function = Compare::Less;
    recorder.clear_color(target, {});
    recorder.clear_depth(target, 0xFFFFFF);
}

void BenchFrame::use_shader(std::string_view text, std::string_view geometry_shader) {
    const std::array<ShaderSource, 2> sources{{{"vertex", text}, {"geometry", geometry_shader}}};
    programs_.push_back(
        std::make_unique<ShaderProgram>(assemble(std::span(sources).first(geometry_shader.empty() ? 1 : 2))));
    recorder.use_program(*programs_.back());
}

void BenchFrame::use_flat_shader(std::string_view declarations, std::string_view body,
                                 std::string_view geometry_shader) {
    std::string rows;
    for (u32 row = 0; row < 4; ++row) rows += fmt::format("dp4 clip.{}, projection[{}], v0\n", "xyzw"[row], row);
    use_shader(
        fmt::format(".fvec projection[4]\n.out clip position\n.out tint color\n{}\n.proc main\n{}{}\nend\n.end\n",
                    declarations, rows, body),
        geometry_shader);
    set_projection(glm::mat4(1));
}

void BenchFrame::set_matrix(u32 first, const glm::mat4& matrix) {
    const glm::mat4 rows = glm::transpose(matrix);
    recorder.set_floats(ShaderStage::Vertex, first, {glm::value_ptr(rows), 16});
}

void BenchFrame::set_projection(const glm::mat4& opengl_projection) {
    set_matrix(0, glm::mat4({1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0.5, 0}, {0, 0, -0.5, 1}) * opengl_projection);
}

TextureUnit& BenchFrame::bind_texture(u32 unit, u32 number, const TextureOptions& options) {
    const PreparedTexture texture = prepare_texture(bench_texture(number), options);
    return textures.units[unit] = {.enabled = true,
                                   .address = recorder.load(texture.data),
                                   .width = texture.width,
                                   .height = texture.height,
                                   .format = texture.format,
                                   .magnify = Filter::Linear,
                                   .minify = Filter::Linear,
                                   .mip_filter = Filter::Linear,
                                   .wrap_u = Wrap::Repeat,
                                   .wrap_v = Wrap::Repeat,
                                   .max_level = static_cast<u8>(texture.levels - 1)};
}

void BenchFrame::set_stage(u32 number, CombinerOp op, std::array<CombinerSource, 3> sources, Rgba8 constant) {
    combiners.stages[number].rgb = {op, sources};
    combiners.stages[number].constant = constant;
}

void BenchFrame::modulate_texture() {
    use_flat_shader(".out uv texcoord0.xy", "mov tint, v1\nmov uv.xy, v2");
    set_stage(0, CombinerOp::Modulate, {Source::Texture0, Source::VertexColor});
    combiners.stages[0].alpha = {CombinerOp::Modulate, {Source::Texture0, Source::VertexColor}};
}

void BenchFrame::blend_without_depth() {
    merger.depth = {.enabled = false, .write = false};
    merger.rgb = merger.alpha = {BlendEquation::Add, BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha};
}

void BenchFrame::copy_to_vram(TextureUnit& unit) {
    const u32 size = mip_chain_bytes(unit.format, unit.width, unit.height, 1);
    const u32 copy = recorder.allocate(size, MemoryKind::Vram);
    recorder.copy(std::exchange(unit.address, copy), copy, size);
}

void BenchFrame::set_mesh(const BenchMesh& mesh) {
    VertexBuffer buffer{SharedBytes::copy_of(raw_bytes(mesh.packed())), mesh.stride()};
    for (u32 input = 0, offset = 0; input < mesh.attributes; offset += sizeof(float) * kAttributeFloats[input++]) {
        buffer.attributes.push_back({input, ElementType::F32, kAttributeFloats[input], offset});
    }
    recorder.set_vertices(buffer);
    indices_ = SharedBytes::copy_of(raw_bytes(mesh.indices));
}

void BenchFrame::send_state() {
    recorder.set(target);
    recorder.set(raster);
    recorder.set(merger);
    recorder.set(textures);
    recorder.set(lighting);
    recorder.set(combiners);
}

void BenchFrame::draw() {
    send_state();
    recorder.draw_elements(indices_);
}

Trace BenchFrame::finish() {
    recorder.annotations().pictures = {whole_picture(target)};
    return recorder.finish();
}

void draw_fill(BenchFrame& frame, const Variation& before_draws) {
    frame.modulate_texture();
    frame.blend_without_depth();
    frame.bind_texture(0, 0);
    if (before_draws) before_draws(frame);
    for (u32 quad = 0; quad < 8; ++quad) {
        frame.set_mesh(screen_quad(quad, false));
        frame.draw();
    }
}

void draw_lit(BenchFrame& frame) {
    frame.use_flat_shader(".out uv0 texcoord0.xy\n.out uv1 texcoord1.xy\n.out turn normalquat\n.out eye view.xyz",
                          "mov tint, v1\nmov uv0.xy, v2\nmov uv1.xy, v2\nmov turn, v3\nmov eye.xyz, v4");
    frame.bind_texture(0, 0);
    frame.bind_texture(1, 3);
    start_lighting(frame);
    frame.lighting.bump_mode = BumpMode::NormalMap;
    frame.lighting.bump_unit = 1;
    frame.lighting.light_count = kPointLights.size();
    for (std::size_t number = 0; number < kPointLights.size(); ++number) {
        const auto& [position, color] = kPointLights[number];
        frame.lighting.lights[number] = {light_color(color),
                                         light_color({0.05, 0.04, 0.03}),
                                         light_color(color),
                                         {},
                                         {position.x, position.y, position.z},
                                         {},
                                         false};
    }
    set_table(frame, LightTable::D0, TableInput::NH, highlight_curve);
    set_table(frame, LightTable::D1, TableInput::LN, sheen_curve);
    frame.set_stage(0, CombinerOp::Modulate, {Source::Texture0, Source::Primary});
    frame.set_stage(1, CombinerOp::Add, {Source::Previous, Source::Secondary});
    frame.set_stage(2, CombinerOp::Interpolate, {Source::Constant, Source::Previous, Source::Primary}, kRimColor);
    frame.set_stage(3, CombinerOp::MultiplyAdd, {Source::Previous, Source::VertexColor, Source::Constant},
                    {16, 16, 16});
    frame.set_stage(4, CombinerOp::AddSigned, {Source::Previous, Source::Constant}, {102, 102, 102});
    frame.set_stage(5, CombinerOp::Modulate, {Source::Previous, Source::Constant}, {153, 153, 153});
    frame.combiners.stages[0].alpha.sources[0] = Source::Texture0;
    frame.combiners.stages[2].rgb.operands[2] = RgbOperand::Alpha;
    frame.combiners.stages[5].rgb.scale = CombinerScale::Two;
    frame.set_mesh(screen_quad(0, true));
    frame.draw();
}

void draw_characters(BenchFrame& frame) {
    frame.use_shader(fmt::format(kSkinningShader, bone_rows_code('x'), bone_rows_code('y')));
    frame.set_projection(character_projection());
    for (u32 unit = 0; unit < 3; ++unit) frame.bind_texture(unit, unit);
    start_lighting(frame);
    frame.lighting.lights[0] = {
        .specular0 = {255, 255, 255}, .diffuse = light_color(glm::vec3(0.9F)), .position = {0.48F, 0.6F, 0.64F}};
    set_table(frame, LightTable::D0, TableInput::LN, toon_curve);
    frame.set_stage(0, CombinerOp::Modulate, {Source::Texture0, Source::Texture1});
    frame.set_stage(1, CombinerOp::Interpolate, {Source::Previous, Source::Texture2, Source::Secondary});
    frame.set_stage(2, CombinerOp::Modulate, {Source::Previous, Source::VertexColor});
    frame.set_stage(3, CombinerOp::Modulate, {Source::Previous, Source::Primary});
    frame.set_stage(4, CombinerOp::MultiplyAdd, {Source::Primary, Source::Constant, Source::Previous}, kRimColor);
    frame.combiners.stages[4].rgb.operands[0] = RgbOperand::Alpha;
    frame.merger.stencil = {.enabled = true, .reference = 1, .on_pass = StencilOp::Replace};
    frame.set_mesh(knot_tube());
    for (u32 character = 0; character < 2; ++character) {
        const std::vector<glm::vec4> bones = bone_rows(character);
        frame.set_matrix(4, character_placement(character));
        frame.recorder.set_floats(ShaderStage::Vertex, 8, {glm::value_ptr(bones[0]), 4 * bones.size()});
        frame.draw();
    }
}

void draw_tiny(BenchFrame& frame, const Variation& before_draws) {
    frame.use_flat_shader("", "mov tint, v1");
    if (before_draws) before_draws(frame);
    frame.set_mesh(jittered_grid(frame.target.width, frame.target.height));
    frame.draw();
}

}  // namespace pica200::bench
