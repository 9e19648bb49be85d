#include "pica200/base/workers.h"

#include <tbb/task_group.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "support/catch.h"

namespace pica200::test {

TEST_CASE("Started tasks each run once, and never two at a time as the same worker", "[workers]") {
    Workers workers(GENERATE(1U, 2U, 4U));
    std::vector<std::atomic<u32>> running(workers.count());
    std::atomic<u32> clashes = 0;
    for (u32 round = 0; round < 300; ++round) {
        std::vector<u32> runs(round % 9);
        workers.start(round % 9, round % 5, [&](u32 task, u32 worker) {
            clashes += running.at(worker)++;
            std::this_thread::yield();
            ++runs[task];
            --running[worker];
        });
        workers.join();
        REQUIRE(workers.is_idle());
        REQUIRE(runs == std::vector<u32>(runs.size(), 1));
    }
    CHECK(clashes == 0);
}

TEST_CASE("Joining throws what a started task has thrown, once", "[workers]") {
    Workers workers(2);
    workers.start(8, 1, [](u32 task, u32 /*worker*/) {
        if (task == 5) throw std::range_error("five");
    });
    CHECK_THROWS_AS(workers.join(), std::range_error);
    CHECK_NOTHROW(workers.join());
}

TEST_CASE("Tasks run even if the caller's own group is cancelled", "[workers]") {
    Workers workers(GENERATE(0U, 2U));
    std::atomic<u32> runs = 0;
    tbb::task_group group;
    group.run_and_wait([&] {
        group.cancel();
        workers.run(8, [&](u32 /*task*/, u32 /*worker*/) { ++runs; });
    });
    CHECK(runs == 8);
}

TEST_CASE("Abandoned tasks never run", "[workers]") {
    Workers workers(1);
    u32 runs = 0;
    workers.start(8, 1, [&](u32 /*task*/, u32 /*worker*/) { ++runs; });
    workers.abandon();
    workers.join();
    CHECK(runs == 0);
}

}  // namespace pica200::test
