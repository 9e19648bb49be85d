#include "pica200/scene/check/budget.h"

#include <fmt/core.h>

namespace pica200 {
namespace {

void read_allowance(const Json* json, Allowance& allowance) {
    if (json == nullptr) return;
    const auto amount = [](const Json& value) { return static_cast<std::size_t>(value.integer(0)); };
    if (!json->is_object()) {
        allowance = {amount(*json), amount(*json)};
        return;
    }
    json->allow_keys({"aim", "limit"});
    const Json* aim = json->find("aim");
    const Json* limit = json->find("limit");
    if (aim != nullptr) allowance = {amount(*aim), std::max(amount(*aim), allowance.limit)};
    if (limit != nullptr) allowance.limit = amount(*limit);
    if (aim != nullptr && allowance.aim > allowance.limit) json->fail("the aim is above the limit", "swap them");
}

}  // namespace

void Allowance::judge(std::size_t amount, const std::string& subject, Finding finding,
                      std::vector<Finding>& findings) const {
    if (amount <= aim && amount <= limit) return;
    const bool fails = amount > limit;
    finding.grade = fails ? Grade::Fail : Grade::Warn;
    finding.message = fmt::format("{}; the {} is {}", subject, fails ? "limit" : "aim", fails ? limit : aim);
    findings.push_back(std::move(finding));
}

Budget read_budget(const Json& document) {
    document.allow_keys({"$schema", "version", "triangles", "map_side", "bones", "vram_kib"});
    document.require_version();
    Budget budget;
    read_allowance(document.find("triangles"), budget.triangles);
    read_allowance(document.find("map_side"), budget.map_side);
    read_allowance(document.find("bones"), budget.bones);
    read_allowance(document.find("vram_kib"), budget.vram_kib);
    return budget;
}

}  // namespace pica200
