// Both sides of the benchmark answer the same requests, so that one driver can interleave their runs.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>

#include "pica200/base/files.h"
#include "pica200/base/image.h"

namespace pica200::bench {

struct FrameJob {
    std::function<void()> draw;  ///< returns when the pixels are finished
    std::function<Image()> picture;
};

using MakeJob = std::function<FrameJob(const std::string& workload, u32 width, u32 height)>;

/// Reads lines of "WORKLOAD WIDTH HEIGHT SECONDS [PIXELS_FILE]". It draws for that long, then answers with the fastest
/// frame in milliseconds.
inline void serve(const MakeJob& make_job) {
    using Clock = std::chrono::steady_clock;
    std::string current;
    FrameJob job;
    for (std::string line; std::getline(std::cin, line);) {
        std::string workload;
        std::string pixels_file;
        u32 width = 0;
        u32 height = 0;
        double seconds = 0;
        std::istringstream(line) >> workload >> width >> height >> seconds >> pixels_file;
        if (const std::string wanted = workload + std::to_string(width); wanted != current) {
            current = wanted;
            job = make_job(workload, width, height);
            job.draw();
        }
        std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
        const auto end = Clock::now() + std::chrono::duration<double>(seconds);
        for (int run = 0; run < 2 || Clock::now() < end; ++run) {
            const auto start = Clock::now();
            job.draw();
            best = std::min<decltype(best)>(best, Clock::now() - start);
        }
        if (!pixels_file.empty()) write_file(pixels_file, raw_bytes(job.picture().pixels));
        std::cout << best.count() << std::endl;
    }
}

}  // namespace pica200::bench
