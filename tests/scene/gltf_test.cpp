// What glTF files look like when they are drawn.
#include <fmt/core.h>

#include "easel.h"
#include "gltf/packer.h"
#include "pica200/scene/preset/preset.h"

namespace pica200::test {
namespace {

/// Each file goes to a folder of its own, because the easel remembers what it has read. Gives the scene's member.
std::string written_model(const Easel& easel, const GltfFiles& gltf) {
    const std::string folder = std::to_string(easel.folder().files().size());
    for (const auto& [name, bytes] : gltf.files) easel.folder().write(Path(folder) / name, bytes);
    return fmt::format(R"("model": "{}/{}")", folder, gltf.model);
}

/// A square that faces the camera. Its second UV set is the first turned half round, and "../map.png" is texture 0.
/// The clip "mirror" flips it about its left edge.
std::string gltf_square(const Easel& easel, const std::string& material, std::map<std::string, Rows> attributes = {}) {
    GltfPacker out(1, true);
    attributes["POSITION"] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    attributes["NORMAL"] = Rows(4, {0, 0, 1});
    attributes["TEXCOORD_0"] = {{0, 1}, {1, 1}, {0, 0}, {1, 0}};
    attributes["TEXCOORD_1"] = {{1, 0}, {0, 0}, {1, 1}, {0, 1}};
    Json primitive = Json::object({{"mode", 5}, {"material", 0}});
    for (const auto& [name, rows] : attributes)
        primitive["attributes"][name] = out.accessor(name, rows, {"float"}, GltfPacker::Use::Vertices);
    out.append("meshes", Json::object({{"primitives", Json::array({primitive})}}));
    out.document.merge(Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "textures": [{"source": 0}],
        "images": [{"uri": "../map.png"}], "materials": [)" +
                                       material + "]}",
                                   "square"));
    Json clip = Json::parse(
        R"({"name": "mirror", "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]})", "clip");
    clip["samplers"].push_back(
        Json::object({{"input", out.accessor("times", {{0}, {1}}, {"float"}, GltfPacker::Use::Other)},
                      {"output", out.accessor("scale", {{1, 1, 1}, {-1, 1, 1}}, {"float"}, GltfPacker::Use::Other)}}));
    out.append("animations", clip);
    return written_model(easel, out.finish());
}

TEST_CASE("One model gives one picture in every encoding of glTF", "[scene][gltf]") {
    constexpr u32 kModels = 4;
    constexpr u32 kEncodings = 16;
    constexpr std::string_view kView = R"("preset": "phong", "camera": null, "size": "96x64")";
    Easel easel;
    std::set<std::string> offered;
    std::set<std::string> taken;
    Image previous;
    for (u32 model = 0; model < kModels; ++model) {
        std::vector<Image> first;
        for (u32 encoding = model * kEncodings; encoding < (model + 1) * kEncodings; ++encoding) {
            const GltfFiles gltf = random_gltf(model, encoding);
            CAPTURE(model, encoding, gltf.choices);
            offered.insert(gltf.offered.begin(), gltf.offered.end());
            taken.insert(gltf.choices.begin(), gltf.choices.end());
            const std::string file = written_model(easel, gltf);
            const Drawn at_rest = easel.draw({file, kView});
            const std::vector<Image> pictures{at_rest.color,
                                              easel.draw({file, kView, R"("clip": "move", "time": 0.25)"}).color};
            REQUIRE(at_rest.histogram().size() > 500);
            if (first.empty()) first = pictures;
            CHECK((pictures == first));
        }
        CHECK((first[0] != first[1]));
        CHECK((first[0] != std::exchange(previous, first[0])));
    }
    CHECK(taken == offered);
}

TEST_CASE("An unlit material shows its own colour under every preset that has light", "[scene][gltf]") {
    Easel easel;
    easel.fill("map.png", {200, 100, 50, 255});
    const std::string file = gltf_square(easel, R"({"doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 0}})");
    for (const std::string& name : built_in_presets()) {
        CAPTURE(name);
        const std::string preset = fmt::format(R"("preset": "{}")", name);
        const Image front = easel.draw({file, preset, light_from(0, 0)}).color;
        CHECK((front == easel.draw({file, preset, light_from(170, 0)}).color));
        if (name != "flame") CHECK(front.at(80, 80) == Rgba8{200, 100, 50, 255});
    }
    const auto lit = [&](double yaw) {
        return easel.draw({file, R"("preset": "cel", "set": {"unlit": false})", light_from(yaw, 0)}).color;
    };
    CHECK((lit(0) != lit(170)));
}

TEST_CASE("A cut-out tests the product of the factor's, the map's and the vertices' alpha", "[scene][gltf]") {
    Easel easel;
    easel.fill("map.png", {255, 255, 255, 204});
    const std::string file = gltf_square(easel, R"({"alphaMode": "MASK", "alphaCutoff": 0.3,
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, 0.5]}})",
                                         {{"COLOR_0", {{1, 1, 1, 0}, {1, 1, 1, 1}, {1, 1, 1, 0}, {1, 1, 1, 1}}}});
    for (const std::string_view preset : {R"("preset": "unlit")", R"("preset": "creature")"}) {
        // 0.5 * 0.8 * x reaches 0.3 for the last quarter of the 128 columns.
        const Drawn drawn = easel.draw({file, preset});
        CHECK(count_pixels([&](int x, int y) { return y == 80 && drawn.covers(x, y); }) == Approx(32).margin(1));
        CHECK(drawn.covers(140, 80));
    }
}

TEST_CASE("A node that a clip mirrors still shows its front", "[scene][gltf]") {
    Easel easel;
    const std::string file = gltf_square(easel, "{}");
    CHECK(easel.draw({file, R"("clip": "mirror", "time": 1)", R"("camera": {"target": [-1, 0.5, 0]})"}).covers(80, 80));
    CHECK_FALSE(
        easel.draw({file, R"("clip": "mirror", "time": 1)", R"("camera": {"target": [-1, 0.5, 0], "yaw": 180})"})
            .covers(80, 80));
}

TEST_CASE("Tangents follow the UV set that the normal map is read with", "[scene][gltf]") {
    Easel easel;
    easel.fill("map.png", {218, 128, 218, 255});  // leans 45 degrees towards rising u
    for (const bool stored : {false, true}) {
        CAPTURE(stored);
        std::map<std::string, Rows> tangents;
        if (stored) tangents["TANGENT"] = Rows(4, {1, 0, 0, 1});
        const std::string file = gltf_square(easel, R"({"normalTexture": {"index": 0}})", tangents);
        const auto brightness = [&](int set, double yaw) {
            const std::string settings = fmt::format(R"("preset": "phong", "set": {{"normal_map": {{"uv_set": {}}},
                "ambient": "#000000", "fill": "#000000", "specular": "#000000", "diffuse": 1}})",
                                                     set);
            return int{easel.draw({file, settings, light_from(yaw, 0)}).color.at(80, 80).g};
        };
        CHECK(brightness(0, 45) > 250);
        CHECK(brightness(0, -45) < 5);
        CHECK(brightness(1, -45) > 250);
        CHECK(brightness(1, 45) < 5);
    }
}

TEST_CASE("A normal map still leans upwards when a clip mirrors its node sideways", "[scene][gltf]") {
    Easel easel;
    easel.fill("map.png", {128, 218, 218, 255});  // leans 45 degrees towards the top of the image
    const Drawn drawn =
        easel.draw({gltf_square(easel, R"({"normalTexture": {"index": 0}})"), light_from(0, 45),
                    R"("clip": "mirror", "time": 1, "camera": {"target": [-1, 0.5, 0]}, "preset": "phong",
           "set": {"ambient": "#000000", "fill": "#000000", "specular": "#000000", "diffuse": 1})"});
    CHECK(drawn.color.at(80, 80).g > 250);
}

}  // namespace
}  // namespace pica200::test
