#pragma once

#include "pica200/golden/results.h"

namespace pica200 {

/// Pictures are included, worst failure first, until the page has this many bytes.
inline constexpr std::size_t kReportPictureBytes = 48 * kMebibyte;

/// One self-contained page. `runner` draws the failing cases again.
std::string report_page(const SuiteResult& result, CaseRunner& runner, std::size_t picture_bytes = kReportPictureBytes);

}  // namespace pica200
