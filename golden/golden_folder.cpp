#include "pica200/golden/golden_folder.h"

#include <fmt/core.h>

#include <algorithm>

namespace pica200 {
namespace {

void require_plain_name(const std::string& name, const Json& place) {
    const auto is_unfit = [](unsigned char c) { return c < ' ' || c == '\\'; };
    const auto is_detour = [](std::string_view part) { return part.empty() || part == "." || part == ".."; };
    if (std::ranges::none_of(name, is_unfit) && std::ranges::none_of(split_at(name, '/'), is_detour)) return;
    place.fail(fmt::format("the name {} does not name a file inside the goldens folder", Json(name).dump()),
               R"(use a name such as "fox" or "animals/fox")");
}

}  // namespace

GoldenNames::GoldenNames(Path folder) : folder_(std::move(folder)), real_folder_(real_path(folder_)) {}

Path GoldenNames::claim(const std::string& case_name, Plane plane, const Json& place) {
    require_plain_name(case_name, place);
    const std::string name =
        plane == Plane::Color ? case_name + ".png" : fmt::format("{}.{}.png", case_name, enum_name(plane));
    const Path real_file = real_path(real_folder_ / name);
    if (!is_inside(real_file, real_folder_)) {
        place.fail(fmt::format("a link leads the golden of \"{}\" outside the goldens folder", case_name),
                   "replace the link with what it points at");
    }
    take(real_file, {case_name, true}, place);
    return folder_ / name;
}

void GoldenNames::reserve(const Path& input, const std::string& case_name, const Json& place) {
    take(real_path(input), {case_name, false}, place);
}

void GoldenNames::take(const Path& real_file, const Owner& owner, const Json& place) {
    const auto [entry, is_new] = owners_.emplace(lower_case(real_file.string()), owner);
    if (is_new || (!owner.writes && !entry->second.writes)) return;
    place.fail(fmt::format(R"(the cases "{}" and "{}" would share the golden {})", entry->second.case_name,
                           owner.case_name, real_file.filename().string()),
               "give them names that differ in more than letter case; in a matrix, label the values");
}

}  // namespace pica200
