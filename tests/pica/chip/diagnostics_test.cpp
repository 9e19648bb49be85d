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
    rig.lighting.lights[0].specular0 = {255, 255, 255};
    rig.show_source(CombinerSource::Secondary);
}

const std::map<std::string_view, Scenario> kScenarios{
    {"nan-register",
     [](Rig& rig, bool broken) {
         redraw_after(rig, {{0x048, broken ? 0x7F8000U : 0x7F0000U}});
     }},
    {"uniform-overflow", with_state([](Rig& rig, bool broken) {
         rig.set_floats(ShaderStage::Vertex, 0, Floats4{broken ? 2e19F : 1e19F});
     })},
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
    {"depth-write-without-test",
     with_state([](Rig& rig, bool broken) { rig.merger.depth = {.enabled = !broken, .function = Compare::Always}; })},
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
    {"cube-face-order", with_state([](Rig& rig, bool broken) {
         TextureUnit& unit = bind_blank(rig);
         unit.kind = TextureKind::Cube;
         for (u32 face = 0; face < 5; ++face)
             rig.textures.cube_faces[face] = unit.address + 1024 * (broken ? 5 - face : 1 + face);
     })},
    {"table-not-uploaded", with_state([](Rig& rig, bool broken) {
         use_highlight(rig);
         rig.lighting.table(LightTable::D0).enabled = true;
         rig.set_light_table(table_number(broken ? LightTable::D1 : LightTable::D0), {});
     })},
    {"table-not-in-configuration", with_state([](Rig& rig, bool broken) {
         use_highlight(rig);
         rig.lighting.table(LightTable::D1).enabled = true;
         rig.lighting.configuration = broken ? 0 : 2;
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
};

const std::set<std::string_view> kHangs{"missing-finalize",   "nan-register",         "adjacent-mova",
                                        "break-outside-loop", "output-written-twice", "output-unwritten",
                                        "transfer-formats",   "l4-in-vram",           "texture-copy-size"};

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
        {"emit and setemit more than", [](Rig& rig, bool) { use_emitter(rig, "again: emit\njmpu !b0, again"); }},
    }));
    Rig rig;
    scenario(rig, true);
    CHECK_THROWS_WITH(rig.gpu(), has_text(message));
}

TEST_CASE("Lists that jump in a circle or end inside a command, and frames without end, are errors") {
    Gpu gpu({.work_limit = 1 << 20});
    CHECK_THROWS_WITH(start_list(gpu, {0, 0, 1, 0x000F0000 | reg::kListJump}), has_text("jump in a circle"));
    CHECK_THROWS_WITH(start_list(gpu, {0, 0x00FF0040, 0, 0}), has_text("the list ends before them"));
    Rig rig(512, 512);
    for (int layer = 0; layer < 4; ++layer) rig.cover();
    CHECK_THROWS_WITH(gpu.replay(rig.finish()), has_text("needs more than 1048576 steps"));
}

}  // namespace pica200::test
