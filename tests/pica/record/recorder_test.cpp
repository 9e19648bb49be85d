#include <map>

#include "pica200/base/byte_stream.h"
#include "pica200/pica/language/assembler.h"
#include "support/catch.h"
#include "support/flat_painter.h"
#include "support/scratch.h"
#include "support/simple_tri.h"

namespace pica200::test {
namespace {

using ListWords = std::vector<u32>;
using SentValues = std::map<u32, ListWords>;

ListWords words_of_list(const SharedBytes& list) { return ByteReader(list.view(), "list", "").words(list.size() / 4); }

/// For each command list of the trace, the values sent to each register.
std::vector<SentValues> sent_values(const Trace& trace) {
    std::vector<SentValues> lists;
    SharedBytes last_load;
    for (const TraceEvent& event : trace.events) {
        if (const auto* load = std::get_if<MemoryLoad>(&event)) last_load = load->data;
        const auto* write = std::get_if<RegisterWrite>(&event);
        if (write == nullptr || write->address != io::kListStart) continue;
        SentValues& sent = lists.emplace_back();
        const ListWords words = words_of_list(last_load);
        for (std::size_t at = 0; at < words.size();) {
            const u32 header = words[at + 1];
            const u32 more = bit_field(header, 20, 8);
            for (u32 i = 0; i <= more; ++i)
                sent[(header & 0xFFFF) + (header >> 31) * i].push_back(words[i == 0 ? at : at + 1 + i]);
            at += 2 + round_up(more, 2U);
        }
    }
    return lists;
}

TEST_CASE("Commands are padded to eight bytes, and lists to sixteen", "[record]") {
    CommandList list;
    list.write_consecutive(0x11C, ListWords{0xAAAAAAAA, 0xBBBBBBBB, 0xCCCCCCCC});
    list.write(0x253, 0x100, 0b0010);
    list.write_port(0x2CC, ListWords{1, 2});
    CHECK(words_of_list(list.finish()) == ListWords{0xAAAAAAAA, 0x802F011C, 0xBBBBBBBB, 0xCCCCCCCC, 0x100, 0x00020253,
                                                    1, 0x001F02CC, 2, 0, 0x12345678, 0x000F0010});
    CHECK(words_of_list(list.finish()) == ListWords{0x12345678, 0x000F0010, 0x12345678, 0x000F0010});

    list.write_port(0x1C8, ListWords(257, 7));
    const ListWords split = words_of_list(list.finish());
    CHECK(split[1] == 0x0FFF01C8);
    CHECK(split[259] == 0x000F01C8);
}

TEST_CASE("Float24 vectors pack as libctru packs them", "[record]") {
    const std::array<u32, 4> raw{0, 0x3F0000, 0xBF0000, 0x3B9999};  // 0, 1, -1, 0.1
    CHECK(pack_float24_vector(raw) == std::array<u32, 3>{0x3B9999BF, 0x00003F00, 0});
    const std::array<u32, 4> distinct{0x010203, 0x040506, 0x070809, 0x0A0B0C};
    CHECK(unpack_float24_vector(pack_float24_vector(distinct)) == distinct);
}

// The values are those that libctru and citro3d send for the simple_tri example of devkitPro.
TEST_CASE("A first draw sends what citro3d sends, and a second only what changed", "[record]") {
    Recorder recorder;
    const Framebuffer target = recorder.allocate_target(240, 400);
    recorder.set(target);
    recorder.use_program(assemble(kSimpleTriShader));
    const FixedAttribute white{1, {1, 1, 1, 1}};
    recorder.set_vertices(VertexBuffer{SharedBytes(Bytes(36)), 12, {{.elements = 3}}}, {&white, 1});
    recorder.draw_arrays(0, 3);
    recorder.end_frame();
    recorder.set(target);
    recorder.set(MergerState{.alpha_test = {true, Compare::Greater, 0x80}});
    recorder.draw_arrays(0, 3);
    std::vector<SentValues> lists = sent_values(recorder.finish());
    REQUIRE(lists.size() == 2);

    const SentValues expected{
        {0x11C, {0x03060000}},
        {0x11D, {0x03000000}},
        {0x11E, {0x0118F0F0}},
        {0x041, {0x0045E000}},
        {0x042, {0x38111112}},
        {0x043, {0x00469000}},
        {0x044, {0x3747AE14}},
        {0x04D, {0x00BF0000}},
        {0x050, {0x03020100}},
        {0x051, {0x0B0A0908}},
        {0x107, {0x1F61}},
        {0x201, {0xB}},
        {0x205, {0x100C0000}},
        {0x228, {3}},
        {0x22E, {1}},
        {0x233, {0x3F00003F, 0x00003F00, 0x003F0000}},
        {0x2BA, {0x7FFF0000}},
        {0x2BD, {3}},
        {0x2CC, {0x4E000000, 0x4E07F001, 0x08020802, 0x08021803, 0x08022804, 0x08023805, 0x4C201006, 0x88000000}}};
    for (const auto& [id, values] : expected) {
        INFO(register_name(id));
        CHECK(lists[0][id] == values);
    }
    CHECK(lists[1][0x104] == ListWords{0x8061});
    for (const u32 id : {0x11D, 0x041, 0x107, 0x233, 0x2CC}) CHECK(lists[1][id].empty());
    CHECK(lists[1][reg::kFramebufferFlush].size() == 1);
}

TEST_CASE("Shared bytes are loaded once, and labels name runs of draws", "[record]") {
    FlatPainter painter(8, 8);
    const SharedBytes bytes(Bytes(100));
    const u32 address = painter.load(bytes);
    CHECK(painter.load(bytes) == address);
    CHECK(painter.load(SharedBytes(Bytes(100))) == address + 128);
    for (const char* pass : {"a", "a", "b"}) {
        painter.label("never drawn");
        painter.label(pass);
        painter.paint({0, 0}, {8, 8}, {});
    }
    const std::vector<DrawLabel> labels = painter.finish().annotations.labels;
    REQUIRE(labels.size() == 2);
    CHECK((labels[1].first_draw == 2 && labels[1].pass == "b"));
}

TEST_CASE("VRAM is taken from the emptier bank, then from main memory", "[record]") {
    GpuAllocator memory;
    CHECK(memory.allocate(0x200000, MemoryKind::Vram) == 0x18000000);
    CHECK(memory.allocate(0x180000, MemoryKind::Vram) == 0x18300000);
    CHECK(memory.allocate(1, MemoryKind::Vram) == 0x18480000);
    CHECK(memory.allocate(0x200000, MemoryKind::Vram) == 0x20000000);
    CHECK(memory.spilled_bytes() == 0x200000);
    CHECK_THAT(error_from([&] { memory.allocate(kMainMemorySize, MemoryKind::Main); }), has_text("256 MiB"));
}

TEST_CASE("The recorder refuses what the chip cannot do", "[record]") {
    Recorder recorder;
    CHECK_THAT(error_from([&] { recorder.allocate_target(20, 8); }), has_text("multiples of 8"));
    CHECK_THAT(error_from([&] { recorder.draw_arrays(0, 3); }), has_text("render target"));
    CHECK_THAT(error_from([&] { recorder.transfer({0, 64, 64}, {0, 64, 32}); }), has_text("halve"));
}

}  // namespace
}  // namespace pica200::test
