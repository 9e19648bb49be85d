#include "pica200/scene/check/model_checks.h"

#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {
namespace {

Map blank_map(int width, int height) {
    return {lazy_image("a.png", [=] { return Image(width, height); })};
}

/// One sound, mapped triangle.
struct CheckedModel {
    Model model{.nodes = {Node{}},
                .parts = {{.name = "fin",
                           .meshes = {{.triangles = {{0, 1, 2}},
                                       .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                       .normals = std::vector(3, glm::vec3(0, 0, 1)),
                                       .uvs = {std::vector<glm::vec2>{{0, 0}, {1, 0}, {0, 1}}, {}},
                                       .bones = {Bone{}}}}}},
                .materials = {{.maps = {Map{}, Map{}, blank_map(256, 128)}}}};
    Mesh& mesh = model.parts[0].meshes[0];
    Map& map = model.materials[0].map(MapRole::Normal);
    Budget budget;

    [[nodiscard]] std::string findings() const {
        std::string text;
        const DrawnMaterial material = as_delivered(model.materials[0]);
        std::vector<Finding> all = check_model(model, appearance_of(model), {&material, 1}, budget);
        for (const DrawnMap& drawn : material.maps)
            std::ranges::copy(check_map(drawn, budget), std::back_inserter(all));
        for (const Finding& finding : all)
            text += enum_name(finding.grade) + " " + finding.rule + ": " + finding.message + "\n";
        return text;
    }
};

TEST_CASE("Each fault of a model gives its own finding and no other", "[scene][check]") {
    const std::vector<std::pair<void (*)(CheckedModel&), std::string>> faults{
        {[](CheckedModel&) {}, ""},
        {[](CheckedModel& c) {
             c.mesh.triangles.resize(7000, {0, 1, 2});
         },
         ""},
        {[](CheckedModel& c) {
             c.mesh.triangles.resize(7001, {0, 1, 2});
         },
         "warn triangles: 7001 triangles; the aim is 7000\n"},
        {[](CheckedModel& c) {
             c.mesh.triangles.resize(12001, {0, 1, 2});
         },
         "fail triangles: 12001 triangles; the limit is 12000\n"},
        {[](CheckedModel& c) {
             c.mesh.positions[2] = {2, 0, 0};
         },
         "warn degenerate-triangles: triangles without area: 1, in fin\n"},
        {[](CheckedModel& c) {
             c.mesh.triangles[0] = {0, 2, 1};
         },
         "warn flipped-triangles: triangles that face against their normals or neighbours: 1, in fin\n"},
        {[](CheckedModel& c) { c.map.uv_set = 1; },
         "fail missing-uvs: triangles with a map but no UVs for it: 1, in fin\n"},
        {[](CheckedModel& c) {
             c.mesh.uvs[0][2] = {0.5, 0};
         },
         "warn collapsed-uvs: normal-mapped triangles whose UVs have no area: 1, in fin\n"},
        {[](CheckedModel& c) { c.mesh.uvs[0][2].y = -65; },
         "warn distant-uvs: triangles with UVs beyond 64: 1, in fin\n"},
        {[](CheckedModel& c) { c.map = blank_map(8, 512); }, "warn map-size: a.png is 8x512; the aim is 256\n"},
        {[](CheckedModel& c) { c.map = blank_map(2048, 8); }, "fail map-size: a.png is 2048x8; the limit is 1024\n"},
        {[](CheckedModel& c) { c.map = blank_map(100, 8); },
         "warn map-shape: a.png is 100x8, so it has to be resampled\n"},
        {[](CheckedModel& c) { c.model.notes.unweighted_vertices = 2; },
         "fail unweighted-vertices: skinned vertices without any weight: 2\n"},
        {[](CheckedModel& c) {
             c.mesh.skin.resize(3);
             c.budget.bones = {0, 0};
         },
         "fail bones: 1 bones; the limit is 0\n"},
        {[](CheckedModel& c) {
             c.mesh.triangles.resize(12001);
             c.model.parts[0].hidden = true;
         },
         ""},
    };
    for (const auto& fault : faults) {
        CheckedModel checked;
        fault.first(checked);
        CHECK(checked.findings() == fault.second);
    }
}

TEST_CASE("A budget file changes only what it names", "[scene][check]") {
    const auto read = [](const std::string& keys) {
        return read_budget(Json::parse("{\"version\": 1, " + keys + "}", "b.json"));
    };
    const Budget budget = read(R"("bones": 30, "map_side": {"aim": 512})");
    CHECK(std::vector{budget.bones.aim, budget.bones.limit, budget.map_side.aim, budget.map_side.limit,
                      budget.triangles.aim} == std::vector<std::size_t>{30, 30, 512, 1024, 7000});
    CHECK_THAT(error_from([&] { read(R"("bones": {"aim": 9, "limit": 5})"); }),
               has_text("/bones: the aim is above the limit"));
}

}  // namespace
}  // namespace pica200::test
