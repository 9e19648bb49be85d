#include "pica200/base/byte_stream.h"
#include "pica200/base/image_file.h"
#include "pica200/golden/plane_file.h"
#include "program.h"

namespace pica200::test {
namespace {

/// As a console's screenshot: 24 bits, blue first, from the bottom row up. The top left pixel is orange.
Bytes screenshot_bmp() {
    Bytes file{'B', 'M'};
    append_le<u32>(file, 54 + 24, 0, 54, 40, 4, 2, 24 << 16 | 1, 0, 24, 0, 0, 0, 0);
    file.resize(54 + 24);
    file[54 + 12 + 1] = 128;
    file[54 + 12 + 2] = 255;
    return file;
}

TEST_CASE("Diff compares a console's screenshot with a PNG", "[cli][diff]") {
    const ScratchFolder folder;
    folder.write("shot.bmp", screenshot_bmp());
    Image image(4, 2, {0, 0, 0, 255});
    image.at(0, 0) = {255, 130, 0, 255};
    folder.write("b.png", encode_png(image));
    folder.write("small.png", encode_png(Image(2, 2)));

    const ProgramRun run = run_in(folder, "pica200 diff shot.bmp b.png -o difference.png");
    CHECK(run.exit == 1);
    CHECK_THAT(run.out, has_text("worst at 0,0: green off by 2"));
    CHECK(read_image(folder / "difference.png").at(0, 0).b == 0);
    CHECK(run_in(folder, "pica200 diff shot.bmp b.png --tolerance 2").exit == 0);
    CHECK_THAT(run_in(folder, "pica200 diff shot.bmp b.png --json").out, has_text("\"differing\": 1"));
    const ProgramRun resized = run_in(folder, "pica200 diff shot.bmp small.png");
    CHECK((resized.exit == 1 && resized.out == "the sizes differ: 4x2 became 2x2\n"));
    CHECK_THAT(run_in(folder, "pica200 diff shot.bmp small.png -o none.png").err, has_text("none.png is not written"));
    CHECK(run_in(folder, "pica200 diff shot.bmp absent.png").exit == 2);
    CHECK_THAT(run_in(folder, "pica200 diff shot.bmp b.png -o b.png").err, has_text("overwrite an input"));
}

TEST_CASE("Diff compares stencil as a number, and grey depth as a picture whatever its name", "[cli][diff]") {
    const ScratchFolder folder;
    folder.write("a.stencil.png", encode_plane_png(Image(1, 1, {1, 167, 229, 255}), Plane::Stencil));
    folder.write("b.png", encode_png(Image(1, 1, {2, 78, 202, 255})));
    CHECK_THAT(run_in(folder, "pica200 diff a.stencil.png b.png").out, has_text("stencil 1 became 2, off by 1;"));
    folder.write("a.depth.png", encode_png(Image(1, 1, {50, 50, 50, 255})));
    folder.write("b.depth.png", encode_png(Image(1, 1, {52, 52, 52, 255})));
    CHECK_THAT(run_in(folder, "pica200 diff a.depth.png b.depth.png").out, has_text("red off by 2,"));
}

TEST_CASE("The chunk that names a plane has the checksum that PNG asks for", "[cli][diff]") {
    for (const Plane plane : {Plane::Depth, Plane::Stencil}) {
        const Bytes file = encode_plane_png(Image(1, 1), plane);
        const ByteView chunk = ByteView(file).subspan(37, 4 + file[36] + 4);  // its type, text and checksum
        u32 crc = ~0U;
        for (const u8 byte : chunk.first(chunk.size() - 4)) {
            crc ^= byte;
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 == 1 ? 0xEDB88320 : 0);
        }
        u32 stored = 0;
        for (const u8 byte : chunk.last(4)) stored = stored << 8 | byte;
        CHECK(stored == ~crc);
    }
}

TEST_CASE("Diff knows depth by the file, by a golden's name or by an option", "[cli][diff]") {
    const ScratchFolder folder;
    const Image near(1, 1, {1, 0, 255, 255});
    const Image far(1, 1, {1, 1, 0, 255});
    for (const char* name : {"a.png", "a.depth.png", "a.stencil.png"}) folder.write(name, encode_png(near));
    folder.write("b.png", encode_png(far));
    folder.write("raw.png", encode_plane_png(far, Plane::Depth));
    for (const std::string arguments : {"a.depth.png b.png", "a.png raw.png", "a.png b.png --as depth"})
        CHECK_THAT(run_in(folder, "pica200 diff " + arguments).out, has_text("depth 65791 became 65792, off by 1;"));
    CHECK_THAT(run_in(folder, "pica200 diff a.png b.png").out, has_text("blue off by 255"));
    CHECK_THAT(run_in(folder, "pica200 diff a.stencil.png raw.png").err, has_text("it holds depth"));
}

}  // namespace
}  // namespace pica200::test
