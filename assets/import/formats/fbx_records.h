// The records of an FBX file, binary or text, without recursion and without unpacking their arrays.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "pica200/base/integers.h"

namespace pica200 {

struct FbxValue {
    std::string_view text{};
    i64 integer = 0;
    double real = 0;
};

struct FbxRecord {
    std::size_t depth = 0;
    std::string_view name;
    std::span<const FbxValue> values;  ///< only the first few, and none from an array on
};

/// Visits parents before their children. False if the file is damaged. Throws Error if it nests past the limit.
bool for_each_fbx_record(std::string_view content, const std::function<void(const FbxRecord&)>& visit);

}  // namespace pica200
