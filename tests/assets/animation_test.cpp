#include <fmt/core.h>

#include "model_files.h"
#include "pica200/assets/selection.h"

namespace pica200::test {
namespace {

/// Gives the file a clip "move" of one channel.
Model animated(GltfDraft& file, int node, const std::string& path, const std::vector<float>& times,
               const std::vector<float>& values, const std::string& interpolation = "LINEAR") {
    const std::string input = file.floats(1, times);
    const std::string output = file.floats(path == "rotation" ? 4 : path == "weights" ? 1 : 3, values);
    file.patch(R"({"animations": [{"name": "move", "channels": [{"sampler": 0, "target": {"node": )" +
               std::to_string(node) + R"(, "path": ")" + path + R"("}}], "samplers": [{"input": )" + input +
               R"(, "output": )" + output + R"(, "interpolation": ")" + interpolation + R"("}]}]})");
    return file.load();
}

/// One corner of the triangle, in the file's coordinates.
Near corner_at(const Model& model, std::size_t corner, double seconds) {
    return {{corners(model, &find_clip(model, "move"), seconds).at(corner) + glm::vec3(0.5, 0, 0)}};
}

TEST_CASE("Keys are mixed in seconds, and a clip loops", "[assets][pose]") {
    GltfDraft file;
    const Model model = animated(file, 0, "translation", {1, 3}, {0, 0, 0, 4, 0, 8});
    CHECK(model.clips.at(0).duration == 3);
    CHECK(corner_at(model, 0, 0.5) == Near{{{0, 0, 0}}});
    CHECK(corner_at(model, 0, 1.5) == Near{{{1, 0, 2}}});
    CHECK(corner_at(model, 0, 3) == Near{{{4, 0, 8}}});
    CHECK(corner_at(model, 0, 5) == Near{{{2, 0, 4}}});
    CHECK(corner_at(model, 0, -1) == Near{{{2, 0, 4}}});
    const Bounds through_clip = bounds_of(model, model.clips.data());
    CHECK(Near{{through_clip.low, through_clip.high}} == Near{{{-0.5, 0, 0}, {4.5, 1, 8}}});
}

TEST_CASE("Framing holds every key of a long clip, and the arc of a quick swing", "[assets][pose]") {
    const auto through_clip = [](const Model& model) { return bounds_of(model, model.clips.data()); };
    const std::vector<float> times{0, 10.05, 10.06, 10.07, 600};
    for (const std::string interpolation : {"LINEAR", "STEP"}) {
        GltfDraft jump;
        CHECK(through_clip(
                  animated(jump, 0, "translation", times, {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0}, interpolation))
                  .high.y == Approx(4));
    }
    GltfDraft twitch;
    twitch.patch_primitive(R"({"targets": [{"POSITION": )" + twitch.floats(3, {0, 0, 2, 0, 0, 0, 0, 0, 0}) + "}]}");
    CHECK(through_clip(animated(twitch, 0, "weights", times, {0, 0, 1, 0, 0})).high.z == Approx(2));
    // Half a turn about Y takes the corner at x = 1 through z = -1.
    GltfDraft swing;
    CHECK(
        through_clip(animated(swing, 0, "rotation", {10.05, 10.06, 600}, {0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0})).low.z ==
        Approx(-1));
}

TEST_CASE("A rotation turns at an even speed, the shorter way round", "[assets][pose]") {
    GltfDraft file;
    // The second key is 120 degrees about Z, negated.
    const Model model = animated(file, 0, "rotation", {0, 4}, {0, 0, 0, 1, 0, 0, -0.8660254, -0.5});
    CHECK(corner_at(model, 1, 1) == Near{{{0.866, 0.5, 0}}});
    CHECK(corner_at(model, 1, 3) == Near{{{0, 1, 0}}});
}

TEST_CASE("Stepped keys hold, and splines follow their tangents", "[assets][pose]") {
    GltfDraft file;
    const Model stepped = animated(file, 0, "translation", {0, 1, 2}, {0, 0, 0, 4, 0, 0, 6, 0, 0}, "STEP");
    CHECK(corner_at(stepped, 0, 0.99) == Near{{{0, 0, 0}}});
    CHECK(corner_at(stepped, 0, 1) == Near{{{4, 0, 0}}});
    // x eases from 0 to 4 as 4 (3s^2 - 2s^3). y leaves 0 at 1 a second and returns, as 2 (s^3 - 2s^2 + s).
    const Model eased =
        animated(file, 0, "translation", {0, 2}, {9, 9, 9, 0, 0, 0, 0, 1, 0, 0, 0, 0, 4, 0, 0, 9, 9, 9}, "CUBICSPLINE");
    CHECK(corner_at(eased, 0, 0.5) == Near{{{0.625, 0.28125, 0}}});
    CHECK(corner_at(eased, 0, 2) == Near{{{4, 0, 0}}});
}

TEST_CASE("A track keeps what it does not key, a mirror included", "[assets][pose]") {
    GltfDraft file;
    file.patch(R"({"nodes": [{"name": "shape", "mesh": 0, "scale": [1, 1, -1]}]})");
    const Model model = animated(file, 0, "rotation", {0, 1}, {0, 0, 0, 1, 0, 0, 0.7071068, 0.7071068});
    CHECK(corner_at(model, 1, 1) == Near{{{-1, 0, 0}}});
    CHECK(corner_at(model, 2, 1) == Near{{{0, 1, 0}}});
}

TEST_CASE("A track moves its own node among namesakes", "[assets][pose]") {
    GltfDraft file;
    file.patch(
        R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"name": "wing", "mesh": 0}, {"name": "wing", "mesh": 0}]})");
    const Model model = animated(file, 1, "translation", {0, 1}, {0, 0, 0, 0, 0, 2});
    CHECK(corner_at(model, 0, 1) == Near{{{0, 0, 0}}});
    CHECK(corner_at(model, 3, 1) == Near{{{0, 0, 2}}});
}

TEST_CASE("Morph targets are mixed by their keys", "[assets][pose]") {
    for (const std::string name : {R"("name": "shape", )", ""}) {
        GltfDraft file;
        const std::string forward = file.floats(3, {0, 0, 2, 0, 0, 0, 0, 0, 0});
        const std::string up = file.floats(3, {0, 4, 0, 0, 0, 0, 0, 0, 0});
        file.patch_primitive(fmt::format(R"({{"targets": [{{"POSITION": {}}}, {{"POSITION": {}}}]}})", forward, up));
        file.patch(R"({"nodes": [{)" + name + R"("mesh": 0}]})");
        const Model model = animated(file, 0, "weights", {0, 1}, {1, 0, 0, 1});
        CHECK(corner_at(model, 0, 0.25) == Near{{{0, 1, 1.5}}});
    }
}

/// Five joints at the origin, and an idle sixth. The first corner has all five; the others have the last.
GltfDraft& skin(GltfDraft& file, float first_weight) {
    const std::string joints = file.shorts(4, {0, 1, 2, 3, 4, 0, 0, 0, 4, 0, 0, 0});
    const std::string more = file.shorts(4, {4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    file.patch_primitive(R"({"attributes": {"JOINTS_0": )" + joints + R"(, "JOINTS_1": )" + more + "}}");
    file.attribute("WEIGHTS_0", 4, {first_weight, 0.2, 0.2, 0.04, 1, 0, 0, 0, 1, 0, 0, 0});
    file.attribute("WEIGHTS_1", 4, {0.32, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    std::vector<float> identities(std::size_t{5} * 16);
    for (std::size_t i = 0; i < identities.size(); ++i) identities[i] = i % 16 % 5 == 0 ? 1 : 0;
    return file.patch(R"({"scenes": [{"nodes": [0, 1, 2, 3, 4, 5]}], "nodes": [{"name": "shape", "mesh": 0, "skin": 0},
        {"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "d"}, {"name": "e"}],
        "skins": [{"joints": [1, 2, 3, 4, 5], "inverseBindMatrices": )" +
                      file.floats(16, identities) + "}]}");
}

TEST_CASE("The four heaviest weights are kept, and sum to 1", "[assets][pose]") {
    GltfDraft file;
    const Model model = animated(skin(file, 0.24F), 1, "translation", {0, 1}, {0, 0, 0, 0, 0, 4});
    CHECK(model.notes.vertices_over_four_weights == 1);
    CHECK(model.notes.unnormalised_vertices == 0);
    CHECK(corner_at(model, 0, 1) == Near{{{0, 0, 4 * 0.24 / 0.96}}});
    CHECK(corner_at(model, 1, 1) == Near{{{1, 0, 0}}});
    CHECK(skin(file, 0.5F).load().notes.unnormalised_vertices == 1);
}

TEST_CASE("An unknown name is refused with those that exist", "[assets][selection]") {
    const Model model = load_model("Mascot");
    CHECK(&find_clip(model, "IDLE") == model.clips.data());
    CHECK_THAT(error_from([&] { find_clip(model, "walk"); }), has_text("no clip \"walk\"") && has_text("idle"));
    CHECK_THAT(error_from([&] { find_material(model, "hair"); }), has_text("face") && has_text("eyes"));
    const std::vector<std::string> wings{"wing*"};
    CHECK_THAT(error_from([&] { appearance_of(model, {}, wings); }), has_text("no part \"wing*\"") && has_text("tail"));
    CHECK_THAT(error_from([&] { appearance_of(model, wings); }), has_text("dusk") && has_text("bloom"));
}

TEST_CASE("Variants and patterns choose what is worn", "[assets][selection]") {
    const Model model = load_model("mascot");
    const auto hidden = [&](const std::vector<std::string>& variants, const std::vector<std::string>& patterns) {
        const Appearance appearance = appearance_of(model, variants, patterns);
        std::string names;
        for (std::size_t i = 0; i < model.parts.size(); ++i)
            names += appearance.visible[i] ? "" : model.parts[i].name + " ";
        return names;
    };
    CHECK(hidden({}, {}) == "blossom ");
    CHECK(hidden({"bloom"}, {}) == "horns ");
    CHECK(hidden({"dusk"}, {"E*S"}) == "ears blossom eyes ");
}

}  // namespace
}  // namespace pica200::test
