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

TEST_CASE("The triangles that only join two strips are dropped", "[assets][gltf]") {
    GltfDraft file;
    file.patch_primitive(R"({"mode": 5, "indices": )" + file.shorts(1, {0, 1, 2, 2, 0, 0, 1, 2}) + "}");
    CHECK(first_mesh(file.load()).triangles.size() == 2);
}

TEST_CASE("A rounded rotation does not stretch, and the user may say that Z is up", "[assets][gltf]") {
    GltfDraft file;
    CHECK(corners_in_file(file.load({.up = UpAxis::Z})) == Near{{{0, 0, 0}, {1, 0, 0}, {0, 0, -1}}});
    file.patch(R"({"nodes": [{"mesh": 0, "rotation": [0, 0, 0.7, 0.7]}]})");
    CHECK(corners_in_file(file.load()) == Near{{{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}}});
}

TEST_CASE("Keys of a node that is not in the scene move nothing", "[assets][gltf]") {
    GltfDraft file;
    file.patch(R"({"nodes": [{"mesh": 0}, {}], "animations": [{"channels": [{"sampler": 0, "target":
        {"node": 1, "path": "translation"}}], "samplers": [{"output": 0, "input": )" +
               file.floats(1, {0, 1, 2}) + "}]}]}");
    CHECK(file.load().clips.empty());
}

TEST_CASE("A morph target's normals are added to the mesh's", "[assets][gltf]") {
    GltfDraft file;
    file.attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
    file.patch_primitive(R"({"targets": [{"NORMAL": )" + file.floats(3, {1, 0, -1, 1, 0, -1, 1, 0, -1}) + "}]}");
    CHECK(Near{first_mesh(file.load()).morphs.at(0).normals} == Near{std::vector(3, glm::vec3(1, 0, -1))});
}

TEST_CASE("A cutoff above 1 hides all, and the smallest still hides what is clear", "[assets][gltf]") {
    const auto masked = [](const std::string& cutoff) {
        return GltfDraft().material(R"({"alphaMode": "MASK", "alphaCutoff": )" + cutoff + "}").load().materials.at(0);
    };
    CHECK(masked("1.1").color.a == 0);
    CHECK(masked("1").color.a == 255);
    CHECK(masked("0.001").alpha_cutoff == 1);
    CHECK(masked("0").alpha_cutoff == 0);
}

TEST_CASE("A glow has its strength, and does not replace a map that cuts the shape", "[assets][gltf]") {
    GltfDraft file;
    const std::string black = R"({"emissiveFactor": [0.25, 0, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}},
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "baseColorTexture": {"index": 0}})";
    CHECK(file.material(black + "}").load().materials.at(0).color == Rgba8{188, 0, 0, 255});
    const Model cut = file.material(black + R"(, "alphaMode": "MASK"})").load();
    CHECK(cut.materials.at(0).map(MapRole::Color).image != nullptr);
    CHECK_THAT(cut.notes.remarks.at(0).cause, has_text("glow"));
}

TEST_CASE("MToon is lit, though it calls itself unlit", "[assets][gltf]") {
    GltfDraft file;
    file.material(R"({"extensions": {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": {}}})");
    CHECK_FALSE(file.load().materials.at(0).unlit);
}

TEST_CASE("A third UV set takes the place that no map uses, in variants too", "[assets][gltf]") {
    GltfDraft file;
    file.attribute("TEXCOORD_0", 2, std::vector(6, 0.25F)).attribute("TEXCOORD_2", 2, std::vector(6, 0.75F));
    const std::string material = R"({"normalTexture": {"index": 0},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 2}}})";
    file.material(material + "," + material);
    file.patch(R"({"extensions": {"KHR_materials_variants": {"variants": [{"name": "other"}]}}})");
    file.patch_primitive(
        R"({"extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}})");
    const Model model = file.load();
    for (const Material& worn : {model.materials.at(0), model.variants.at(0).materials.at(0)}) {
        CHECK(first_mesh(model).uvs.at(worn.map(MapRole::Color).uv_set).at(0).x == 0.75F);
        CHECK(first_mesh(model).uvs.at(worn.map(MapRole::Normal).uv_set).at(0).x == 0.25F);
    }
}

TEST_CASE("A buffer's namesake, the file's lights and its other scenes are remarked on", "[assets][gltf]") {
    GltfDraft file;
    file.patch(R"({"extensionsUsed": ["KHR_lights_punctual"], "scene": null, "scenes": [{"nodes": [0]}, {}]})");
    std::string text = read_text_file(file.save());
    text.insert(text.find("model.bin"), "gone/");
    const Model model = load_model(file.folder.write("model.gltf", text).string());
    REQUIRE(model.notes.remarks.size() == 3);
    CHECK_THAT(model.notes.remarks[0].cause, has_text("gone/model.bin"));
    CHECK_THAT(model.notes.remarks[1].cause, has_text("only the first is drawn"));
    CHECK_THAT(model.notes.remarks[2].cause, has_text("its own lights"));
}

}  // namespace
}  // namespace pica200::test
