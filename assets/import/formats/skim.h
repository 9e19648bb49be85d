// Quick looks through a file's bytes, for what Assimp would miss or find only after seconds and gigabytes.
#pragma once

#include <string_view>

namespace pica200 {

/// Nesting that no stack is too small for. Few real files go deeper.
inline constexpr std::size_t kSurelySafeDepth = 100;

/// Refuses a PLY, STL or Collada file that is past a limit, or has less than it declares. Returns true if parsing the
/// file is known not to recurse deeply.
bool skim_model(std::string_view extension, std::string_view content);

}  // namespace pica200
