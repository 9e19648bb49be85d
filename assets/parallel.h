#pragma once

#include <tbb/parallel_for.h>

#include <exception>
#include <vector>

namespace pica200 {

/// Calls `work` with each number below `count`, on any threads. If several calls throw, the error is that of the lowest
/// number, so it is the same on every run.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work) {
    if (count == 0) return;
    if (count == 1) return work(0);
    std::vector<std::exception_ptr> failures(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        try {
            work(i);
        } catch (...) {
            failures[i] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures)
        if (failure) std::rethrow_exception(failure);
}

}  // namespace pica200
