// Within one command list, each draw must act as if all before it had finished and nothing of them were remembered.
#include "pica200/base/error.h"
#include "pica200/lut/table.h"
#include "pica200/pica/registers/geometry_fields.h"
#include "support/catch.h"
#include "support/random_states.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

constexpr std::array kListThreads{1U, 2U, 3U, 5U};

/// The same events, with each write of a command list made by the CPU instead.
std::vector<TraceEvent> without_lists(const Trace& trace) {
    std::vector<TraceEvent> events;
    Gpu gpu({.threads = 1});
    const auto on_event = [&](const TraceEvent& event) {
        const auto* write = std::get_if<RegisterWrite>(&event);
        if (write == nullptr || write->address < io::kInternalBase) events.push_back(event);
    };
    const auto on_register = [&](u32 id, u32 value, u32 byte_mask) {
        if (id < reg::kFirstRasterizer || (id >= reg::kListSize && id <= reg::kListJump + 1)) return;
        for (u32 byte = 0; byte < 4; ++byte) {
            if (bit_field(byte_mask, byte, 1) == 0) value ^= (value ^ gpu.registers()[id]) & 0xFFU << 8 * byte;
        }
        events.emplace_back(RegisterWrite{io::kInternalBase + 4 * id, value});
    };
    gpu.replay(trace, {.on_event = on_event, .on_register = on_register});
    return events;
}

/// Gives each draw a new Gpu, which gets the registers and the memory of the one before.
Bytes buffers_with_a_gpu_for_each_draw(const Trace& trace) {
    Gpu gpu({.threads = 1});
    std::vector<RegisterWrite> writes;
    std::vector<MemoryLoad> loads;
    for (const TraceEvent& event : without_lists(trace)) {
        if (const auto* load = std::get_if<MemoryLoad>(&event)) gpu.load(loads.emplace_back(*load).address, load->data);
        const auto* write = std::get_if<RegisterWrite>(&event);
        if (write == nullptr) continue;
        if (write->address == io::kInternalBase + 4 * reg::kDrawArrays) {
            Gpu next({.threads = 1});
            for (const MemoryLoad& load : loads) next.load(load.address, load.data);
            next.load(kVramStart, SharedBytes(buffers_of_random_trace(gpu)));
            next.load(kRandomMainBuffer, SharedBytes::copy_of(gpu.memory(kRandomMainBuffer, kRandomBufferBytes)));
            for (const RegisterWrite& earlier : writes) next.write(earlier.address, earlier.value);
            gpu = std::move(next);
        } else if (write->address >= io::kInternalBase) {
            writes.push_back(*write);
        }
        gpu.write(write->address, write->value);
    }
    return buffers_of_random_trace(gpu);
}

/// Replays on a new Gpu for each number of threads. All must count and report the same.
void check_with_any_threads(const Trace& trace, const std::function<void(Gpu&)>& check) {
    std::string first;
    for (const u32 threads : kListThreads) {
        CAPTURE(threads);
        Gpu gpu({.threads = threads});
        gpu.replay(trace);
        if (first.empty()) first = tally_of(gpu);
        CHECK(tally_of(gpu) == first);
        check(gpu);
    }
}

void check_against_separate_gpus(const Trace& trace) {
    const Bytes expected = buffers_with_a_gpu_for_each_draw(trace);
    check_with_any_threads(trace, [&](Gpu& gpu) {
        const Bytes drawn = buffers_of_random_trace(gpu);
        const auto first_wrong_byte = std::ranges::mismatch(drawn, expected).in1 - drawn.begin();
        CHECK(first_wrong_byte == std::ssize(drawn));
    });
}

/// A quad over the target is drawn at once if it is the first. With a third triangle, of no area, it waits like others.
void cover_and_wait(Rig& rig, RigVertex vertex) {
    std::vector<RigVertex> corners;
    for (const u32 corner : {0, 1, 2, 3, 3}) {
        const auto [u, v] = std::array{corner % 2, corner / 2};
        vertex.uv0 = {static_cast<float>(u), static_cast<float>(v)};
        corners.push_back(
            rig.at(static_cast<float>(u * rig.target.width), static_cast<float>(v * rig.target.height), vertex));
    }
    rig.draw(corners, Topology::Strip);
}

RigVertex colored_at(Rgba8 color, float nearness) {
    RigVertex vertex = colored(color);
    vertex.position[2] = -nearness;
    return vertex;
}

/// Every draw adds its colour to a 64x64 target, so the result counts the draws.
class AddingRig : public Rig {
public:
    AddingRig() : Rig(64, 64) { merger.rgb.destination = merger.alpha.destination = BlendFactor::One; }

    void add_ones(u32 draws) {
        while (draws-- > 0) cover_and_wait(*this, colored({1, 1, 1, 1}));
    }
};

bool is_filled_with(const Gpu& gpu, u32 address, u8 value) {
    return std::ranges::equal(gpu.memory(address, 4 * 64 * 64), Bytes(4 * 64 * 64, value));
}

/// Draws that leave these bytes at the start of the target. Until the last of them they are inverted.
void draw_bytes(Rig& rig, ByteView bytes) {
    Bytes image(4 * 64 * 64);
    std::ranges::copy(bytes, image.begin());
    rig.textures.units[0] = {.enabled = true, .address = rig.load(SharedBytes(image)), .width = 64, .height = 64};
    rig.show_source(CombinerSource::Texture0);
    rig.merger.blend = false;
    for (u32 left = 11; left > 0; --left) {
        rig.merger.logic_op = left == 1 ? LogicOp::Copy : LogicOp::CopyInverted;
        cover_and_wait(rig, {});
    }
    rig.show_source(CombinerSource::VertexColor);
}

std::string refusal_of(Gpu& gpu, const Trace& trace) {
    try {
        gpu.replay(trace);
    } catch (const Error& error) {
        return error.problem().place + ": " + error.problem().cause;
    }
    return {};
}

/// The least work limit that lets one thread run the trace.
u64 steps_of(const Trace& trace) {
    u64 too_few = 0;
    for (u64 step = 1 << 17; step != 0; step /= 2) {
        Gpu gpu({.threads = 1, .work_limit = too_few + step});
        if (!refusal_of(gpu, trace).empty()) too_few += step;
    }
    return too_few + 1;
}

}  // namespace

TEST_CASE("A list of game-like draws gives what a new Gpu for each draw gives") {
    const u32 seed = GENERATE(range(100U, 108U));
    CAPTURE(seed);
    check_against_separate_gpus(game_trace(seed));
}

TEST_CASE("A draw notices the one register or table that has changed since the last") {
    Dice dice(21);
    Rig rig(kRandomSide, kRandomSide);
    rig.target.depth_address = random_buffer(1);
    const std::vector<Rgba8> noise = random_texels(dice, kRandomBufferBytes / 2);
    const u32 texels = rig.load(SharedBytes::copy_of(raw_bytes(noise)));
    rig.copy(texels, kVramStart, 2 * kRandomBufferBytes);

    // Every unit has a share in the colour.
    for (TextureUnit& unit : rig.textures.units)
        unit = {.enabled = true,
                .address = texels,
                .width = 16,
                .height = 16,
                .wrap_u = Wrap::ClampToBorder,
                .max_level = 1};
    rig.textures.procedural_enabled = rig.lighting.enabled = true;
    rig.lighting.lights[0] = {{90, 90, 90}, {60, 60, 60}, {90, 90, 90}, {}, {1, 1, 1}, {0, 0, 0.5F}};
    rig.lighting.table(LightTable::D0).enabled = rig.lighting.lights[0].attenuated = true;
    for (u32 number = 0; number < kStageCount; ++number) {
        const std::array sources{number == 0 ? CombinerSource::Buffer : CombinerSource::Previous,
                                 static_cast<CombinerSource>(1 + number), CombinerSource::Constant};
        rig.combiners.stages[number] = {
            {CombinerOp::Interpolate, sources}, {CombinerOp::Interpolate, sources}, {200, 200, 200, 200}};
    }
    rig.combiners.fog_mode = FogMode::Fog;
    rig.merger.rgb = {BlendEquation::Add, BlendFactor::ConstantColor, BlendFactor::OneMinusSourceAlpha};
    rig.merger.blend_color = {200, 200, 200, 200};
    rig.merger.depth = {};
    rig.merger.stencil = {.enabled = true, .on_pass = StencilOp::Replace};
    const ProceduralState procedural{.noise = true};
    rig.set(procedural);
    const auto upload = [&](u32 table) {
        const auto curve = [low = dice.between(0.5F, 0.75F)](double x) { return low + x / 4; };
        if (table < 2) rig.set_light_table(16 * table, pack_light_table(curve, false));
        if (table == 2) rig.set_fog_table(pack_fog_table(curve));
        if (table == 3) rig.set_procedural_table(ProceduralTable::RgbMap, pack_procedural_table(curve));
        std::array<u32, 128> words{};
        for (u32& word : words) word = dice.word();
        if (table == 4) rig.set_procedural_table(ProceduralTable::Color, words);
    };
    for (u32 table = 0; table < 5; ++table) upload(table);

    // Each draw has 4x4 pixels to itself.
    std::vector<RigVertex> corners;
    for (u32 n = 0; n < kRandomSide * kRandomSide / 4; ++n) {
        const u32 cell = n / 4;
        const std::array place{cell % 24 + n % 2, cell / 24 + n / 2 % 2};
        const float u = dice.between(-0.25F, 1);
        const float v = dice.between(0, 1);
        corners.push_back(rig.at(4.0F * place[0], 4.0F * place[1], {.uv0 = {u, v, 1}, .uv12 = {u, v, v, u}}));
    }
    rig.send_state();
    rig.set_mesh(corners);
    u32 draws = 0;
    const auto draw = [&] { rig.draw_arrays(4 * draws++, 4, Topology::Strip); };
    draw();
    for (u32 table = 0; table < 5; ++table) upload(table), draw();
    for (const auto& registers :
         {encode_registers(rig.raster), encode_registers(rig.target), encode_registers(rig.merger),
          encode_registers(rig.textures), encode_registers(procedural), encode_registers(rig.lighting),
          encode_registers(rig.combiners)}) {
        for (const auto [id, value] : registers) {
            if (id >= 0x150 && id < 0x1C0) continue;  // the lights that are off
            // Addresses and sizes change only a little, which keeps them within memory.
            const bool is_address = value - kVramStart / 8 < (kMainMemoryStart + kMainMemorySize - kVramStart) / 8;
            const bool is_size = id == 0x082 || id == 0x092 || id == 0x09A || id == 0x11E;
            for (const u32 written : {value ^ (is_address || is_size ? 8 : dice.word()), value}) {
                rig.write_register(id, written);
                draw();
            }
        }
    }
    check_against_separate_gpus(rig.finish());
}

TEST_CASE("Draws keep their order when the same bytes become another target") {
    const std::vector<std::function<void(Framebuffer&)>> changes{
        [](auto& target) { target.top_row_first = false; },
        [](auto& target) { target.blocks_of_32 = true; },
        [](auto& target) { std::swap(target.width, target.height); },
        [](auto& target) { target.height -= 24; },
        [](auto& target) { target.color_format = ColorFormat::Rgb565; },
        [](auto& target) { target.depth_format = DepthFormat::D16; },
        [](auto& target) {
            target.height *= 2, target.color_format = ColorFormat::Rgb565, target.depth_format = DepthFormat::D16;
        },
        [](auto& target) { target.color_address += 4096; },
        [](auto& target) { target.depth_address += 4096; },
        [](auto& target) { target.depth_address = target.color_address + 4096; },
        [](auto& target) { std::swap(target.color_address, target.depth_address); }};
    for (u32 round = 0; round < changes.size(); ++round) {
        Dice dice(round);
        Rig rig(32, 64);  // so small that the first draw still waits when the second comes
        rig.target.depth_address = random_buffer(1);
        rig.merger.rgb.destination = BlendFactor::OneMinusSourceColor;
        rig.merger.depth = {true, Compare::NotEqual};
        const Framebuffer usual = rig.target;
        for (u32 draw = 0; draw < 6; ++draw) {
            rig.target = usual;
            if (draw % 2 == 1) changes[round](rig.target);
            rig.raster.viewport = whole_viewport(rig.target);
            cover_and_wait(rig, colored_at(dice.color(), draw % 4 < 2 ? 0.25F : 0.75F));
        }
        CAPTURE(round);
        check_against_separate_gpus(rig.finish());
    }
}

TEST_CASE("Draws keep their order when buffers and textures change roles") {
    struct Roles {
        u32 color = 0;  ///< 0 for none
        u32 depth = 0;
        u32 texture = 0;
    };
    constexpr u32 kA = random_buffer(0);
    constexpr u32 kB = random_buffer(1);
    constexpr u32 kC = random_buffer(2);
    constexpr u32 kHalf = 4096;
    const std::vector<std::vector<Roles>> lists{{{}},
                                                {{0, kA}, {kA + kHalf}},
                                                {{kA}, {0, kA + kHalf}},
                                                {{kA, kB}, {0, kB}, {kA, kB, kA}},
                                                {{kA, kB}, {kA}, {kA, 0, kB}},
                                                {{kA, 0, kB}, {kA, kB}, {kA, 0, kC}}};
    const Filter filter = GENERATE(Filter::Nearest, Filter::Linear);
    Dice dice(22);
    const std::vector<Rgba8> noise = random_texels(dice, 3 * kRandomBufferBytes / 4);
    for (u32 round = 0; round < lists.size(); ++round) {
        Rig rig(32, 64);
        rig.copy(rig.load(SharedBytes::copy_of(raw_bytes(noise))), kA, 3 * kRandomBufferBytes);
        rig.merger.rgb.destination = BlendFactor::OneMinusSourceColor;
        for (const auto [color, depth, texture] : lists[round]) {
            rig.target.color_address = color;
            rig.target.depth_address = depth;
            rig.target.color_write = color != 0;
            rig.merger.depth = {depth != 0, Compare::Always, depth != 0};
            TextureUnit& unit =
                rig.textures.units[0] = {.enabled = true, .address = texture, .width = 32, .height = 64};
            unit.magnify = unit.minify = filter;
            rig.show_source(texture != 0 ? CombinerSource::Texture0 : CombinerSource::VertexColor);
            // Texel on pixel, but from rows that are drawn earlier. Three such triangles are small enough to wait.
            std::vector<RigVertex> corners(3, colored_at(dice.color(), dice.between(0.25F, 0.75F)));
            for (u32 k = 0; k < 3; ++k) {
                const auto [x, y] = std::array{k == 1 ? 1.0F : 0, k == 2 ? 1.0F : 0};
                corners[k].uv0 = {x, y + 0.25F};
                corners[k] = rig.at(32 * x, 64 * y, corners[k]);
            }
            rig.draw(corners);
        }
        CAPTURE(filter, round);
        check_against_separate_gpus(rig.finish());
    }
}

TEST_CASE("Draws of few triangles and of many can follow each other") {
    AddingRig rig;
    rig.target = rig.allocate_target(64, 256, ColorFormat::Rgba8);
    rig.raster.viewport = whole_viewport(rig.target);
    rig.dot_each(std::vector<RigVertex>(100));
    rig.draw(std::array{rig.at(0, 200), rig.at(9, 200), rig.at(0, 240)});
    check_with_any_threads(rig.finish(), [](Gpu& gpu) { CHECK(gpu.counters().fragments == 100 + 9 * 40 / 2); });
}

TEST_CASE("A draw that the one before it hides shows nothing of an uncleared buffer") {
    Rig rig(32, 32);
    rig.merger.depth = {true, Compare::Greater};
    rig.target.color_write = false;
    cover_and_wait(rig, colored_at({}, 0.75F));
    rig.target.color_write = true;
    rig.target.color_address = random_buffer(3);
    rig.merger.rgb.destination = BlendFactor::One;
    cover_and_wait(rig, colored_at({9, 9, 9, 9}, 0.25F));
    check_with_any_threads(rig.finish(), [](Gpu& gpu) { CHECK(gpu.diagnostics().empty()); });
}

TEST_CASE("Listeners and watched pixels see each draw of a list as soon as it is made") {
    AddingRig rig;
    rig.add_ones(5);
    const Trace trace = rig.finish();
    Gpu gpu({.threads = 2});
    gpu.replay(trace, {.watch = {{0, 3, 7}}});
    CHECK(gpu.history().size() == 5);
    u32 stale = 0;
    gpu.replay(trace, {.on_register = [&](u32 /*id*/, u32 /*value*/, u32 /*byte_mask*/) {
                   stale += gpu.counters().fragments != 4096 * gpu.counters().draws ? 1 : 0;
               }});
    CHECK(stale == 0);
}

TEST_CASE("The register of the densest gas counts the draws since it was last written") {
    const auto trace_of = [](u32 earlier_draws) {
        Rig rig(64, 64);
        rig.merger.mode = MergerMode::GasDensity;
        for (u32 draw = 0; draw < earlier_draws; ++draw) cover_and_wait(rig, colored({200, 200, 200, 200}));
        rig.write_register(reg::kGasMaxFeedback, 0);
        rig.target.color_address += 0x10000;
        for (u32 draw = 0; draw < 11; ++draw) cover_and_wait(rig, colored({3, 3, 3, 3}));
        return rig.finish();
    };
    for (const u32 earlier_draws : {0, 11})
        check_with_any_threads(trace_of(earlier_draws),
                               [](Gpu& gpu) { CHECK(gpu.registers()[reg::kGasMaxFeedback] == 33); });
}

TEST_CASE("Draws into main memory are kept when the host moves that memory") {
    // Each texture starts in the memory that is mapped so far, and ends beyond it.
    constexpr u32 kTarget = kMainMemoryStart + (5 << 20);
    AddingRig rig;
    rig.target.color_address = kTarget;
    rig.combiners.stages[0].rgb = {CombinerOp::Add, {CombinerSource::VertexColor, CombinerSource::Texture0}};
    for (u32 mebibytes = 6; mebibytes <= 12; mebibytes += 2) {
        rig.textures.units[0] = {
            .enabled = true, .address = kMainMemoryStart + (mebibytes << 20) - 128, .width = 8, .height = 8};
        rig.add_ones(11);
    }
    check_with_any_threads(rig.finish(), [](Gpu& gpu) { CHECK(is_filled_with(gpu, kTarget, 44)); });
}

TEST_CASE("Vertices, indices and commands can be what the draws before them have drawn") {
    constexpr u32 kData = kMainMemoryStart + (1 << 20);
    Rig rig(64, 64);
    rig.target.color_address = kData;
    const RigVertex grey = colored({7, 7, 7, 7});
    const std::array corners{rig.at(0, 0, grey), rig.at(128, 0, grey), rig.at(0, 128, grey)};
    const auto prepare = [&](ByteView drawn, std::span<const RigVertex> loaded) {
        draw_bytes(rig, drawn);
        rig.send_state();
        rig.set_mesh(loaded);
    };
    const auto draw_triangle = [&](u32 trigger) {
        for (const auto [id, value] : encode_registers(DrawRange{kData - kMainMemoryStart, false, 3}))
            rig.write_register(id, value);
        rig.write_register(reg::kRestartPrimitive, 1);
        rig.write_register(trigger, 1);
    };
    SECTION("vertices") {
        prepare(raw_bytes(corners), std::array<RigVertex, 3>{});
        rig.write_register(fields::kFirstArrayId, kData - kMainMemoryStart);
        draw_triangle(reg::kDrawArrays);
    }
    SECTION("indices") {
        prepare(Bytes{2, 0, 1}, corners);
        draw_triangle(reg::kDrawElements);
    }
    SECTION("commands") {
        CommandList list;
        list.write(reg::kVertexCount, 3);
        list.write(reg::kRestartPrimitive, 1);
        list.write(reg::kDrawArrays, 1);
        const SharedBytes commands = list.finish();
        prepare(commands.view(), corners);
        rig.write_register(reg::kListSize + 1, static_cast<u32>(commands.size() / 8));
        rig.write_register(reg::kListAddress + 1, kData / 8);
        rig.write_register(reg::kListJump + 1, 1);
    }
    check_with_any_threads(rig.finish(), [](Gpu& gpu) { CHECK(is_filled_with(gpu, kData, 7)); });
}

TEST_CASE("In a long list, a diagnostic names its own draw, and counts only draws that made a fragment") {
    AddingRig rig;
    u32 with_fragments = 0;
    for (u32 draw = 0; draw < 40; ++draw) {
        // From draw 8 on, every other one uses a fog table that was never uploaded.
        const bool is_fogged = draw >= 8 && draw % 2 == 0;
        rig.combiners.fog_mode = is_fogged ? FogMode::Fog : FogMode::Off;
        if (is_fogged && draw % 3 != 0) {
            // A long sliver that passes between the centres of pixels, or a triangle beside the target.
            const float x = draw % 3 == 1 ? 0 : 100;
            rig.draw(std::array{rig.at(x + 0.25F, 0), rig.at(x + 60.25F, 60), rig.at(x + 60.5F, 60)});
            continue;
        }
        rig.merger.alpha_test = {draw == 12, Compare::Equal, 0};
        rig.add_ones(1);
        ++with_fragments;
    }
    check_with_any_threads(rig.finish(), [&](Gpu& gpu) {
        const auto found = std::ranges::find(gpu.diagnostics(), "table-not-uploaded", &Diagnostic::rule);
        REQUIRE(found != gpu.diagnostics().end());
        CHECK(found->draw == 12);
        CHECK(found->count == 5);
        CHECK(gpu.counters().draws == 40);
        CHECK(gpu.counters().fragments == 4096 * with_fragments);
        CHECK(gpu.counters().fragments_passed == 4096 * (with_fragments - 1));
    });
}

TEST_CASE("The work limit is met at the same draw with any number of threads") {
    AddingRig rig;
    rig.add_ones(30);
    const Trace trace = rig.finish();
    // A draw costs 4,096 steps, as many again for its pixels, and a little more.
    for (u64 limit = 20'000; limit < 200'000; limit += 14'500) {
        std::string first;
        for (const u32 threads : kListThreads) {
            CAPTURE(limit, threads);
            Gpu gpu({.threads = threads, .work_limit = limit});
            const std::string refusal = refusal_of(gpu, trace);
            if (first.empty()) first = refusal;
            CHECK_THAT(refusal, has_text("needs more than"));
            CHECK(refusal == first);
            CHECK(gpu.counters().draws <= limit / 8192);
        }
    }
}

TEST_CASE("A frame that just meets the work limit runs, and one step less is refused, with any number of threads") {
    AddingRig rig;
    SECTION("quads") { rig.add_ones(4); }
    SECTION("single pixels") { rig.dot_each(std::vector<RigVertex>(100)); }
    const Trace trace = rig.finish();
    const u64 steps = steps_of(trace);
    // The last step is not always a draw's, so try some way below too.
    for (const u64 limit : {steps, steps - 1, steps - 50, steps - 3000}) {
        Gpu alone({.threads = 1, .work_limit = limit});
        Gpu shared({.threads = 2, .work_limit = limit});
        CAPTURE(steps, limit);
        CHECK(refusal_of(shared, trace) == refusal_of(alone, trace));
    }
}

TEST_CASE("A sliver counts as work by the sides of its box, though it makes no fragment") {
    const auto steps_with = [](float length) {
        Rig rig(64, 64);
        rig.draw(std::array{rig.at(0.25F, 0), rig.at(length + 0.25F, length), rig.at(length + 0.5F, length)});
        return steps_of(rig.finish());
    };
    CHECK(steps_with(60) - steps_with(10) == 2 * 50);
}

TEST_CASE("An error in the middle of a list keeps the draws before it, and the Gpu can be used again") {
    const u32 draws = GENERATE(3U, 21U);
    AddingRig rig;
    rig.add_ones(draws);
    SECTION("a texture outside memory") {
        rig.textures.units[0] = {.enabled = true, .address = 0x1000, .width = 8, .height = 8};
        rig.show_source(CombinerSource::Texture0);
    }
    SECTION("too many vertices") {
        rig.write_register(reg::kVertexCount, ~0U);
        rig.write_register(reg::kDrawArrays, 1);
    }
    rig.add_ones(5);
    const Trace broken = rig.finish();
    AddingRig next;
    next.add_ones(10);
    const Trace sound = next.finish();
    for (const u32 threads : kListThreads) {
        CAPTURE(threads);
        Gpu gpu({.threads = threads});
        CHECK_THAT(refusal_of(gpu, broken), has_text("frame 0, draw " + std::to_string(draws) + ":"));
        CHECK(gpu.counters().fragments == 4096 * draws);
        CHECK(is_filled_with(gpu, rig.target.color_address, static_cast<u8>(draws)));
        gpu.replay(sound);
        CHECK(is_filled_with(gpu, next.target.color_address, 10));
        CHECK(gpu.counters().fragments == 4096 * 10);
    }
}

}  // namespace pica200::test
