#include "targets.h"

#include <algorithm>

#include "pica200/base/byte_stream.h"
#include "pica200/base/error.h"
#include "pica200/pica/language/assembler.h"
#include "pica200/pica/language/disassembler.h"
#include "pica200/pica/language/shbin.h"
#include "pica200/pica/language/t3x.h"
#include "pica200/pica/record/recorder.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/pica/trace/listing.h"
#include "pica200/scene/compile.h"
#include "support/simple_tri.h"

namespace pica200::test {
namespace {

using Seeds = std::vector<Bytes>;

Bytes seed_of(std::string_view text) { return {text.begin(), text.end()}; }

Json tiny_scene(const Json& preset) {
    return Json::object(
        {{"model", "cube"}, {"size", "16x16"}, {"maps", Json::object({{"size", 8}})}, {"preset", preset}});
}

std::vector<Trace> tiny_traces() {
    std::vector<Trace> traces;
    for (const std::string& preset : built_in_presets()) traces.push_back(compile(Scene(tiny_scene(preset))));
    return traces;
}

Seeds trace_seeds() {
    Seeds seeds;
    for (Trace& trace : tiny_traces()) {
        trace.initial.external_registers = trace.initial.lcd_registers = {0};
        seeds.push_back(encode_citrace(trace));
    }
    return seeds;
}

Seeds list_seeds() {
    Seeds seeds;
    for (const Trace& trace : tiny_traces()) {
        ByteView last_load;
        for (const TraceEvent& event : trace.events) {
            if (const auto* load = std::get_if<MemoryLoad>(&event)) last_load = load->data.view();
            const auto* write = std::get_if<RegisterWrite>(&event);
            if (write != nullptr && write->address == io::kListStart) seeds.push_back(seed_of(text_of(last_load)));
        }
    }
    return seeds;
}

Seeds shader_seeds() {
    Seeds seeds{seed_of(kSimpleTriShader)};
    seeds.push_back(seed_of(
        ".gsh point c0\n.bool on\n.ivec n\n.out p position\n.proc main\nifu on\nfor n\nmova a0.x, v0\n"
        "mad r0, v0, c0[a0.x], -r1.wzyx\ncmp r0, lt, ge, r1\nbreakc cmp.x && !cmp.y\n.end\n.else\ncall more\n.end\n"
        "setemit 0, prim\nemit\nend\n.end\n.proc more\nagain:\nrsq p, r0\njmpc cmp.x, again\nnop\n.end\n"));
    return seeds;
}

Seeds shbin_seeds() {
    Seeds seeds = shader_seeds();
    for (Bytes& seed : seeds) seed = encode_shbin(assemble(text_of(seed)));
    return seeds;
}

/// An 8x8 texture of 64 bytes: stored, and in each compression.
Seeds t3x_seeds() {
    Seeds seeds;
    const std::vector<Bytes> streams{{0x00, 64, 0, 0},
                                     {0x10, 64, 0, 0, 0x40, 1, 0xF0, 0},
                                     {0x11, 64, 0, 0, 0x40, 1, 0x01, 0, 0},
                                     {0x28, 64, 0, 0, 1, 0xC0, 5, 9},
                                     {0x30, 64, 0, 0, 0x90, 7}};
    for (const Bytes& stream : streams) {
        Bytes& file = seeds.emplace_back(Bytes{1, 0, 0, 7, 0});
        append_le<u16>(file, 8, 8, 0, 1024, 1024, 0);
        append_bytes(file, stream);
        file.resize(file.size() + 160);
    }
    return seeds;
}

Seeds preset_seeds() {
    Seeds seeds;
    for (const std::string& name : built_in_presets()) {
        Json preset = Json::parse(*find_embedded(built_in_files(), name + ".json"), name);
        preset.erase("$schema");
        seeds.push_back(seed_of(preset.dump()));
    }
    return seeds;
}

Seeds scene_seeds() {
    Seeds seeds{seed_of(tiny_scene("cel").dump())};
    for (const Path& file : std::filesystem::directory_iterator(PICA200_SOURCE_DIR "/examples")) {
        if (file.extension() != ".json") continue;
        Json scene = Json::load(file);
        scene.erase("$schema");
        if (scene.find("cases") == nullptr && !is_preset_document(scene)) seeds.push_back(seed_of(scene.dump()));
    }
    return seeds;
}

Seeds stage_seeds() {
    return {seed_of("(primary + secondary) * color_map"), seed_of("lerp(vertex, 1 - specular, secondary.a)"),
            seed_of("2 * add_signed(vertex, ambient * 0.5)"), seed_of("dot3(vertex, primary)")};
}

void run_on_chip(const Trace& trace, Gpu& gpu) {
    gpu.replay(trace);
    for (const Plane plane : {Plane::Color, Plane::GreyDepth}) read_picture(gpu, trace.annotations, plane);
}

/// `memory` holds a model's vertices and maps for the list to draw from.
void run_list(ByteView list, Trace memory, Gpu& gpu) {
    constexpr u32 kAddress = kMainMemoryStart + 0x1000000;
    memory.events.emplace_back(MemoryLoad{kAddress, SharedBytes::copy_of(list)});
    for (const RegisterWrite write : list_start_writes(kAddress, static_cast<u32>(list.size())))
        memory.events.emplace_back(write);
    run_on_chip(memory, gpu);
}

void use_program(const ShaderProgram& program) {
    disassemble(program);
    if (program.find(ShaderStage::Vertex) != nullptr) Recorder().use_program(program);
}

void run_assembler(ByteView text) {
    const ShaderProgram program = assemble(text_of(text));
    if (decode_shbin(encode_shbin(program), "shader").code != program.code) std::abort();
    use_program(program);
}

/// Keeps a run from reading files outside its own folder.
Json parse_harmless(ByteView text) {
    Json document = Json::parse(text_of(text), "input.json");
    const std::string clean = document.dump();
    for (const std::string_view way_out : {"\"/", "\\\\", ".."})
        if (clean.find(way_out) != std::string::npos) throw Error({.cause = "the input names another folder"});
    return document;
}

Json preset_with_stage(ByteView text) {
    const Json stage = Json::object({{"rgb", text_of(text)}});
    Json preset = Json::object({{"extends", "cel"}});
    preset["passes"]["surface"]["stages"] = Json::array({stage, stage});
    return preset;
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
    // A small limit keeps runs short; inputs that need more work are refused like any other.
    const auto gpu = std::make_shared<Gpu>(GpuOptions{.threads = 1, .work_limit = 1 << 22});
    const auto cache = std::make_shared<AssetCache>(64 * kMebibyte);
    const auto compile_scene = [cache](const Json& document) { compile(Scene(document, cache)); };
    Trace memory = compile(Scene(tiny_scene("cel")));
    std::erase_if(memory.events, [](const TraceEvent& event) { return !std::holds_alternative<MemoryLoad>(event); });
    memory.annotations = {};
    return {
        {"trace", [=](ByteView input) { run_on_chip(decode_citrace(SharedBytes::copy_of(input), "trace"), *gpu); },
         trace_seeds},
        {"list", [=](ByteView input) { run_list(input, memory, *gpu); }, list_seeds},
        {"listing",
         [=](ByteView input) {
             list_trace(decode_citrace(SharedBytes::copy_of(input), "trace"), *gpu, [](std::string_view /*line*/) {});
         },
         trace_seeds},
        {"shbin", [](ByteView input) { use_program(decode_shbin(input, "shader")); }, shbin_seeds},
        {"t3x", [](ByteView input) { largest_level(decode_t3x(input, "texture")); }, t3x_seeds},
        {"assembler", run_assembler, shader_seeds},
        {"preset", [=](ByteView input) { compile_scene(tiny_scene(parse_harmless(input))); }, preset_seeds},
        {"scene", [=](ByteView input) { compile_scene(parse_harmless(input)); }, scene_seeds},
        {"stage", [=](ByteView input) { compile_scene(tiny_scene(preset_with_stage(input))); }, stage_seeds},
        gltf_fuzz_target(),
    };
}

}  // namespace pica200::test
