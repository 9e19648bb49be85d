// bench_chip ISA THREADS: serves workloads, trace files, and the reading of PNG files.
// bench_chip isas: lists the instruction sets.
#include "frame.h"
#include "pica200/base/image_file.h"
#include "pica200/pica/trace/citrace.h"
#include "serve.h"

namespace pica200::bench {
namespace {

Trace trace_of(const std::string& workload, u32 width, u32 height) {
    BenchFrame frame(width, height);
    if (workload == "fill") {
        draw_fill(frame);
    } else if (workload == "lit") {
        draw_lit(frame);
    } else if (workload == "characters") {
        draw_characters(frame);
    } else if (workload == "tiny") {
        draw_tiny(frame);
    } else if (workload == "sprites" || workload == "sprites-streamed") {
        draw_sprites(frame, workload != "sprites");
    } else if (workload == "world") {
        draw_world(frame);
    } else if (!draw_corner(workload, frame)) {
        return read_citrace(workload);
    }
    return frame.finish();
}

void serve_chip(const GpuOptions& options) {
    Gpu gpu(options);
    Trace trace;
    serve([&](const std::string& workload, u32 width, u32 height) {
        if (workload.ends_with(".png")) return FrameJob{[=] { read_image(workload); }};
        trace = trace_of(workload, width, height);
        return FrameJob{[&] { gpu.replay(trace); }, [&] { return read_picture(gpu, trace.annotations); }};
    });
}

}  // namespace
}  // namespace pica200::bench

int main(int count, char** arguments) try {
    if (count == 3) {
        pica200::bench::serve_chip({arguments[1], static_cast<pica200::u32>(std::stoi(arguments[2]))});
    } else {
        for (const std::string& isa : pica200::supported_isas()) std::cout << isa << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
