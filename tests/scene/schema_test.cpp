#include <fmt/core.h>

#include "easel.h"

namespace pica200::test {
namespace {

/// A definition of a schema, and a scene with `@` where such an object stands.
struct SchemaPlace {
    std::string_view definition;
    std::string scene;
};

/// The reader lists the keys that it knows when it meets one that it does not.
void check_schema_keys(const std::string& schema, const std::vector<SchemaPlace>& places) {
    const Json definitions =
        Json::load(fmt::format("{}/docs/schemas/{}.schema.json", PICA200_SOURCE_DIR, schema)).at("$defs");
    for (auto [definition, scene] : places) {
        std::string keys;
        for (const Json::Member& property : definitions.at(definition).at("properties").members())
            keys += (keys.empty() ? "choose from: " : ", ") + property.key;
        scene.replace(scene.find('@'), 1, R"("?????????????": 1)");
        const Json document = Json::parse("{" + scene + "}", "scene");
        const std::string error = error_from([&] { return Scene(document); });
        INFO(definition);
        CHECK(error.substr(std::min(error.find("choose from"), error.size())) == keys);
    }
}

TEST_CASE("The scene schema has exactly the keys that the reader takes", "[scene][schema]") {
    check_schema_keys("scene", {{"scene", "@"},
                                {"instance", R"("models": {"a": {@}})"},
                                {"material", R"("model": "cube", "materials": {"cube": {@}})"},
                                {"camera", R"("camera": {@})"},
                                {"light", R"("lights": {"a": {@}})"},
                                {"fog", R"("fog": {@})"},
                                {"ground", R"("model": "cube", "ground": {@})"},
                                {"maps", R"("maps": {@})"}});
}

TEST_CASE("The preset schema has exactly the keys that the reader takes", "[scene][schema]") {
    const auto preset = [](const std::string& members) {
        return R"("model": "cube", "preset": {"extends": "cel", )" + members + "}";
    };
    const auto pass = [&](const std::string& members) { return preset(R"("passes": {"surface": {)" + members + "}}"); };
    check_schema_keys("preset", {{"preset", preset("@")},
                                 {"parameter", preset(R"("parameters": {"a": {@}})")},
                                 {"pass", pass("@")},
                                 {"copy", pass(R"("copies": [{@}])")},
                                 {"textures", pass(R"("textures": {@})")},
                                 {"map_unit", pass(R"("textures": {"texture1": {@}})")},
                                 {"buffer_unit", pass(R"("textures": {"texture1": {"buffer": "color", @}})")},
                                 {"procedural", pass(R"("textures": {"texture3": {@}})")},
                                 {"lighting", pass(R"("lighting": {@})")},
                                 {"light", pass(R"("lighting": {"lights": {"a": {@}}})")},
                                 {"tables", pass(R"("lighting": {"tables": {@}})")},
                                 {"table", pass(R"("lighting": {"tables": {"d0": {@}}})")},
                                 {"bump", pass(R"("lighting": {"bump": {@}})")},
                                 {"stage", pass(R"("stages": [{@}])")},
                                 {"alpha_test", pass(R"("alpha_test": {@})")},
                                 {"stencil", pass(R"("stencil": {@})")},
                                 {"depth", pass(R"("depth": {@})")},
                                 {"blend_function", pass(R"("blend": {"rgb": {@}})")}});
}

}  // namespace
}  // namespace pica200::test
