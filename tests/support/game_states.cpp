// Uniformly random registers almost never meet the settings that the chip has quicker paths for. These traces stay on
// or just beside them, and change little from one draw to the next.
#include "pica200/lut/table.h"
#include "support/random_states.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

/// The bone in the last component of the view vector moves the first coordinates. Bone 0 leaves them alone.
constexpr const char* kGameShader = R"(
    mova a0.x, v5.w
    dph o2.x, v2, c0[a0.x]
    dph o2.y, v2, c1[a0.x]
    mov o2.z, v2.z
    mul tint, c8, v1
    mov o3, v3
    mov o4, v4)";

class GameRig : public Rig {
public:
    explicit GameRig(u32 seed) : Rig(kRandomSide, kRandomSide), dice_(seed) {
        // Noise alternates with stretches of one colour, which hold the odd texel of another.
        std::vector<u32> words(kRandomBufferBytes);
        const u32 plain = dice_.word();
        for (u32 n = 0; n < words.size(); ++n) words[n] = n / 2048 % 3 == 0 || one_in(700) ? dice_.word() : plain;
        texels_ = load(SharedBytes::copy_of(raw_bytes(words)));
        copy(texels_, random_buffer(0), 4 * kRandomBufferBytes);
        copy(texels_, kRandomMainBuffer, kRandomBufferBytes);
        target.depth_address = random_buffer(1);
        if (!one_in(4)) clear_depth(target);
        use_shader(rig_shader(kGameShader));
        set_floats(ShaderStage::Vertex, 0, std::array<float, 8>{1, 0, 0, 0, 0, 1, 0, 0});
        for (u32 table = 0; table < kTables; ++table) upload_table(table);
        for (u32 aspect = 0; aspect < kAspects; ++aspect) change(aspect);
    }

    Trace record() {
        for (u32 draws = 12 + dice_.below(36); draws > 0; --draws) {
            for (u32 changes = dice_.below(3); changes > 0; --changes) change(dice_.below(kAspects));
            if (one_in(6)) upload_table(dice_.below(kTables));
            switch (dice_.below(8)) {
                case 0: draw_screen_pass(); break;
                case 1: draw_mesh(2, 90); break;
                case 2: draw_mesh(1, pick({0.25F, 30.0F})); break;
                case 3:
                case 4: draw_mesh(20, 8); break;
                default: draw_sprites();
            }
        }
        copy(kRandomMainBuffer, random_buffer(4), kRandomBufferBytes);
        return finish();
    }

private:
    static constexpr u32 kAspects = 10;
    static constexpr u32 kTables = 9;

    bool one_in(u32 count) { return dice_.below(count) == 0; }
    template <class Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[dice_.below(values.size())];
    }
    Floats4 four(float low, float high) {
        return {dice_.between(low, high), dice_.between(low, high), dice_.between(low, high), dice_.between(low, high)};
    }

    void change(u32 aspect) {
        switch (aspect) {
            case 0: return change_target();
            case 1: return change_blending();
            case 2: return change_tests();
            case 3: return change_textures();
            case 4: return change_lights();
            case 5: return change_combiners();
            case 6:
                combiners.fog_mode = one_in(12) ? FogMode::Gas : one_in(3) ? FogMode::Fog : FogMode::Off;
                combiners.fog_color = dice_.color();
                combiners.flip_fog_depth = one_in(2);
                combiners.gas = {.attenuation = 0.125F, .inverse_max_density = 1.0F / 256};
                return;
            case 7:
                for (u32 row = 2; row < 8; ++row) set_floats(ShaderStage::Vertex, row, four(-1, 1));
                return set_floats(ShaderStage::Vertex, 8, one_in(2) ? four(0.5F, 1) : Floats4{1, 1, 1, 1});
            case 8: combiners.stages[1].constant = dice_.color(); return;
            default:
                raster.cull = one_in(4) ? CullMode::Clockwise : CullMode::None;
                raster.scissor = {one_in(5) ? pick({ScissorMode::KeepInside, ScissorMode::KeepOutside}) : ScissorMode{},
                                  static_cast<u16>(dice_.below(30)), 13, 70, static_cast<u16>(40 + dice_.below(30))};
        }
    }

    void upload_table(u32 table) {
        const double start = dice_.between(0, 0.5F);
        const auto curve = [=](double x) { return start + x * x / 2; };
        if (table < 6) {
            const u32 number = std::array<u32, 6>{0, 1, 3, 6, table_number(LightTable::Spot), 16}[table];
            return set_light_table(number, pack_light_table(curve, one_in(2)));
        }
        if (table == 6) return set_fog_table(pack_fog_table(curve));
        std::array<u32, 128> words{};
        for (u32& word : words) word = dice_.word();
        if (table == 7) return set_gas_table(std::span(words).first<16>());
        set_procedural_table(ProceduralTable::RgbMap, pack_procedural_table(curve));
        set_procedural_table(ProceduralTable::Color, words);
    }

    void change_target() {
        target.color_address = pick({random_buffer(0), random_buffer(0), random_buffer(2), kRandomMainBuffer});
        target.depth_address = one_in(12) ? random_buffer(0) + 4096 : pick({random_buffer(1), random_buffer(3)});
        target.color_format = static_cast<ColorFormat>(one_in(6) ? dice_.below(5) : 0);
        target.depth_format = static_cast<DepthFormat>(one_in(4) ? pick({0, 2}) : 3);
        target.width = pick({kRandomSide, kRandomSide, 64U});
        target.height = pick({kRandomSide, kRandomSide, 64U, 40U});
        target.top_row_first = !one_in(3);
        target.blocks_of_32 = target.height % 32 == 0 && one_in(10);
        target.color_read = !one_in(12);
        raster.viewport = whole_viewport(target);
    }

    void change_blending() {
        using Factor = BlendFactor;
        const auto function = [&] {
            return BlendFunction{
                one_in(10) ? BlendEquation::ReverseSubtract : BlendEquation::Add,
                pick({Factor::SourceAlpha, Factor::SourceAlpha, Factor::One, Factor::Zero, Factor::DestinationColor}),
                pick({Factor::OneMinusSourceAlpha, Factor::OneMinusSourceAlpha, Factor::One, Factor::SourceColor})};
        };
        merger.rgb = one_in(3)   ? BlendFunction{}
                     : one_in(2) ? BlendFunction{BlendEquation::Add, Factor::SourceAlpha, Factor::OneMinusSourceAlpha}
                                 : function();
        merger.alpha = one_in(4) ? function() : merger.rgb;
        merger.blend = !one_in(10);
        merger.mode = one_in(20) ? pick({MergerMode::GasDensity, MergerMode::ShadowMap}) : MergerMode::Normal;
        merger.write_channel = {true, !one_in(12), true, !one_in(8)};
    }

    void change_tests() {
        const bool has_depth = !one_in(3);
        merger.depth = {has_depth, pick({Compare::Greater, Compare::GreaterEqual, Compare::Less, Compare::Always}),
                        has_depth && !one_in(4)};
        merger.alpha_test = {one_in(4), static_cast<Compare>(2 + dice_.below(6)), dice_.color().a};
        merger.stencil = {.enabled = one_in(4),
                          .function = one_in(4) ? Compare::NotEqual : Compare::Always,
                          .reference = dice_.color().a,
                          .write_mask = pick<u8>({255, 0x0F}),
                          .on_depth_fail = one_in(4) ? StencilOp::Invert : StencilOp::Keep,
                          .on_pass = static_cast<StencilOp>(dice_.below(4))};
    }

    /// Loaded bytes, a buffer that gets drawn into, or the end of the one in main memory and what follows it.
    u32 some_image() {
        return one_in(2) ? texels_ + 8192 * dice_.below(4)
                         : pick({random_buffer(dice_.below(3)), target.color_address, target.depth_address,
                                 kRandomMainBuffer + kRandomBufferBytes - 128});
    }

    void change_textures() {
        for (TextureUnit& unit : textures.units) {
            const Filter filter = one_in(4) ? Filter::Nearest : Filter::Linear;
            const Wrap wrap = pick({Wrap::Repeat, Wrap::ClampToEdge});
            unit = {.enabled = true,
                    .address = some_image(),
                    .width = one_in(10) ? 40U : 32U << dice_.below(2),
                    .height = 32U << dice_.below(2),
                    .format = static_cast<TextureFormat>(one_in(3) ? dice_.below(14) : 0),
                    .magnify = filter,
                    .minify = one_in(8) ? Filter::Nearest : filter,
                    .mip_filter = one_in(3) ? Filter::Nearest : Filter::Linear,
                    .wrap_u = wrap,
                    .wrap_v = one_in(6) ? static_cast<Wrap>(dice_.below(4)) : wrap,
                    .max_level = pick<u8>({0, 2})};
        }
        textures.procedural_enabled = one_in(3);
    }

    void change_lights() {
        const auto color = [&](u32 limit) {
            const Rgba8 bytes = dice_.color();
            return LightColor{static_cast<u16>(bytes.r % limit), static_cast<u16>(bytes.g % limit),
                              static_cast<u16>(bytes.b % limit)};
        };
        lighting = {.enabled = true, .ambient = color(40), .light_count = pick<u8>({1, 2, 4}), .configuration = 8};
        for (Light& light : std::span(lighting.lights).first(4)) {
            light = {.specular0 = color(one_in(6) ? 1 : 150),
                     .specular1 = color(one_in(3) ? 100 : 1),
                     .diffuse = color(150),
                     .ambient = color(one_in(6) ? 30 : 1),
                     .position = {dice_.between(-2, 2), dice_.between(-2, 2), dice_.between(-1, 3)},
                     .spot_direction = {0, 0.5F, 0.5F},
                     .directional = one_in(2),
                     .two_sided = one_in(10),
                     .geometric_factor0 = one_in(12),
                     .spot = one_in(12),
                     .attenuated = one_in(12),
                     .distance_scale = 0.125F};
        }
        for (const LightTable kind : {LightTable::D0, LightTable::D1, LightTable::Fresnel, LightTable::ReflectRed}) {
            lighting.table(kind) = {kind <= LightTable::D1 ? !one_in(6) : one_in(5),
                                    static_cast<TableInput>(one_in(3) ? dice_.below(4) : 0), one_in(3),
                                    one_in(6) ? TableScale::Half : TableScale::One};
        }
        lighting.fresnel_primary_alpha = one_in(4);
        lighting.clamp_highlights = !one_in(3);
    }

    void set_stage(u32 number, CombinerOp op, std::array<CombinerSource, 3> sources) {
        combiners.stages[number].rgb = {op, sources};
        combiners.stages[number].alpha = {op, sources};
    }

    void change_combiners() {
        using Source = CombinerSource;
        combiners.stages = {};
        const Source image = one_in(4) ? pick({Source::Texture1, Source::Texture3}) : Source::Texture0;
        if (one_in(3)) {
            set_stage(0, CombinerOp::MultiplyAdd, {Source::Primary, one_in(2) ? image : Source{}, Source::Secondary});
        } else if (!one_in(6)) {
            set_stage(0, one_in(5) ? CombinerOp::Replace : CombinerOp::Modulate, {image, Source::VertexColor});
        }
        if (one_in(4)) set_stage(1, CombinerOp::AddSigned, {Source::Previous, Source::Constant});
    }

    /// The difference of shifted images, as in an edge detector. Most passes put one texel on each pixel.
    void draw_screen_pass() {
        const auto kept = std::tuple(textures, combiners, merger.alpha_test);
        const bool is_rare = one_in(3);
        std::array<Floats4, 3> maps{};  // offset and scale of each unit
        for (u32 number = 0; number < 3; ++number) {
            TextureUnit& unit = textures.units[number];
            unit = {.enabled = true,
                    .address = number != 0 && !one_in(3) ? textures.units[0].address : some_image(),
                    .width = pick({target.width, target.width, 32U, 128U}),
                    .height = pick({target.height, target.height, 32U, 128U})};
            if (is_rare && one_in(6)) unit.wrap_v = Wrap::Repeat;
            if (is_rare && one_in(6)) unit.format = TextureFormat::Rgb565;
            for (u32 axis = 0; axis < 2; ++axis) {
                const auto size = static_cast<float>(axis == 0 ? unit.width : unit.height);
                const float part = is_rare ? pick({0.25F, 0.5F, 127.0F / 256, 129.0F / 256}) : 0;
                maps[number][axis] = (static_cast<float>(dice_.below(11)) - 5 + part) / size;
                maps[number][2 + axis] = static_cast<float>(axis == 0 ? target.width : target.height) / size;
            }
        }
        combiners.stages = {};
        if (!one_in(5)) combiners.fog_mode = FogMode::Off;
        set_stage(0, pick({CombinerOp::Subtract, CombinerOp::Replace}),
                  {CombinerSource::Texture0, CombinerSource::Texture1});
        if (one_in(2))
            set_stage(1, CombinerOp::Modulate,
                      {CombinerSource::Previous, pick({CombinerSource::Texture2, CombinerSource::VertexColor})});
        merger.alpha_test = {!one_in(4), static_cast<Compare>(2 + dice_.below(6)), pick<u8>({0, 10, 128})};
        cover([&](float x, float y) {
            const auto u = [&](u32 unit) { return maps[unit][0] + x * maps[unit][2]; };
            const auto v = [&](u32 unit) { return maps[unit][1] + y * maps[unit][3]; };
            return RigVertex{
                .position = {0, 0, -0.25F - x / 2, 1}, .uv0 = {u(0), v(0)}, .uv12 = {u(1), v(1), u(2), v(2)}};
        });
        std::tie(textures, combiners, merger.alpha_test) = kept;
    }

    RigVertex some_vertex() {
        return {{0, 0, -dice_.between(0, 1), 1},
                one_in(3) ? Floats4{1, 1, 1, 1} : four(0, 1),
                four(-1, 2),
                four(-1, 2),
                four(-0.5F, 1),
                {dice_.between(-1, 1), dice_.between(-1, 1), 2, static_cast<float>(2 * dice_.below(4))}};
    }

    /// Upright quads, whose colour is flat in all channels or in all but one.
    void draw_sprites() {
        std::vector<RigVertex> corners;
        const bool fades = one_in(3);
        for (u32 sprites = 1 + dice_.below(6); sprites > 0; --sprites) {
            const RigVertex first = some_vertex();
            const Floats4 place = four(-12, kRandomSide);
            const Floats4 size = four(1, 44);
            const u32 fading = dice_.below(4);
            for (const u32 corner : {0, 1, 2, 2, 1, 3}) {
                const auto x = static_cast<float>(corner & 1);
                const auto y = static_cast<float>(corner >> 1);
                RigVertex vertex = first;
                vertex.uv0 = {first.uv0[0] + x * size[2] / 32, first.uv0[1] + y * size[3] / 32};
                if (fades && corner == 3) vertex.color[fading] = 0;
                corners.push_back(at(place[0] + x * size[0], place[1] + y * size[1], vertex));
            }
        }
        draw(corners);
    }

    /// Triangles in perspective, which may cross the near plane.
    void draw_mesh(u32 triangles, float reach) {
        std::vector<RigVertex> corners;
        const RigVertex shared = some_vertex();
        const bool is_flat = one_in(2);
        for (; triangles > 0; --triangles) {
            const Floats4 centre = four(-4, kRandomSide);
            for (u32 corner = 0; corner < 3; ++corner) {
                RigVertex vertex = some_vertex();
                if (is_flat) vertex.color = shared.color;
                if (!one_in(12)) vertex.view[3] = shared.view[3];
                vertex.position[3] = dice_.between(0.875F, 3);
                const Floats4 offset = four(-reach, reach);
                corners.push_back(at(centre[0] + offset[0], centre[1] + offset[1], vertex));
            }
        }
        draw(corners);
    }

    Dice dice_;
    u32 texels_ = 0;
};

}  // namespace

Trace game_trace(u32 seed) { return GameRig(seed).record(); }

}  // namespace pica200::test
