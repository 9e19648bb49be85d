#include "support/catch.h"
#include "support/random_states.h"

namespace pica200::test {

TEST_CASE("Random traces leave the same memory, counters and diagnostics on every instruction set and thread count") {
    std::vector<Gpu> gpus;
    for (const std::string& isa : supported_isas()) {
        for (const u32 threads : {1, 2, 7}) gpus.emplace_back(GpuOptions{isa, threads});
    }
    u64 fragments_passed = 0;
    for (u32 seed = 0; seed < 100; ++seed) {
        const Trace trace = random_trace(seed);
        for (Gpu& gpu : gpus) gpu.replay(trace);
        const Bytes expected = buffers_of_random_trace(gpus[0]);
        fragments_passed += gpus[0].counters().fragments_passed;
        for (std::size_t other = 1; other < gpus.size(); ++other) {
            CAPTURE(seed, other);
            REQUIRE((buffers_of_random_trace(gpus[other]) == expected));
            REQUIRE(tally_of(gpus[other]) == tally_of(gpus[0]));
        }
    }
    CHECK(fragments_passed > 500'000);
}

TEST_CASE("Watching pixels changes nothing") {
    Gpu plain;
    Gpu watching;
    std::size_t records = 0;
    for (u32 seed = 100; seed < 120; ++seed) {
        const Trace trace = random_trace(seed);
        plain.replay(trace);
        watching.replay(trace, {.watch = {{0, 20, 20}, {0, 21, 20}, {0, 40, 33}}});
        CAPTURE(seed);
        REQUIRE((buffers_of_random_trace(watching) == buffers_of_random_trace(plain)));
        records += watching.history().size();
    }
    CHECK(records > 100);
}

}  // namespace pica200::test
