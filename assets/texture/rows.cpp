#include "pica200/assets/texture/rows.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace pica200 {

void for_each_row(int rows, int texels_per_row, const std::function<void(int)>& work) {
    constexpr int kTexelsPerTask = 8192;
    const auto grain = static_cast<std::size_t>(std::max(1, kTexelsPerTask / std::max(1, texels_per_row)));
    const auto each = [&](const tbb::blocked_range<int>& range) {
        for (int row = range.begin(); row < range.end(); ++row) work(row);
    };
    // A failure elsewhere must not cancel the loop, which would return an unfinished image as if it were whole.
    tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
    tbb::parallel_for(tbb::blocked_range<int>(0, rows, grain), each, uncancelled);
}

}  // namespace pica200
