#include "pica200/assets/texture/rows.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "pica200/base/workers.h"

namespace pica200 {

void for_each_row(int rows, int texels_per_row, const std::function<void(int)>& work) {
    constexpr int kTexelsPerTask = 8192;
    const auto grain = static_cast<std::size_t>(std::max(1, kTexelsPerTask / std::max(1, texels_per_row)));
    const auto each = [&](const tbb::blocked_range<int>& range) {
        for (int row = range.begin(); row < range.end(); ++row) work(row);
    };
    run_independently([&] { tbb::parallel_for(tbb::blocked_range<int>(0, rows, grain), each); });
}

}  // namespace pica200
