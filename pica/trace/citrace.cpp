#include "pica200/pica/trace/citrace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "pica200/base/byte_stream.h"
#include "pica200/base/error.h"
#include "pica200/pica/registers/ids.h"
#include "pica200/pica/trace/annotations.h"

namespace pica200 {
namespace {

constexpr std::string_view kCitraceMagic = "CiTr";
constexpr u32 kCitraceVersion = 1;
constexpr u32 kCitraceHeaderBytes = 100;
constexpr u32 kElementBytes = 20;
constexpr u32 kExternalWords = 0x1000;
constexpr u32 kLcdWords = 0x400;
constexpr u32 kLongestBlock = 0x4000;
constexpr u32 kMaxElements = 1U << 23;

enum class Element : u32 { FrameMarker = 0xE1, MemoryLoad, RegisterWrite };
enum class WriteWidth : u32 { Bits8 = 0xD1, Bits16, Bits32, Bits64 };

/// The file gives a command list's size in bytes, and the register takes it in these units.
constexpr u32 kListSizeUnit = 8;
constexpr u32 kListSizeWord = (io::kListSize - io::kExternalBase) / 4;

/// In the order of the header.
std::array<std::vector<u32>*, 10> state_blocks(InitialState& state) {
    return {&state.external_registers,     &state.lcd_registers, &state.internal_registers,
            &state.fixed_attributes,       &state.vertex.code,   &state.vertex.descriptors,
            &state.vertex.float_uniforms,  &state.geometry.code, &state.geometry.descriptors,
            &state.geometry.float_uniforms};
}

InitialState read_initial_state(ByteReader& header) {
    InitialState state;
    for (std::vector<u32>* block : state_blocks(state)) {
        const u32 offset = header.read<u32>();
        const u32 words = header.read<u32>();
        if (words == 0) continue;
        if (words > kLongestBlock) header.fail("the initial state is damaged: a block is larger than the chip's");
        *block = header.part("initial state", offset, u64{words} * 4).words(words);
    }
    // Zeros are what a writer gives players that demand these blocks. They are no state that a console can be in.
    for (std::vector<u32>* block : {&state.external_registers, &state.lcd_registers})
        if (std::all_of(block->begin(), block->end(), [](u32 word) { return word == 0; })) block->clear();
    if (state.external_registers.size() > kListSizeWord) state.external_registers[kListSizeWord] /= kListSizeUnit;
    return state;
}

void read_element(ByteReader& stream, const SharedBytes& file, std::vector<TraceEvent>& events) {
    const auto next = [&] { return stream.read<u32>(); };
    const auto kind = static_cast<Element>(next());
    const std::array<u32, 4> words{next(), next(), next(), next()};
    const auto add_write = [&](u32 address, u32 value) {
        events.emplace_back(RegisterWrite{address, address == io::kListSize ? value / kListSizeUnit : value});
    };
    if (kind == Element::FrameMarker) {
        events.emplace_back(FrameMarker{});
    } else if (kind == Element::MemoryLoad) {
        const auto [offset, size, address, unused] = words;
        events.emplace_back(MemoryLoad{address, file.slice(stream.part("memory data", offset, size).offset(), size)});
    } else if (kind == Element::RegisterWrite) {
        const auto [address, width, low, high] = words;
        const bool is_double = static_cast<WriteWidth>(width) == WriteWidth::Bits64;
        if (static_cast<WriteWidth>(width) != WriteWidth::Bits32 && !is_double)
            stream.fail("a register write is not 32 or 64 bits wide, so this is not the classic layout");
        add_write(address, low);
        if (is_double) add_write(address + 4, high);
    } else {
        stream.fail(fmt::format("the stream is damaged: 0x{:X} is no kind of element", static_cast<u32>(kind)));
    }
}

/// Appends the stream's elements to `stream`, and the bytes that they load to `file`.
struct ElementWriter {
    Bytes& file;
    Bytes stream{};
    std::map<std::pair<const u8*, std::size_t>, std::size_t> offsets{};

    void operator()(const FrameMarker& /*marker*/) { append_le<u32>(stream, Element::FrameMarker, 0, 0, 0, 0); }
    void operator()(const RegisterWrite& write) {
        const u32 value = write.address == io::kListSize ? write.value * kListSizeUnit : write.value;
        append_le<u32>(stream, Element::RegisterWrite, write.address, WriteWidth::Bits32, value, 0);
    }
    void operator()(const MemoryLoad& load) {
        const auto [stored, is_new] = offsets.try_emplace({load.data.data(), load.data.size()}, file.size());
        if (is_new) append_bytes(file, load.data.view());
        append_le<u32>(stream, Element::MemoryLoad, stored->second, load.data.size(), load.address, 0);
        if (file.size() + stream.size() > kMaxFileBytes)
            throw Error({.cause = fmt::format("a trace file is at most {} MiB", kMaxFileBytes / kMebibyte)});
    }
};

}  // namespace

bool is_citrace(ByteView file) { return text_of(file).starts_with(kCitraceMagic); }

Trace decode_citrace(const SharedBytes& file, const std::string& name) {
    ByteReader header(file.view(), name,
                      "copy or record it again: with pica200 render --trace, or with a Citra from before 2024 "
                      "(later recorders save nothing usable)");
    if (text_of(header.bytes(kCitraceMagic.size())) != kCitraceMagic) {
        throw Error({.file = name,
                     .cause = "not a trace: it does not start with \"CiTr\"",
                     .remedy = "name a .ctf file; give a raw command list to replay with --list"});
    }
    if (const u32 version = header.read<u32>(); version != kCitraceVersion)
        header.fail(fmt::format("this is CiTrace version {}, and only {} can be read", version, kCitraceVersion));
    header.read<u32>();  // the header's size

    Trace trace{.initial = read_initial_state(header)};
    const u32 stream_offset = header.read<u32>();
    const u32 count = header.read<u32>();
    ByteReader stream = header.part("stream", stream_offset, u64{count} * kElementBytes);
    if (count > kMaxElements)
        header.fail(fmt::format("the stream has {} elements; the limit is {}", count, kMaxElements));
    trace.events.reserve(count);
    for (u32 i = 0; i < count; ++i) read_element(stream, file, trace.events);
    trace.annotations = read_annotations(stream);
    return trace;
}

Trace read_citrace(const Path& path) { return decode_citrace(SharedBytes(read_file(path)), path.string()); }

Bytes encode_citrace(const Trace& trace) {
    InitialState state = trace.initial;
    if (state.external_registers.empty()) state.external_registers.resize(kExternalWords);
    if (state.lcd_registers.empty()) state.lcd_registers.resize(kLcdWords);
    if (state.external_registers.size() > kListSizeWord) state.external_registers[kListSizeWord] *= kListSizeUnit;

    Bytes header;
    append_bytes(header, bytes_of(kCitraceMagic));
    append_le<u32>(header, kCitraceVersion, kCitraceHeaderBytes);
    Bytes file(kCitraceHeaderBytes);
    for (const std::vector<u32>* block : state_blocks(state)) {
        append_le<u32>(header, file.size(), block->size());
        append_bytes(file, raw_bytes(*block));
    }
    ElementWriter writer{file};
    for (const TraceEvent& event : trace.events) std::visit(writer, event);
    append_le<u32>(header, file.size(), trace.events.size());
    std::copy(header.begin(), header.end(), file.begin());
    append_bytes(file, writer.stream);
    append_annotations(file, trace.annotations);
    return file;
}

}  // namespace pica200
