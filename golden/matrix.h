// The "matrix" of a case: each key has several values, and each combination of them is a case.
#pragma once

#include <functional>

#include "pica200/base/json.h"

namespace pica200 {

/// Calls `take` with the labels of each combination, joined by '-', and with an object of its values. The last key
/// changes fastest. More than `limit` combinations are refused before the first call.
void for_each_combination(const Json& matrix, std::size_t limit,
                          const std::function<void(const std::string& label, const Json& values)>& take);

}  // namespace pica200
