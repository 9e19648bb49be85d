#include "pica200/scene/check/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/pica/trace/listing.h"

namespace pica200 {

Grade AssetReport::verdict() const {
    return findings.empty() ? Grade::Pass : std::ranges::max(findings, {}, &Finding::grade).grade;
}

Json AssetReport::as_json() const {
    Json json = Json::object({{"path", name}, {"kind", enum_name(kind)}, {"verdict", enum_name(verdict())}});
    if (triangles) json["triangles"] = *triangles;
    if (bones) json["bones"] = *bones;
    if (vram_kib) json["vram_kib"] = *vram_kib;
    if (counters)
        for (const auto& [key, count] : named_counters(*counters)) json["counters"][key] = count;
    json["findings"] = Json::array();
    for (const Finding& finding : findings) {
        json["findings"].push_back(Json::object({{"grade", enum_name(finding.grade)},
                                                 {"category", enum_name(finding.category)},
                                                 {"rule", finding.rule},
                                                 {"message", finding.message},
                                                 {"remedy", finding.remedy}}));
    }
    return json;
}

std::string summary_of(std::span<const AssetReport> reports) {
    const auto count = [&](Grade grade) { return std::ranges::count(reports, grade, &AssetReport::verdict); };
    return fmt::format("{} asset{}: {} failed, {} with warnings, {} passed", reports.size(),
                       reports.size() == 1 ? "" : "s", count(Grade::Fail), count(Grade::Warn), count(Grade::Pass));
}

}  // namespace pica200
