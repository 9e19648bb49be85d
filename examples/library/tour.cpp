// Renders a scene, replays its trace, compares the two pictures, and drives a chip by its registers.
#include <pica200/base/error.h>
#include <pica200/base/image_file.h>
#include <pica200/golden/compare.h>
#include <pica200/pica/trace/citrace.h>
#include <pica200/scene/render.h>

#include <cstdio>

namespace {

using namespace pica200;

void render_a_scene() {
    const Scene scene = Scene::open("knot", Json::object({{"preset", "cel-hull"}, {"size", "96x96"}}));
    write_file("knot.png", encode_png(render(scene)));
    write_file("knot.ctf", encode_citrace(compile(scene)));
}

Image replay_a_trace() {
    const Trace trace = read_citrace("knot.ctf");
    Gpu gpu;
    gpu.replay(trace);
    return read_picture(gpu, trace.annotations);
}

/// Has the first fill unit paint an 8x8 surface in VRAM.
Rgba8 drive_by_registers() {
    const Surface surface{.address = kVramStart, .width = 8, .height = 8};
    Gpu gpu;
    gpu.write(io::kFillStart, surface.address / 8);
    gpu.write(io::kFillEnd, (surface.address + 8 * 8 * 4) / 8);
    gpu.write(io::kFillValue, 0xFF8000FF);
    gpu.write(io::kFillControl, 0x201);  // 32-bit values; start
    return gpu.read_surface(surface).at(7, 7);
}

}  // namespace

int main() {
    try {
        render_a_scene();
        const Comparison comparison = compare_images(read_image("knot.png"), replay_a_trace());
        std::puts(describe_comparison(comparison).c_str());

        const Rgba8 painted = drive_by_registers();
        std::puts(describe_color(painted).c_str());
        return comparison.passes && painted == Rgba8{255, 128, 0, 255} ? 0 : 1;
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
