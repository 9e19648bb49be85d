#pragma once

#include <functional>

namespace pica200 {

/// Calls `work` for each row from 0 to `rows`, on all cores if the rows hold enough texels to be worth it.
void for_each_row(int rows, int texels_per_row, const std::function<void(int)>& work);

}  // namespace pica200
