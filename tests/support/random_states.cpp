#include "support/random_states.h"

#include "support/rig.h"

namespace pica200::test {
namespace {

constexpr u32 kArithmeticSlots = 12;

template <class State>
State random_state(Dice& dice) {
    RegisterFile registers{};
    for (u32& value : registers) value = dice.word();
    return decode_registers<State>(registers);
}

template <std::size_t Size>
std::array<u32, Size> random_words(Dice& dice) {
    std::array<u32, Size> words{};
    for (u32& word : words) word = dice.word();
    return words;
}

void upload_random_tables(Rig& rig, Dice& dice) {
    for (u32 number = 0; number < kLightTableNumbers; ++number) rig.set_light_table(number, random_words<256>(dice));
    for (u32 table = 0; table < 6; ++table)
        rig.set_procedural_table(static_cast<ProceduralTable>(table), random_words<256>(dice));
    rig.set_fog_table(random_words<128>(dice));
    rig.set_gas_table(random_words<16>(dice));
}

/// r0 to r3 become the colour, coordinates and quaternion, after instructions that may branch.
void use_random_shader(Rig& rig, Dice& dice) {
    constexpr std::array<const char*, 16> kOperations{"add", "mul", "dp3", "dp4", "dph", "dst", "sge", "slt",
                                                      "max", "min", "ex2", "lg2", "rcp", "rsq", "flr", "litp"};
    const auto temporary = [&] {
        std::string name = "r" + std::to_string(dice.below(4)) + ".";
        for (int lane = 0; lane < 4; ++lane) name += "xyzw"[dice.below(4)];
        return name;
    };
    std::string code =
        "mov r0, v1\nmov r1, v2\nmov r2, v3\nmov r3, v4\nmova a0.xy, v5\ncmp v5, lt, ge, r1\nifc cmp.x || cmp.y\n";
    for (u32 slot = 0; slot < kArithmeticSlots; ++slot) {
        const u32 operation = dice.below(kOperations.size());
        code += kOperations[operation] + (" " + temporary().substr(0, 4));
        code += ", " + (dice.below(4) == 0 ? "-c2[a0.x]" : temporary());
        if (operation < 10) code += ", " + temporary();
        code += slot == 3 ? "\n.else\n" : slot == 7 ? "\n.end\n" : "\n";
    }
    rig.use_shader(rig_shader(code + "mov tint, r0\nmov o2.xyz, r1\nmov o3, r2\nmov o4, r3"));
    std::array<float, 32> uniforms{};
    for (float& value : uniforms) value = dice.between(-2, 2);
    rig.set_floats(ShaderStage::Vertex, 0, uniforms);
}

void choose_random_textures(Rig& rig, Dice& dice, u32 address) {
    rig.textures = random_state<TextureState>(dice);
    for (TextureUnit& unit : rig.textures.units) {
        unit.enabled = dice.below(8) != 0;
        unit.address = dice.below(8) == 0 ? kVramStart : address;
        unit.width = dice.below(4) == 0 ? 1 + dice.below(64) : 8 << dice.below(4);
        unit.height = dice.below(4) == 0 ? 1 + dice.below(64) : 8 << dice.below(4);
        unit.lod_bias /= 8;
        unit.min_level %= 2;
    }
    for (u32& face : rig.textures.cube_faces) face = address + 8 * dice.below(1024);
    rig.set(random_state<ProceduralState>(dice));
}

/// Settings that would hide everything else, such as a test that never passes, are made rare.
void choose_random_state(Rig& rig, Dice& dice) {
    const auto rarely = [&] { return dice.below(5) == 0; };
    rig.raster.cull = static_cast<CullMode>(dice.below(4));
    rig.raster.scissor = {static_cast<ScissorMode>(dice.below(4)), static_cast<u16>(dice.below(40)),
                          static_cast<u16>(dice.below(40)), static_cast<u16>(dice.below(128)),
                          static_cast<u16>(dice.below(128))};
    rig.raster.depth_map.w_buffer = rarely();
    rig.raster.clip_plane_enabled = rarely();
    rig.raster.clip_plane = {dice.between(-1, 1), dice.between(-1, 1), 0, 0.5F};
    rig.merger = random_state<MergerState>(dice);
    rig.merger.alpha_test.enabled = rarely();
    rig.merger.stencil.enabled = rarely();
    if (!rarely()) rig.merger.mode = MergerMode::Normal;
    if (!rarely()) rig.merger.write_channel.fill(true);
    if (dice.below(2) == 0) {
        rig.merger.blend = true;
        rig.merger.rgb = rig.merger.alpha = {};
    }
    rig.lighting = random_state<LightingState>(dice);
    rig.lighting.enabled = !rarely();
    for (Light& light : rig.lighting.lights) {
        if (!rarely()) light.position = {dice.between(-2, 2), dice.between(-2, 2), dice.between(-2, 2)};
        for (LightColor* color : {&light.specular0, &light.specular1, &light.diffuse, &light.ambient}) {
            for (u16& channel : *color) channel /= 16;
        }
    }
    rig.lighting.ambient = {};
    rig.combiners = random_state<CombinerState>(dice);
    for (u32 number = 0; number < kStageCount; ++number) {
        if (rarely()) continue;
        const auto unit = [&] { return static_cast<CombinerSource>(dice.below(7)); };
        const CombinerSource first = number == 0 ? unit() : CombinerSource::Previous;
        rig.combiners.stages[number].rgb = {CombinerOp::Interpolate, {first, unit(), unit()}};
        rig.combiners.stages[number].alpha = {CombinerOp::AddSigned, {first, unit()}};
    }
}

std::vector<RigVertex> random_triangles(const Rig& rig, Dice& dice) {
    const bool small = dice.below(3) == 0;
    std::vector<RigVertex> vertices(small ? 7500 : 36);
    const float reach = small ? 3 : 70;
    float x = 0;
    float y = 0;
    for (std::size_t number = 0; number < vertices.size(); ++number) {
        auto values = std::bit_cast<std::array<float, 24>>(RigVertex{});
        for (float& value : values)
            value = dice.below(400) == 0 ? std::bit_cast<float>(dice.word()) : dice.between(-1, 2);
        auto vertex = std::bit_cast<RigVertex>(values);
        if (number % 3 == 0) {
            x = dice.between(0, kRandomSide);
            y = dice.between(0, kRandomSide);
        }
        const float w = dice.between(0.5F, 2);
        vertex.position = {0, 0, w * dice.between(-1.0625F, 0.0625F), w};
        const std::array offset{dice.between(-reach, reach), dice.between(-reach, reach)};
        vertices[number] = rig.at(x + offset[0], y + offset[1], vertex);
        if (dice.below(100) == 0) vertices[number].position[dice.below(4)] = values[0] * 64;
    }
    return vertices;
}

}  // namespace

Trace wild_trace(u32 seed) {
    Dice dice(seed);
    Rig rig(kRandomSide, kRandomSide);
    rig.target.color_address = kVramStart;
    rig.target.depth_address = seed % 16 == 15 ? kVramStart + 4096 : random_buffer(1);
    rig.target.color_format = static_cast<ColorFormat>(seed % 2 == 0 ? 0 : dice.below(5));
    rig.target.depth_format = static_cast<DepthFormat>(seed % 3 == 0 ? dice.below(4) : 3);
    rig.target.top_row_first = dice.below(4) != 0;
    rig.target.blocks_of_32 = dice.below(4) == 0;
    if (seed % 8 == 7) rig.target.height -= dice.below(8);
    const u32 noise = rig.load(SharedBytes::copy_of(raw_bytes(random_words<kRandomBufferBytes / 2>(dice))));
    rig.copy(noise, kVramStart, 2 * kRandomBufferBytes);
    upload_random_tables(rig, dice);
    for (int draw = 0; draw < 3; ++draw) {
        use_random_shader(rig, dice);
        choose_random_textures(rig, dice, noise);
        choose_random_state(rig, dice);
        rig.draw(random_triangles(rig, dice));
    }
    return rig.finish();
}

Bytes buffers_of_random_trace(const Gpu& gpu) {
    const ByteView bytes = gpu.memory(kVramStart, 5 * kRandomBufferBytes);
    return {bytes.begin(), bytes.end()};
}

std::string tally_of(const Gpu& gpu) {
    std::string text;
    for (const u64 count : std::bit_cast<std::array<u64, sizeof(Counters) / sizeof(u64)>>(gpu.counters()))
        text += std::to_string(count) + " ";
    for (const Diagnostic& diagnostic : gpu.diagnostics()) text += "\n" + to_string(diagnostic);
    return text;
}

}  // namespace pica200::test
