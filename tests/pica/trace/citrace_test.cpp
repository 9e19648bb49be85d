#include "pica200/pica/trace/citrace.h"

#include "pica200/pica/trace/annotations.h"
#include "support/catch.h"
#include "support/flat_painter.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

/// Written out from the layout of the format: four bytes of memory, then a load, a write and a frame marker.
Bytes classic_file(u32 width_code = 0xD3) {
    Bytes file{'C', 'i', 'T', 'r'};
    append_le<u32>(file, 1, 100);
    file.resize(0x5C);
    append_le<u32>(file, 104, 3, 0x04030201);
    append_le<u32>(file, 0xE2, 100, 4, 0x20000000, 0);
    append_le<u32>(file, 0xE3, 0x104018E0, width_code, 0x40, 0);
    append_le<u32>(file, 0xE1, 0, 0, 0, 0);
    return file;
}

Trace decode_test_trace(ByteView file) { return decode_citrace(SharedBytes::copy_of(file), "a.ctf"); }

std::string trace_error(ByteView file) {
    return error_from([&] { decode_test_trace(file); });
}

TEST_CASE("A classic file is read, with its list size in the register's unit", "[trace]") {
    const Trace trace = decode_test_trace(classic_file());
    REQUIRE(trace.events.size() == 3);
    const auto& load = std::get<MemoryLoad>(trace.events[0]);
    CHECK(load.address == 0x20000000);
    CHECK(text_of(load.data.view()) == "\1\2\3\4");
    CHECK(std::get<RegisterWrite>(trace.events[1]).value == 8);
    CHECK(std::holds_alternative<FrameMarker>(trace.events[2]));

    const Bytes written = encode_citrace(trace);
    CHECK(text_of(written).ends_with(text_of(classic_file()).substr(124)));
}

TEST_CASE("State, shared bytes and annotations survive a file", "[trace]") {
    FlatPainter painter(16, 8);
    painter.label("surface", "<Zoé>");
    painter.paint({0, 0}, {8, 8}, {});
    painter.annotations().pictures.push_back(whole_picture(painter.target()));
    Trace trace = painter.finish();
    trace.initial.vertex.code = {1, 2, 3};
    const SharedBytes texture(Bytes(100'000));
    for (int i = 0; i < 3; ++i) trace.events.emplace_back(MemoryLoad{kVramStart, texture});

    const Bytes file = encode_citrace(trace);
    CHECK(file.size() < 2 * texture.size());
    const Trace copy = decode_test_trace(file);
    CHECK(copy.initial.vertex.code == trace.initial.vertex.code);
    CHECK(copy.annotations.pictures.at(0).crop_width == 16);
    CHECK(label_of_draw(copy.annotations, 0)->material == "<Zoé>");
    CHECK(encode_citrace(copy) == file);
    CHECK_THAT(trace_error(ByteView(file).first(file.size() - 1)), has_text("truncated"));
}

TEST_CASE("A damaged trace is refused with its name and the cause", "[trace]") {
    const Bytes file = classic_file();
    for (std::size_t size = 0; size < file.size(); ++size) {
        const std::string error = trace_error(ByteView(file).first(size));
        REQUIRE_THAT(error, has_text("a.ctf") && has_text("truncated"));
    }
    const auto changed = [&](std::size_t offset, u8 value) {
        Bytes copy = file;
        copy[offset] = value;
        return trace_error(copy);
    };
    CHECK_THAT(changed(0, 'X'), has_text("not a trace"));
    CHECK_THAT(changed(4, 2), has_text("version 2"));
    CHECK_THAT(changed(104, 0xE4), has_text("no kind of element"));
    CHECK_THAT(changed(114, 1), has_text("memory data"));
    CHECK_THAT(trace_error(classic_file(0x40)), has_text("not the classic layout"));
}

TEST_CASE("A trace can end after any of its frames", "[trace]") {
    Trace trace{.events = {RegisterWrite{}, FrameMarker{}, FrameMarker{}, RegisterWrite{}}};
    CHECK_THAT(error_from([&] { end_after_frame(trace, 3); }), has_text("the trace has 3"));
    for (const u32 frame : {2, 1, 0}) {
        end_after_frame(trace, frame);
        CHECK(trace.events.size() == frame + 2);
    }
}

}  // namespace
}  // namespace pica200::test
