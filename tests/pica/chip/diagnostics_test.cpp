// Each rule has a trace that breaks it and a twin, differing in that alone, that raises nothing at all.
#include <map>
#include <set>

#include "pica200/base/error.h"
#include "pica200/base/files.h"
#include "pica200/pica/language/instruction.h"
#include "support/catch.h"
#include "support/rig.h"

namespace pica200::test {
namespace {

using Scenario = std::function<void(Rig& rig, bool broken)>;

/// For what a Recorder cannot be made to write.
using RawScenario = std::function<void(Gpu& gpu, bool broken)>;

void draw_with_shader(Rig& rig, const std::string& code, const std::string& procedures = {}) {
    rig.use_shader(".out clip position\n.out tint color\n.proc main\nmov clip, v0\n" + code + "\nend\n.end\n" +
                   procedures);
    rig.cover();
}

/// Draws once, so that all the state is sent, then again after writes that the Recorder knows nothing of.
void redraw_after(Rig& rig, std::initializer_list<RegisterValue> writes) {
    rig.cover();
    for (const auto [id, value] : writes) rig.write_register(id, value);
    rig.write_register(reg::kRestartPrimitive, 1);
    rig.write_register(reg::kDrawArrays, 1);
}

/// Replaces instruction 2, after the two moves.
Scenario patched_shader(Instruction broken_one, Instruction sound_one = {}) {
    return [=](Rig& rig, bool broken) {
        rig.use_shader(
            ".out clip position\n.out tint color\n.proc main\nmov clip, v0\nmov tint, v1\nnop\nnop\nnop\nend\n.end");
        redraw_after(rig, {{reg::kVertexShader + reg::kCodeIndex, 2},
                           {reg::kVertexShader + reg::kCodeData, (broken ? broken_one : sound_one).encode()}});
    };
}

Scenario with_state(const Scenario& change) {
    return [=](Rig& rig, bool broken) {
        change(rig, broken);
        rig.cover();
    };
}

TextureUnit& bind_blank(Rig& rig, u32 unit = 0) { return rig.bind(unit, 16, 16, std::vector<Rgba8>(256)); }

Scenario texture_in_vram(TextureFormat format) {
    return with_state([=](Rig& rig, bool broken) {
        TextureUnit& unit = bind_blank(rig, broken ? 1 : 2);
        unit.format = format;
        unit.address = kVramStart + 0x10000;
    });
}

void use_emitter(Rig& rig, const std::string& second_vertex) {
    rig.use_shader(".out clip position\n.proc main\nmov clip, v0\nend\n.end",
                   ".gsh point c0\n.out clip position\n.entry two\n.proc two\nmov clip, v0\nemit\n" + second_vertex +
                       "\nemit\nend\n.end");
    rig.show_source(CombinerSource::Constant);
    rig.cover();
}

void use_highlight(Rig& rig) {
    rig.lighting = {.enabled = true};
    rig.lighting.lights[0].specular0 = rig.lighting.lights[0].specular1 = {255, 255, 255};
    rig.show_source(CombinerSource::Secondary);
}

const std::map<std::string_view, Scenario> kScenarios{
    {"nan-register",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{0x048, broken ? 0x7F8000U : 0x7F0000U}});
     }},
    {"uniform-overflow",
     [](Rig& rig, bool broken) {
         rig.set_floats(ShaderStage::Vertex, 0, Floats4{broken ? 2e19F : 1e19F});
         draw_with_shader(rig, "mov tint, c0");
     }},
    {"missing-flush",
     [](Rig& rig, bool broken) {
         redraw_after(
             rig, {{broken ? reg::kClearVertexCache : reg::kFramebufferFlush, 1}, {reg::kFramebufferInvalidate, 1}});
     }},
    {"fill-outside-vram",
     [](Rig& rig, bool broken) { rig.fill(broken ? kMainMemoryStart + 0x100000 : kVramStart, 16, 0, 4); }},
    {"vertex-stride",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{0x205, broken ? 0x60300000U : 0x60600000U}});
     }},
    {"unfed-attribute",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{0x204, 0xF43210}, {0x202, broken ? 0x50000000U : 0x50200000U}});
     }},
    {"counts-disagree",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{reg::kVertexOutputTotal2, broken ? 4U : 5U}});
     }},
    {"stale-vertex-code",
     [](Rig& rig, bool broken) {
         use_emitter(rig, "mov clip, v0");
         if (!broken) return draw_with_shader(rig, "mov tint, v1");
         rig.write_register(reg::kGeometryShader + reg::kCodeIndex, 0);
         rig.write_register(reg::kGeometryShader + reg::kCodeData, Instruction{}.encode());
         rig.write_register(reg::kGeometryStage, 0);
         rig.write_register(reg::kDrawArrays, 1);
     }},
    {"adjacent-mova",
     [](Rig& rig, bool broken) {
         draw_with_shader(rig, std::string("mov tint, v1\ncmp c0, eq, eq, v0\nifc !cmp.x || !cmp.y\nmova a0.x, v1\n") +
                                   (broken ? ".end\nmova a0.y, v1" : ".else\nmova a0.y, v1\n.end"));
     }},
    {"break-outside-loop",
     [](Rig& rig, bool broken) {
         draw_with_shader(rig, broken ? "mov tint, v1\nbreak" : "mov tint, v1\nfor i0\nbreak\n.end");
     }},
    {"output-written-twice",
     [](Rig& rig, bool broken) {
         draw_with_shader(rig, broken ? "mov tint.xyz, v1\nmov tint.zw, v1" : "mov tint.xy, v1\nmov tint.zw, v1");
     }},
    {"output-unwritten",
     [](Rig& rig, bool broken) { draw_with_shader(rig, broken ? "mov tint.xyz, v1" : "mov tint, v1"); }},
    {"stale-geometry-output",
     [](Rig& rig, bool broken) { use_emitter(rig, broken ? "mov clip.xy, v0" : "mov clip, v0"); }},
    {"two-inputs", patched_shader({Opcode::Add, kFirstTemporary, {0, 1}}, {Opcode::Add, kFirstTemporary, {1, 1}})},
    {"block-end",
     [](Rig& rig, bool broken) {
         rig.use_shader(
             ".out clip position\n.out tint color\n.proc main\nmov clip, v0\nmov tint, v1\nfor "
             "i0\nnop\nnop\n.end\nnop\nend\n.end");
         redraw_after(rig, {{reg::kVertexShader + reg::kCodeIndex, broken ? 4U : 3U},
                            {reg::kVertexShader + reg::kCodeData,
                             Instruction{.opcode = Opcode::Jmpu, .target = 6, .count = 1}.encode()}});
     }},
    {"nesting-too-deep",
     [](Rig& rig, bool broken) {
         std::string loops = "nop";
         for (int depth = 0; depth < (broken ? 5 : 4); ++depth)
             loops = "for i0\n" + loops + "\n.end";  // NOLINT(performance-inefficient-string-concatenation)
         draw_with_shader(rig, "mov tint, v1\n" + loops);
     }},
    {"uniform-index",
     [](Rig& rig, bool broken) {
         draw_with_shader(rig, std::string("mova a0.x, v1\nmov tint, ") + (broken ? "c95[a0.x]" : "c94[a0.x]"));
     }},
    {"unknown-instruction", patched_shader({static_cast<Opcode>(0x10)})},
    {"unmapped-output",
     [](Rig& rig, bool broken) {
         if (broken) bind_blank(rig);
         draw_with_shader(rig, "mov tint, v1");
     }},
    {"interpolator-off",
     [](Rig& rig, bool broken) {
         bind_blank(rig, 1);
         redraw_after(rig, {{reg::kOutputClock, broken ? 0x01010503U : 0x01010703U}});
     }},
    {"groups-without-indices",
     [](Rig& rig, bool broken) {
         use_emitter(rig, "mov clip, v0");
         redraw_after(rig, {{reg::kGeometryMode, broken ? 1U : 0U}});
     }},
    {"unknown-format",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{0x117, broken ? 0x50000U : 0x40000U}});
     }},
    {"negative-color", [](Rig& rig, bool broken) { rig.cover(RigVertex{.color = {broken ? -0.5F : 0.5F}}); }},
    {"opengl-depth-range",
     [](Rig& rig, bool broken) {
         rig.cover(RigVertex{.position = {0, 0, broken ? 0.9F : 0.1F, 1}});
     }},
    {"target-outside-vram", with_state([](Rig& rig, bool broken) {
         rig.target.color_address = broken ? kMainMemoryStart + 0x100000 : kVramStart + 0x100000;
     })},
    {"spans-vram-banks", with_state([](Rig& rig, bool broken) {
         rig.target.color_address = kVramStart + kVramBankSize - (broken ? 512 : 1024);
     })},
    {"target-alignment",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{0x11D, rig.target.color_address / 8 + (broken ? 1 : 0)}});
     }},
    {"largest-target-rows", with_state([](Rig& rig, bool broken) {
         rig.target = {.width = 1024, .height = 1024, .color_address = kVramStart, .color_format = ColorFormat::Rgb565};
         rig.raster.viewport = {0, 0, 4, broken ? 509.0F : 508.0F};
     })},
    {"uncleared-target", with_state([](Rig& rig, bool broken) {
         rig.merger.depth = {};
         if (broken) rig.target.depth_address = kVramStart + 0x100000;
     })},
    {"depth-write-without-test", with_state([](Rig& rig, bool broken) {
         rig.merger.depth = {.enabled = !broken, .function = Compare::Always};
         rig.cover();
         rig.merger.depth = {};
     })},
    {"min-max-factors", with_state([](Rig& rig, bool broken) {
         rig.merger.rgb = {BlendEquation::Max, BlendFactor::One, broken ? BlendFactor::Zero : BlendFactor::One};
     })},
    {"early-depth",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{reg::kEarlyDepthTest1, 1}, {reg::kEarlyDepthTest2, broken ? 1U : 0U}});
     }},
    {"l4-in-vram", texture_in_vram(TextureFormat::L4)},
    {"4-bit-in-vram", texture_in_vram(TextureFormat::A4)},
    {"texture-size", with_state([](Rig& rig, bool broken) { bind_blank(rig).max_level = broken ? 2 : 1; })},
    {"texture-kind-unit",
     with_state([](Rig& rig, bool broken) { bind_blank(rig, broken ? 1 : 0).kind = TextureKind::Projection; })},
    {"table-not-uploaded", with_state([](Rig& rig, bool broken) {
         use_highlight(rig);
         rig.lighting.table(LightTable::D0).enabled = true;
         rig.set_light_table(table_number(broken ? LightTable::D1 : LightTable::D0), {});
     })},
    {"table-not-in-configuration", with_state([](Rig& rig, bool broken) {
         use_highlight(rig);
         rig.lighting.table(LightTable::D1).enabled = true;
         rig.lighting.configuration = broken ? 0 : 2;
         rig.set_light_table(table_number(LightTable::D1), {});
     })},
    {"first-stage-source", with_state([](Rig& rig, bool broken) {
         rig.combiners.stages[broken ? 0 : 1].rgb.sources[0] = CombinerSource::Buffer;
     })},
    {"combiner-buffer-lag", with_state([](Rig& rig, bool broken) {
         rig.combiners.stages[0].rgb.update_buffer = true;
         rig.combiners.stages[broken ? 1 : 2].rgb.sources[0] = CombinerSource::Buffer;
     })},
    {"gas-model", with_state([](Rig& rig, bool broken) {
         rig.merger.mode = broken ? MergerMode::GasDensity : MergerMode::ShadowMap;
     })},
};

/// As citro2d draws circles and tinted images.
void use_procedural_alpha(Rig& rig) {
    rig.textures.procedural_enabled = true;
    rig.set(ProceduralState{.separate_alpha = true, .width = 1});
    rig.combiners.stages[0].alpha.sources[0] = CombinerSource::Texture3;
}

/// The broken scenario, with a last stage that takes nothing from the others.
std::function<void(Rig&)> unread(std::string_view rule) {
    return [=](Rig& rig) {
        rig.combiners.stages[5].rgb.sources[0] = rig.combiners.stages[5].alpha.sources[0] = CombinerSource::Constant;
        kScenarios.at(rule)(rig, true);
    };
}

const std::map<std::string_view, std::function<void(Rig&)>> kHarmless{
    {"an unread L4 texture", unread("l4-in-vram")},
    {"an unread texture's size", unread("texture-size")},
    {"an unread texture's kind", unread("texture-kind-unit")},
    {"an unread interpolator", unread("interpolator-off")},
    {"an unread negative colour", unread("negative-color")},
    {"an unread lighting table", unread("table-not-in-configuration")},
    {"an unread first stage", unread("first-stage-source")},
    {"an unread lagging buffer", unread("combiner-buffer-lag")},
    {"procedural alpha with its map alone",
     [](Rig& rig) {
         use_procedural_alpha(rig);
         rig.set_procedural_table(ProceduralTable::AlphaMap, std::array<u32, 128>{});
         rig.cover();
     }},
    {"a missing table in a draw that is off the screen",
     [](Rig& rig) {
         use_procedural_alpha(rig);
         rig.draw(std::array{rig.at(20, 0), rig.at(30, 0), rig.at(20, 10)});
     }},
    {"cube faces in any order",
     [](Rig& rig) {
         TextureUnit& unit = bind_blank(rig);
         unit.kind = TextureKind::Cube;
         unit.address = kVramStart + 0x10000;
         for (u32 face = 0; face < 5; ++face)
             rig.textures.cube_faces[face] = unit.address + 1024 * (1 + face) + (face % 2 == 0 ? kVramBankSize : 0);
         rig.cover();
     }},
    {"an overflow in a component that is not read",
     [](Rig& rig) {
         rig.set_floats(ShaderStage::Vertex, 0, Floats4{2e19F});
         draw_with_shader(rig, "mov tint, c0.yzww");
     }},
    {"an unfed attribute that is not read",
     [](Rig& rig) {
         draw_with_shader(rig, "mov tint, v1");
         redraw_after(rig, {{0x204, 0xF43210}, {0x202, 0x50000000}});
     }},
    {"two programs of one SHBIN",
     [](Rig& rig) {
         use_emitter(rig, "mov clip, v0");
         rig.write_register(reg::kGeometryStage, 0);
         rig.write_register(reg::kDrawArrays, 1);
     }},
    {"a geometry output that both banks hold",
     [](Rig& rig) { use_emitter(rig, "mov clip, v0\nemit\nmov clip.xy, v0"); }},
    {"a stale geometry output that is not read",
     [](Rig& rig) {
         rig.use_shader(".out clip position\n.proc main\nmov clip, v0\nend\n.end",
                        ".gsh point c0\n.out clip position\n.out tint color\n.entry two\n.proc two\n"
                        "mov clip, v0\nmov tint, v0\nemit\nmov clip, v0\nemit\nend\n.end");
         rig.show_source(CombinerSource::Constant);
         rig.cover();
     }},
    {"untested depth that is cleared before any test",
     [](Rig& rig) {
         rig.merger.depth = {.enabled = false};
         rig.cover();
         rig.clear_depth(rig.target);
         rig.merger.depth = {};
         rig.cover();
     }},
    {"max with factors on alpha that is not written",
     [](Rig& rig) {
         rig.merger.alpha = {BlendEquation::Max, BlendFactor::One, BlendFactor::Zero};
         rig.merger.write_channel[3] = false;
         rig.cover();
     }},
};

void start_list(Gpu& gpu, const std::vector<u32>& words) {
    gpu.load(kMainMemoryStart, SharedBytes::copy_of(raw_bytes(words)));
    for (const RegisterWrite write : {RegisterWrite{io::kListAddress, kMainMemoryStart >> 3},
                                      {io::kListSize, static_cast<u32>(words.size() / 2)},
                                      {io::kListStart, 1}}) {
        gpu.write(write.address, write.value);
    }
}

RawScenario transfer_with(RegisterWrite broken_write, u32 flags = 0, u32 input_width = 64) {
    return [=](Gpu& gpu, bool broken) {
        for (const RegisterWrite write : {RegisterWrite{io::kTransferSource, kVramStart >> 3},
                                          {io::kTransferDestination, kMainMemoryStart >> 3},
                                          {io::kTransferOutputSize, 0x200040},
                                          {io::kTransferInputSize, input_width},
                                          {io::kTransferFlags, flags},
                                          {io::kCopyBytes, 192},
                                          {io::kCopySourceLine, 0x10001}}) {
            gpu.write(write.address,
                      broken && write.address == broken_write.address ? broken_write.value : write.value);
        }
        gpu.write(io::kTransferControl, 1);
    };
}

const std::multimap<std::string_view, RawScenario> kRawScenarios{
    {"missing-finalize",
     [](Gpu& gpu, bool broken) {
         start_list(gpu, {0, 0, broken ? 0 : reg::kFinalizeValue, 0x000F0010});
     }},
    {"missing-finalize",
     [](Gpu& gpu, bool broken) {
         std::vector<u32> words(broken ? 4 : 6);
         words.insert(words.end(), {reg::kFinalizeValue, 0x000F0010});
         start_list(gpu, words);
     }},
    {"transfer-formats", transfer_with({io::kTransferFlags, 0x2100}, 0x2400)},
    {"small-transfer", transfer_with({io::kTransferOutputSize, 0x080040})},
    {"transfer-scaling", transfer_with({io::kTransferFlags, 3 << 24}, 2 << 24)},
    {"transfer-scaling",
     transfer_with({io::kTransferFlags, io::kTransferKeepsTiles}, io::kTransferKeepsTiles | 2 << 24)},
    {"transfer-without-crop", transfer_with({io::kTransferFlags, 0}, io::kTransferCrop, 128)},
    {"transfer-flip-with-crop",
     transfer_with({io::kTransferFlags, io::kTransferCrop | io::kTransferFlip}, io::kTransferCrop, 128)},
    {"texture-copy-size", transfer_with({io::kCopyBytes, 176}, io::kTransferRawCopy)},
    {"texture-copy-size", transfer_with({io::kCopyBytes, 15}, io::kTransferRawCopy)},
    {"texture-copy-size", transfer_with({io::kCopySourceLine, 0x10000}, io::kTransferRawCopy)},
    {"texture-copy-unset",
     [](Gpu& gpu, bool broken) {
         for (const u32 address : {io::kTransferSource, io::kTransferDestination}) gpu.write(address, kVramStart >> 3);
         gpu.write(io::kTransferFlags, io::kTransferRawCopy);
         if (!broken) gpu.write(io::kCopyBytes, 16);
         gpu.write(io::kTransferControl, 1);
     }},
};

const std::set<std::string_view> kHangs{"missing-finalize", "nan-register",     "adjacent-mova", "break-outside-loop",
                                        "output-unwritten", "transfer-formats", "l4-in-vram",    "texture-copy-size"};

void expect_only(const Gpu& gpu, std::string_view rule, bool broken) {
    std::vector<std::string> raised;
    for (const Diagnostic& diagnostic : gpu.diagnostics()) raised.emplace_back(diagnostic.rule);
    CAPTURE(rule, broken);
    CHECK(raised == std::vector<std::string>(broken ? 1 : 0, std::string(rule)));
    CHECK(gpu.would_hang() == (broken && kHangs.contains(rule)));
}

}  // namespace

TEST_CASE("Each rule is raised by the trace that breaks it, and not by its twin") {
    for (const bool broken : {false, true}) {
        for (const auto& [rule, scenario] : kScenarios) {
            Rig rig;
            scenario(rig, broken);
            expect_only(rig.gpu(), rule, broken);
        }
        for (const auto& [rule, scenario] : kRawScenarios) {
            Gpu gpu;
            scenario(gpu, broken);
            expect_only(gpu, rule, broken);
        }
    }
}

TEST_CASE("State that nothing reads, and what libraries send every day, raises nothing") {
    for (const auto& [name, scenario] : kHarmless) {
        Rig rig;
        scenario(rig);
        CAPTURE(name);
        for (const Diagnostic& diagnostic : rig.gpu().diagnostics()) FAIL_CHECK(to_string(diagnostic));
    }
}

TEST_CASE("Blending shows what an uncleared buffer held, unless the fragments are opaque") {
    for (const bool is_translucent : {false, true}) {
        Rig rig;
        rig.target.color_address = kVramStart + 0x100000;
        rig.merger.rgb =
            rig.merger.alpha = {BlendEquation::Add, BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha};
        const RigVertex red = colored({255, 0, 0, is_translucent ? u8{51} : u8{255}});
        rig.draw(std::array{rig.at(0, 0, red), rig.at(8, 0, red), rig.at(0, 8, red)});  // most pixels stay as they were
        expect_only(rig.gpu(), "uncleared-target", is_translucent);
        CHECK(rig.pixel().r == (is_translucent ? 51 : 255));
    }
}

TEST_CASE("An index can reach an overflowed uniform") {
    Rig rig;
    rig.set_floats(ShaderStage::Vertex, 1, Floats4{2e19F});
    draw_with_shader(rig, "mova a0.x, v1\nmov tint, c0[a0.x]");
    expect_only(rig.gpu(), "uniform-overflow", true);
}

TEST_CASE("Vertex code is stale if only an operand descriptor differs") {
    Rig rig;
    use_emitter(rig, "mov clip, v0");
    rig.write_register(reg::kGeometryShader + reg::kDescriptorIndex, 0);
    rig.write_register(reg::kGeometryShader + reg::kDescriptorData, 0);
    rig.write_register(reg::kGeometryStage, 0);
    rig.write_register(reg::kDrawArrays, 1);
    expect_only(rig.gpu(), "stale-vertex-code", true);
}

TEST_CASE("A geometry output is stale if the two banks differ, though both have been written") {
    Rig rig;
    use_emitter(rig, "mov clip, -v0\nemit\nmov clip.xy, v0");
    expect_only(rig.gpu(), "stale-geometry-output", true);
}

TEST_CASE("Each cause of a rule is reported, and counted apart") {
    Rig rig;
    use_procedural_alpha(rig);
    rig.combiners.fog_mode = FogMode::Fog;
    rig.cover();
    rig.combiners.fog_mode = FogMode::Off;
    rig.cover();
    rig.combiners = {};
    draw_with_shader(rig, "mov tint, v1\nmova a0.x, v1\nmova a0.y, v1\nmova a0.x, v1");
    std::vector<std::pair<std::string, u64>> found;
    for (const Diagnostic& diagnostic : rig.gpu().diagnostics()) found.emplace_back(diagnostic.part, diagnostic.count);
    CHECK(found == decltype(found){{"register FOG_LUT_INDEX", 1},
                                   {"register PROCTEX_LUT", 2},
                                   {"vertex shader instruction 3 (mova)", 1},
                                   {"vertex shader instruction 4 (mova)", 1}});
}

TEST_CASE("The causes of a rule are limited in number, however the frames are shared out") {
    std::array<std::vector<Diagnostic>, 3> shares;
    Rig whole;
    Dice dice(5);
    for (u32 frame = 0; frame < 100; ++frame) {
        Rig rig;
        for (Rig* each : {&rig, &whole}) each->fill(kMainMemoryStart + 0x100000 + 16 * (frame / 2), 16, 0, 4);
        whole.end_frame();
        std::vector<Diagnostic>& share = shares[dice.below(3)];
        share.push_back(in_frame(rig.gpu().diagnostics().at(0), frame));
        share = first_of_each_cause(share);
    }
    std::vector<Diagnostic> all;
    for (const std::vector<Diagnostic>& share : shares) all.insert(all.end(), share.begin(), share.end());
    for (const std::vector<Diagnostic>& found : {first_of_each_cause(all), whole.gpu().diagnostics()}) {
        REQUIRE(found.size() == 33);
        for (u32 cause = 0; cause < 33; ++cause)
            CHECK(found[cause].place.starts_with("frame " + std::to_string(2 * cause) + ","));
        CHECK_THAT(found[31].cause, has_text("0x201001f0"));
        CHECK_THAT(found[32].cause, has_text("more causes than the 32"));
    }
}

TEST_CASE("Every rule has a scenario and a row in the manual") {
    const std::string header = read_text_file(PICA200_SOURCE_DIR "/pica/diagnostics/rules.h");
    const std::string manual = read_text_file(PICA200_SOURCE_DIR "/docs/diagnostics.md");
    std::size_t count = 0;
    for (std::size_t at = 0; (at = header.find("constexpr Rule ", at + 1)) != std::string::npos; ++count) {
        const std::size_t start = header.find('"', at) + 1;
        const std::string name = header.substr(start, header.find('"', start) - start);
        CAPTURE(name);
        CHECK(kScenarios.count(name) + kRawScenarios.count(name) > 0);
        CHECK(manual.find('`' + name + '`') != std::string::npos);
    }
    CHECK(count > kScenarios.size());
}

TEST_CASE("A diagnostic gives the frame, the draw, the instruction, the cause and the remedy") {
    Rig rig;
    rig.cover();
    rig.end_frame();
    kScenarios.at("adjacent-mova")(rig, true);
    rig.cover();
    REQUIRE(rig.gpu().diagnostics().size() == 1);
    CHECK(
        to_string(rig.gpu().diagnostics()[0]) ==
        "hang[adjacent-mova]: frame 1, draw 1, vertex shader instruction 5 (mova): it follows another mova (2 times)\n"
        "  fix: put another instruction between them, or set both with mova a0.xy");
}

TEST_CASE("A trace that cannot run ends with an error that says where") {
    const auto [message, scenario] = GENERATE(table<std::string, Scenario>({
        {"frame 0, draw 0: the colour buffer at 0x00000040",
         with_state([](Rig& rig, bool) { rig.target.color_address = 64; })},
        {"a texture at 0x185fff00, 1024 bytes long, is outside",
         with_state([](Rig& rig, bool) { bind_blank(rig).address = 0x185FFF00; })},
        {"draw 1: a vertex array at",
         [](Rig& rig, bool) {
             redraw_after(rig, {{reg::kFirstVertex, ~0U}});
         }},
        {"4294967295 vertices",
         [](Rig& rig, bool) {
             redraw_after(rig, {{reg::kVertexCount, ~0U}});
         }},
        {"the vertex shader has not ended", [](Rig& rig, bool) { draw_with_shader(rig, "again: jmpu !b0, again"); }},
        {"the geometry shader has not ended", [](Rig& rig, bool) { use_emitter(rig, "again: jmpu !b0, again"); }},
    }));
    Rig rig;
    scenario(rig, true);
    CHECK_THROWS_WITH(rig.gpu(), has_text(message));
}

TEST_CASE("A chip that failed half way through a draw runs the next trace like a new one") {
    Rig endless;
    draw_with_shader(endless, "again: jmpu !b0, again");
    Gpu gpu({.threads = 1});
    REQUIRE_THROWS(gpu.replay(endless.finish()));

    // The shader is given one input, so its second reads as zero.
    Rig rig;
    rig.use_shader(".out clip position\n.out tint color\n.proc main\nmov clip, v0\nmov tint, v1\nend\n.end");
    rig.send_state();
    const std::array corners{rig.at(0, 0), rig.at(32, 0), rig.at(0, 32)};
    rig.set_vertices({SharedBytes::copy_of(raw_bytes(corners)), sizeof(RigVertex), {{0, ElementType::F32, 4, 0}}});
    rig.draw_arrays(0, 3, Topology::Triangles);
    gpu.replay(rig.finish());
    CHECK(gpu.counters().fragments == 256);
    CHECK(gpu.memory(rig.target.color_address, 1)[0] == 0);
}

TEST_CASE("Lists that jump in a circle or end inside a command, and frames without end, are errors") {
    Gpu gpu({.work_limit = 1 << 20});
    CHECK_THROWS_WITH(start_list(gpu, {0, 0, 1, 0x000F0000 | reg::kListJump}), has_text("jump in a circle"));
    CHECK_THROWS_WITH(start_list(gpu, {0, 0x00FF0040, 0, 0}), has_text("the list ends before them"));
    Rig rig(512, 512);
    for (int layer = 0; layer < 4; ++layer) rig.cover();
    CHECK_THROWS_WITH(gpu.replay(rig.finish()), has_text("needs more than 1048576 steps"));
    Rig emitting;
    use_emitter(emitting, "again: emit\njmpu !b0, again");
    CHECK_THROWS_WITH(gpu.replay(emitting.finish()), has_text("needs more than 1048576 steps"));
}

}  // namespace pica200::test
