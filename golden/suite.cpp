#include "pica200/golden/suite.h"

#include <fmt/core.h>

#include <set>

#include "pica200/golden/golden_folder.h"
#include "pica200/golden/matrix.h"
#include "pica200/scene/scene.h"

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 9> kCaseKeys{"scene", "trace", "frame",        "compare",  "tolerance",
                                                    "share", "mask",  "ignore_alpha", "reference"};

std::vector<std::string_view> case_keys_and(std::initializer_list<std::string_view> more) {
    std::vector<std::string_view> keys(more);
    keys.insert(keys.end(), kCaseKeys.begin(), kCaseKeys.end());
    keys.insert(keys.end(), scene_keys().begin(), scene_keys().end());
    return keys;
}

Path optional_path(const Json& entry, std::string_view key) {
    const Json* value = entry.find(key);
    return value != nullptr ? value->path() : Path();
}

/// Objects merge key by key. Null is kept, so that it can still remove something from a scene file.
void overlay(Json& base, const Json& change, bool exact = false) {
    if (!base.is_object() || !change.is_object()) {
        base = change;
        return;
    }
    for (const auto& [key, value] : change.members()) overlay(base.member(key, exact), value, has_exact_keys(key));
}

class SuiteReader {
public:
    SuiteReader(const Path& file, const Json& document)
        : suite_{file, golden_folder_of(file, document), {}, document}, names_(suite_.golden_folder) {
        if (const Json* defaults = document.find("defaults")) {
            defaults->allow_keys(value_keys_);
            defaults_ = *defaults;
        }
        for (const Json& entry : document.at("cases").items(1, kMaxSuiteCases)) read_entry(entry);
    }

    Suite take() { return std::move(suite_); }

private:
    static Path golden_folder_of(const Path& file, const Json& document) {
        const Json* given = document.find("goldens");
        if (given == nullptr) return file.parent_path() / "goldens";
        if (is_inside(real_path(file), real_path(given->path())))
            given->fail("this folder holds the suite itself", "give the goldens a folder that holds nothing else");
        return given->path();
    }

    void read_entry(const Json& entry) {
        entry.allow_keys(entry_keys_);
        const Json* matrix = entry.find("matrix");
        if (matrix == nullptr) return add_case(entry.at("name").text(), entry, Json::object());
        matrix->allow_keys(value_keys_);
        const std::string folder = entry.find("name") != nullptr ? entry.at("name").text() + '/' : "";
        for_each_combination(
            *matrix, kMaxSuiteCases - suite_.cases.size(),
            [&](const std::string& label, const Json& values) { add_case(folder + label, entry, values); });
    }

    void add_case(const std::string& name, const Json& entry, const Json& matrix_values) {
        if (suite_.cases.size() == kMaxSuiteCases)
            entry.fail(fmt::format("a suite holds at most {} cases", kMaxSuiteCases), "split the suite");
        if (!case_names_.insert(name).second) {
            entry.fail(fmt::format("two cases are named \"{}\", and would share a golden", name),
                       R"(rename one; in a matrix, label the values, as in {"a": "a/model.glb", "b": "b/model.glb"})");
        }
        Json own = Json::object();
        for (const Json::Member& member : entry.members())
            if (find_name(value_keys_, member.key)) own[member.key] = member.value;
        overlay(own, matrix_values);
        Json keys = defaults_;
        if (own.find("scene") != nullptr) keys.erase("model");
        overlay(keys, own);

        TestCase& test = suite_.cases.emplace_back(TestCase{.name = name});
        if (keys.find("trace") != nullptr) {
            read_trace_source(test, own, keys);
        } else {
            read_scene_source(test, keys, entry);
        }
        read_expectation(test, keys, entry);
        note_idle_keys(test, own);
    }

    /// Defaults are left out, because they may be meant for other cases.
    static void note_idle_keys(TestCase& test, const Json& own) {
        const auto note = [&](std::initializer_list<std::string_view> keys, const std::string& cause) {
            note_if_given(own, keys, cause, test.idle_values);
        };
        note({"fps", "duration"}, "a case is a single picture");
        if (test.goldens.front().plane != Plane::Color)
            note({"tolerance", "share", "ignore_alpha"}, "depth and stencil are compared exactly");
    }

    /// Defaults about scenes pass a trace by, but its own keys must apply to it.
    static void read_trace_source(TestCase& test, const Json& own, const Json& keys) {
        for (const Json::Member& member : own.members()) {
            const bool applies = find_name(kCaseKeys, member.key) || same_name(member.key, "screen") ||
                                 same_name(member.key, "description");
            if (!applies || same_name(member.key, "scene"))
                member.value.fail(fmt::format("\"{}\" cannot change a trace", member.key), "leave it out");
        }
        test.trace = keys.at("trace").path();
        if (const Json* frame = keys.find("frame")) test.last_frame = frame->integer(0);
        if (const Json* screen = own.find("screen")) test.screen = screen->choice<Screen>("screen");
    }

    static void read_scene_source(TestCase& test, const Json& keys, const Json& entry) {
        if (const Json* frame = keys.find("frame")) frame->fail("only a trace has frames", R"(use "time", in seconds)");
        test.scene = optional_path(keys, "scene");
        if (!test.scene.empty() && !is_scene_file(test.scene.string()))
            keys.at("scene").fail("a scene is a .json file", R"(name a model with "model")");
        if (test.scene.empty() && keys.find("model") == nullptr && keys.find("models") == nullptr)
            entry.fail("the case does not say what to draw", R"(add "model", "scene" or "trace")");
        test.options = keys;
        for (const std::string_view key : kCaseKeys) test.options.erase(key);
    }

    void read_expectation(TestCase& test, const Json& keys, const Json& entry) {
        constexpr std::array<std::string_view, 3> kPlanes{"color", "depth", "stencil"};
        if (const Json* channel = keys.find("tolerance")) test.tolerance.channel = channel->integer(0, 254);
        if (const Json* share = keys.find("share")) test.tolerance.share = share->number(0, 0.99);
        if (const Json* ignore = keys.find("ignore_alpha")) test.tolerance.ignore_alpha = ignore->boolean();
        test.mask = optional_path(keys, "mask");
        const Path reference = optional_path(keys, "reference");
        for (const Path& input : {test.mask, reference})
            if (!input.empty()) names_.reserve(input, test.name, entry);

        std::set<Plane> planes;
        if (const Json* wanted = keys.find("compare")) {
            for (const Json& plane : wanted->one_or_many())
                planes.insert(static_cast<Plane>(plane.choice(kPlanes, "buffer")));
            if (planes.empty()) wanted->fail("nothing would be compared", R"(list "color", "depth" or "stencil")");
        }
        if (planes.empty() || !reference.empty()) planes.insert(Plane::Color);
        for (const Plane plane : planes) {
            const bool is_reference = plane == Plane::Color && !reference.empty();
            test.goldens.push_back(
                {plane, is_reference ? reference : names_.claim(test.name, plane, entry), is_reference});
        }
    }

    const std::vector<std::string_view> value_keys_ = case_keys_and({});
    const std::vector<std::string_view> entry_keys_ = case_keys_and({"name", "matrix"});
    Suite suite_;
    GoldenNames names_;
    std::set<std::string> case_names_;
    Json defaults_ = Json::object();
};

}  // namespace

Suite read_suite(const Path& file) {
    const Json document = Json::load(file);
    document.allow_keys({"$schema", "version", "description", "goldens", "defaults", "cases"});
    document.require_version();
    return SuiteReader(file, document).take();
}

}  // namespace pica200
