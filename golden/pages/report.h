#pragma once

#include "pica200/golden/results.h"

namespace pica200 {

/// Pictures are included, worst failure first, until the page has this many bytes.
inline constexpr std::size_t kReportPictureBytes = 48 * kMebibyte;

/// One self-contained page. `runner` draws the cases that failed or were updated again, so the old goldens must still
/// be in place.
std::string report_page(const SuiteResult& result, CaseRunner& runner, std::size_t picture_bytes = kReportPictureBytes);

}  // namespace pica200
