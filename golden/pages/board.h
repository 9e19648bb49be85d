// The status board of `pica200 check`.
#pragma once

#include "pica200/scene/check/report.h"

namespace pica200 {

/// One self-contained page with a row for each asset, the worst first.
std::string board_page(std::span<const AssetReport> reports);

}  // namespace pica200
