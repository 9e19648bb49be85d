// fingerprints SEEDS TRACE...: prints a hash of what each trace, and each of that many random ones, leaves in memory.
// It fails if two instruction sets of this processor disagree.
#include <fmt/core.h>

#include <cstring>

#include "pica200/base/error.h"
#include "pica200/pica/trace/citrace.h"
#include "support/random_states.h"

namespace {

using namespace pica200;

/// VRAM, and more of main memory than any of these traces uses.
u64 hash_of_memory(const Gpu& gpu) {
    u64 hash = 0;
    for (const auto& [start, size] : {std::pair{kVramStart, kVramSize}, std::pair{kMainMemoryStart, 8U << 20}}) {
        const ByteView bytes = gpu.memory(start, size);
        for (std::size_t at = 0; at < size; at += sizeof(u64)) {
            u64 word = 0;
            std::memcpy(&word, bytes.data() + at, sizeof word);
            hash = (hash ^ (hash >> 32) ^ word) * 0x9E3779B97F4A7C15;
        }
    }
    return hash;
}

void print_fingerprint(std::vector<Gpu>& gpus, const Trace& trace, const std::string& name) {
    for (Gpu& gpu : gpus) gpu.replay(trace);
    const u64 hash = hash_of_memory(gpus[0]);
    for (const Gpu& gpu : std::span(gpus).subspan(1)) {
        if (hash_of_memory(gpu) != hash) throw Error({.file = name, .cause = "instruction sets disagree"});
    }
    fmt::print("{:016x} {} ({} fragments)\n", hash, name, gpus[0].counters().fragments_passed);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) return 2;
    std::vector<Gpu> gpus;
    for (const std::string& isa : supported_isas()) gpus.emplace_back(GpuOptions{.isa = isa});
    for (u32 seed = 0; seed < std::stoul(argv[1]); ++seed)
        print_fingerprint(gpus, test::random_trace(seed), fmt::format("seed {}", seed));
    for (const char* file : std::span(argv + 2, argv + argc)) print_fingerprint(gpus, read_citrace(file), file);
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
