#include "pica200/studio/saving/suite_case.h"

#include <algorithm>

#include "pica200/base/error.h"
#include "pica200/golden/golden_folder.h"
#include "pica200/scene/scene.h"
#include "pica200/studio/folders.h"
#include "pica200/studio/saving/json_edit.h"

namespace pica200::studio {
namespace {

/// Null takes back a default.
void cancel_defaults(Json& keys, const Json& defaults) {
    for (const auto& [key, value] : defaults.members()) {
        Json& own = keys[key];
        if (own.is_object() && value.is_object()) cancel_defaults(own, value);
    }
}

Json scene_defaults(const Json& suite) {
    Json defaults = Json::object();
    if (const Json* all = suite.find("defaults")) {
        for (const auto& [key, value] : all->members())
            if (find_name(scene_keys(), key)) defaults[key] = value;
    }
    return defaults;
}

void spell_out(Json& entry, const Json& document, const Json& defaults) {
    if (document.find("models") == nullptr) entry["model"] = "mascot";
    for (const auto& [key, value] : document.members()) entry[key] = value;
    for (const std::string_view key : {"$schema", "version", "time"}) entry.erase(key);
    cancel_defaults(entry, defaults);
    // A case's keys apply in order, and a general one would undo what these say.
    for (const std::string_view key : {"materials", "models", "timeline"}) {
        if (entry.find(key) == nullptr) continue;
        const Json value = entry.at(key);
        entry.erase(key);
        entry[key] = value;
    }
}

}  // namespace

GrownSuite suite_with_case(const Path& suite, const Json& name, const Json& document, const Path& scene_file,
                           double time) {
    const bool exists = std::filesystem::exists(suite);
    const Suite present = exists ? read_suite(suite) : Suite{suite, suite.parent_path() / "goldens"};
    const Path golden = GoldenNames(present.golden_folder).claim(name.text(), Plane::Color, name);
    const auto is_namesake = [&](const TestCase& test) { return same_name(test.name, name.text()); };
    if (std::ranges::any_of(present.cases, is_namesake) || std::filesystem::exists(golden))
        name.fail("there is already a case or a golden named " + name.dump(), "choose another name");

    const std::string text = exists ? read_text_file(suite) : "{\n    \"version\": 1,\n    \"cases\": [\n    ]\n}\n";
    Json grown = Json::parse(text, suite.string());
    const Json defaults = scene_defaults(grown);
    Json entry = Json::object({{"name", name}});
    if (!scene_file.empty() && defaults.members().empty()) {
        entry["scene"] = path_from(folder_of(suite), scene_file);
    } else {
        spell_out(entry, relocated(document, folder_of(suite)), defaults);
    }
    entry["time"] = time;
    if (const Json* all = grown.find("defaults"); all != nullptr && all->find("compare") != nullptr)
        entry["compare"] = "color";
    grown["cases"].push_back(entry);
    return {edit_json_text(text, grown), golden};
}

}  // namespace pica200::studio
