#include <fmt/core.h>

#include "../model_files.h"
#include "pica200/assets/selection.h"
#include "pica200/assets/texture/maps.h"

namespace pica200::test {
namespace {

using Names = std::vector<std::string_view>;

/// With the first corner at the origin, in the file's unit.
Near corners_in_file(const Model& model, const Clip* clip = nullptr, double seconds = 0) {
    Near near{corners(model, clip, seconds)};
    const glm::vec3 origin = corners(model).at(0);
    for (glm::vec3& point : near.points) point = (point - origin) * static_cast<float>(model.file_size);
    return near;
}

TEST_CASE("Strips and fans make the triangles that glTF lists, and lines are counted", "[assets][gltf]") {
    GltfDraft file;
    file.attribute("POSITION", 3, {0, 0, 0, 2, 0, 0, 0, 2, 0, 2, 2, 1});
    CHECK(corners_in_file(file.patch_primitive(R"({"mode": 5})").load()) ==
          Near{{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {2, 0, 0}, {2, 2, 1}, {0, 2, 0}}});
    // (1, 2, 0) and (2, 3, 0), seen from vertex 1.
    CHECK(corners_in_file(file.patch_primitive(R"({"mode": 6})").load()) ==
          Near{{{0, 0, 0}, {-2, 2, 0}, {-2, 0, 0}, {-2, 2, 0}, {0, 2, 1}, {-2, 0, 0}}});
    file.patch(
        R"({"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 1}, "mode": 3}]}]})");
    CHECK(file.load().notes.points_and_lines == 3);
}

TEST_CASE("The lowest normalised integer is -1, and a whole number may have a fraction of 0", "[assets][gltf]") {
    GltfDraft file;
    (void)file.shorts(3, {0, 0, 0, 0x8000, 0, 0, 0, 0x7FFF, 0});
    file.patch(
        R"({"accessors": [{"bufferView": 1, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 3}]})");
    const Path path = file.save();
    std::string text = read_text_file(path);
    text.insert(text.find('3', text.find("count")) + 1, ".0");
    const Model model = load_model(file.folder.write("model.gltf", text).string());
    CHECK(model.file_size == 1);
    CHECK(corners_in_file(model) == Near{{{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}}});
    CHECK(model.files == std::vector{path.string(), (file.folder / "model.bin").string()});
}

TEST_CASE("Each node has its own skin and morph weights, though it shares its mesh", "[assets][gltf]") {
    GltfDraft file;
    file.patch_primitive(fmt::format(R"({{"attributes": {{"JOINTS_0": {}}}, "targets": [{{"POSITION": {}}}]}})",
                                     file.shorts(4, std::vector<u16>(12)),
                                     file.floats(3, {0, 0, 0, 4, 0, 0, 0, 0, 0})));
    file.attribute("WEIGHTS_0", 4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    // A skinned node's own transform has no effect, and the second joint is in no scene.
    file.patch(R"({"scenes": [{"nodes": [0, 1, 2]}], "skins": [{"joints": [2]}, {"joints": [3]}], "nodes": [
        {"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"mesh": 0, "skin": 1, "weights": [0.5]}, {}, {"translation": [0, 5, 0]}]})");
    CHECK(corners_in_file(file.load()) == Near{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 5, 0}, {3, 5, 0}, {0, 6, 0}}});
}

TEST_CASE("Instances lie within their node", "[assets][gltf]") {
    GltfDraft file;
    file.patch(R"({"nodes": [{"mesh": 0, "scale": [2, 1, 1], "extensions": {"EXT_mesh_gpu_instancing":
        {"attributes": {"TRANSLATION": )" +
               file.floats(3, {0, 0, 0, 3, 0, 0}) + "}}}}]}");
    CHECK(corners_in_file(file.load()) == Near{{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {6, 0, 0}, {8, 0, 0}, {6, 1, 0}}});
}

TEST_CASE("A node that grows from nothing keeps its turn", "[assets][gltf]") {
    GltfDraft file;
    const std::string times = file.floats(1, {0, 1});
    file.patch(
        R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0}, {"mesh": 0, "scale": [0, 0, 0], "rotation": [0, 0, 1, 0]}],
        "animations": [{"channels": [{"sampler": 0, "target": {"node": 1, "path": "scale"}}], "samplers": [{"input": )" +
        times + R"(, "output": )" + file.floats(3, {0, 0, 0, 1, 1, 1}) + "}]}]}");
    const Model model = file.load();
    CHECK(corners_in_file(model, model.clips.data(), 1) ==
          Near{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {-1, 0, 0}, {0, -1, 0}}});
}

TEST_CASE("A morph target turns normals only as the file says, unless they are made up", "[assets][gltf]") {
    GltfDraft file;
    file.patch_primitive(R"({"targets": [{"POSITION": )" + file.floats(3, {0, 0, 0, 0, 0, 0, 0, -0.4, 0.8}) + "}]}");
    // The top leans forward, so the normal goes from (0, 0, 1) to (0, -0.8, 0.6).
    CHECK(Near{first_mesh(file.load()).morphs.at(0).normals} == Near{std::vector(3, glm::vec3(0, -0.8, -0.4))});
    file.attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
    CHECK(first_mesh(file.load()).morphs.at(0).normals.empty());
}

TEST_CASE("An avatar of VRM 0.x is turned to the front, and one of 1.0 is there already", "[assets][gltf]") {
    const auto avatar = [](const std::string& extensions) {
        GltfDraft file;
        file.material(R"({"extensions": {"KHR_materials_unlit": {}}})").patch(R"({"extensions": )" + extensions + "}");
        return load_model(file.folder.write("a.VRM", read_file(file.save())).string());
    };
    const Model old = avatar(R"({"VRM": {"materialProperties": [{"shader": "VRM/MToon"}]}})");
    CHECK(corners_in_file(old) == Near{{{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}}});
    CHECK_FALSE(old.materials.at(0).unlit);
    const Model recent = avatar(R"({"VRMC_vrm": {"specVersion": "1.0"}})");
    CHECK(corners_in_file(recent) == Near{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}});
    CHECK(recent.materials.at(0).unlit);
    CHECK(is_model_file("a.vrm"));
}

TEST_CASE("A variant changes only the primitives that it names", "[assets][gltf]") {
    GltfDraft file;
    file.patch(R"({"extensions": {"KHR_materials_variants": {"variants": [{"name": "plain"}, {"name": "red"}]}},
        "materials": [{"name": "cloth"}, {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 0,
            "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}}]}]})");
    const Model model = file.load();
    CHECK(names_in(model.variants) == Names{"plain", "red"});
    const std::vector<Material> worn = appearance_of(model, std::vector<std::string>{"red"}).materials;
    CHECK(worn.at(model.parts.at(0).meshes.at(0).material).color == kWhite);
    CHECK(worn.at(model.parts[0].meshes.at(1).material).color == kRed);
}

TEST_CASE("A black material takes its glow as its colour, and any other glow is remarked on", "[assets][gltf]") {
    const std::string glow = R"({"emissiveTexture": {"index": 0}, "emissiveFactor": [0.5, 0, 1])";
    GltfDraft file;
    file.material(glow + R"(, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})");
    const Material black = file.load().materials.at(0);
    CHECK(black.color == Rgba8{188, 0, 255, 255});
    CHECK(black.map(MapRole::Color).image->pixels().at(0, 0) == kRed);
    CHECK_THAT(GltfDraft().material(glow + R"(, "name": "lamp"})").load().notes.remarks.at(0).cause,
               has_text("glow") && has_text("lamp"));
    CHECK(GltfDraft().material("{}").load().notes.remarks.empty());
}

TEST_CASE("A normal map's scale multiplies its slopes", "[assets][gltf]") {
    GltfDraft file;
    file.material(R"({"normalTexture": {"index": 0, "scale": -0.75}})")
        .folder.write("map.png", flat_png({218, 128, 218, 255}));
    // (1, 0, 1) becomes (-0.6, 0, 0.8).
    const Rgba8 texel = file.load().materials.at(0).map(MapRole::Normal).image->pixels().at(0, 0);
    CHECK(glm::distance(decode_normal(texel), glm::vec3(-0.6, 0, 0.8)) < 0.01);
}

TEST_CASE("Images of one name are told apart", "[assets][gltf]") {
    GltfDraft file;
    const auto embedded = [&](Rgba8 color) {
        const Bytes png = flat_png(color);
        std::vector<u16> words(png.size() / 2 + 1);
        std::ranges::copy(png, reinterpret_cast<u8*>(words.data()));
        return R"({"name": "skin", "bufferView": )" + file.shorts(1, words) + "}";
    };
    file.material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}})");
    file.patch(R"({"textures": [{"source": 0}, {"source": 1}], "images": [)" + embedded(kRed) + "," + embedded(kWhite) +
               "]}");
    const Material material = file.load().materials.at(0);
    CHECK(material.map(MapRole::Color).image->pixels().at(0, 0) == kRed);
    CHECK(material.map(MapRole::Normal).image->pixels().at(0, 0) == kWhite);
}

TEST_CASE("A required extension that we lack is refused by name", "[assets][gltf]") {
    const auto refusal = [](const std::string& patch) {
        return error_from([&] { (void)GltfDraft().patch(patch).load(); });
    };
    CHECK_THAT(refusal(R"({"extensionsRequired": ["KHR_texture_transform", "ACME_warp"]})"),
               has_text("model.gltf: it requires the extension ACME_warp"));
    CHECK(refusal(R"({"extensionsUsed": ["ACME_warp"]})") == "no error");
    CHECK_THAT(refusal(R"({"asset": {"version": "2.1", "minVersion": "2.1"}})"), has_text("glTF 2.1"));
}

TEST_CASE("A damaged glTF file is refused with the place", "[assets][gltf]") {
    const std::string accessor = R"({"accessors": [{"componentType": 5126, )";
    const std::vector<std::pair<std::string, std::string>> cases{
        {accessor + R"("bufferView": 0, "type": "VEC3", "count": 6}]})",
         "/accessors/0: cannot import the model: it reaches past the end"},
        {accessor + R"("bufferView": 0, "type": "VEC2", "count": 3}]})",
         R"("POSITION" names an accessor of the wrong type)"},
        {accessor + R"("bufferView": 7, "type": "VEC3", "count": 3}]})", R"("bufferView" names number 7)"},
        {accessor + R"("type": "VEC3", "count": -3}]})", R"("count" cannot be -3)"},
        {accessor + R"("type": "VEC3", "count": 4000000000}]})", "limit of 6000000 vertices"},
        {R"({"bufferViews": [{"buffer": 0, "byteOffset": 4, "byteLength": 36}]})",
         "/bufferViews/0: cannot import the model: it lies outside"},
        {R"({"nodes": [{"mesh": 0, "children": [1, 1]}, {}]})", "do not form a tree"},
        {R"({"nodes": [{"mesh": 0, "children": [0]}]})", "nest deeper"},
        {R"({"nodes": [{"mesh": 0, "scale": [1, 1]}]})",
         R"(/nodes/0: cannot import the model: "scale" must have 3 numbers)"}};
    for (const auto& one : cases)
        CHECK_THAT(error_from([&] { (void)GltfDraft().patch(one.first).load(); }), has_text(one.second));
}

TEST_CASE("A count cannot claim memory past the limit", "[assets][gltf][limits]") {
    GltfDraft file;
    file.patch(R"({"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
                                 {"componentType": 5126, "type": "VEC3", "count": 4000000000}]})");
    file.patch_primitive(R"({"attributes": {"NORMAL": 1}})");
    CHECK_THAT(error_from([&] { (void)file.load(); }), has_text("limit of 2048 MiB"));
}

}  // namespace
}  // namespace pica200::test
