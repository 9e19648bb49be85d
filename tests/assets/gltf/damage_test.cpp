// glTF files that break the specification: which are refused, and which are read all the same.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "../model_files.h"
#include "gltf/packer.h"
#include "pica200/assets/export/new_normals.h"

namespace pica200::test {
namespace {

std::string refusal_of(GltfDraft& file) {
    return error_from([&] { (void)file.load(); });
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

TEST_CASE("An accessor is checked against its view, its sparse part and its neighbours", "[assets][gltf]") {
    const auto refusal = [](const std::string& members) {
        GltfDraft file;
        (void)file.shorts(1, {3});
        file.patch(R"({"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", )" + members + "}]}");
        return refusal_of(file);
    };
    CHECK_THAT(refusal(R"("count": 3, "byteOffset": 4)"), has_text("reaches past the end"));
    CHECK_THAT(refusal(R"("count": 3, "sparse": {"count": 1, "values": {"bufferView": 0},
                          "indices": {"bufferView": 1, "componentType": 5123}})"),
               has_text("names an element that does not exist"));
    CHECK_THAT(refusal_of(GltfDraft().patch(R"({"bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 8}]})")),
               has_text("longer than the stride"));
    CHECK_THAT(refusal_of(GltfDraft().attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1})), has_text("fewer values than"));
    CHECK_THAT(refusal_of(GltfDraft().patch(R"({"bufferViews": [{"buffer": 0, "byteLength": 36, "extensions": {
        "EXT_meshopt_compression": {"buffer": 0, "byteLength": 36, "mode": "ATTRIBUTES", "count": 3, "byteStride": 12}}}]})")),
               has_text("cannot be unpacked"));
}

TEST_CASE("A skin must have every joint and matrix that is used", "[assets][gltf]") {
    GltfDraft file;
    file.patch_primitive(
        fmt::format(R"({{"attributes": {{"JOINTS_0": {}}}}})", file.shorts(4, std::vector<u16>(12, 1))));
    file.attribute("WEIGHTS_0", 4, std::vector(12, 0.25F));
    file.patch(R"({"nodes": [{"mesh": 0, "skin": 0}, {}], "skins": [{"joints": [0]}]})");
    CHECK_THAT(refusal_of(file), has_text("a bone that its skin does not have"));
    file.patch(R"({"skins": [{"joints": [0, 1], "inverseBindMatrices": )" + file.floats(16, std::vector(16, 1.0F)) +
               "}]}");
    CHECK_THAT(refusal_of(file), has_text("fewer matrices"));
}

TEST_CASE("Keys must be in order and have values, and the first damaged clip is named", "[assets][gltf]") {
    const auto refusal = [](const std::vector<float>& times) {
        GltfDraft file;
        const std::string input = file.floats(1, times);
        const std::string clip = R"({"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            "samplers": [{"output": 0, "input": )" +
                                 input + "}]}";
        return refusal_of(file.patch(fmt::format(R"({{"animations": [{}]}})", fmt::join(std::vector(50, clip), ","))));
    };
    CHECK_THAT(refusal({0, 2, 1}), has_text("/animations/0: ") && has_text("not in order of time"));
    CHECK_THAT(refusal({0, 1, 2, 3}), has_text("/animations/0: ") && has_text("fewer values than times"));
}

TEST_CASE("Instances must agree on their count, and each counts towards the limit", "[assets][gltf][limits]") {
    const auto refusal = [](int translations, int scales) {
        GltfDraft file;
        const std::string empty = R"({"componentType": 5126, "type": "VEC3", "count": )";
        file.patch(fmt::format(R"({{"accessors": [{0}300000}}, {0}{1}}}, {0}{2}}}]}})", empty, translations, scales));
        return refusal_of(file.patch(R"({"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing":
            {"attributes": {"TRANSLATION": 1, "SCALE": 2}}}}]})"));
    };
    CHECK_THAT(refusal(2, 1), has_text("the same count"));
    CHECK_THAT(refusal(1000, 1000), has_text("limit of 2000000 triangles"));
}

TEST_CASE("What Draco unpacks serves only its own primitive", "[assets][gltf]") {
    GltfPacker out(1, true);
    const Rows triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const Rows numbers{{0}, {1}, {2}};
    Json packed;
    if (!out.draco(packed, numbers, {{"POSITION", triangle}, {"_ID", numbers}})) return;
    // For any other primitive this accessor has no data, so it is 30 zeros.
    Json plain = Json::object({{"indices", packed["attributes"]["_ID"]}});
    out.document["accessors"].edit_items().at(1)["count"] = 30;
    plain["attributes"]["POSITION"] = out.accessor("POSITION", triangle, {"float"}, GltfPacker::Use::Vertices);
    out.append("meshes", Json::object({{"primitives", Json::array({packed, plain})}}));
    out.document.merge(Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]})", "nodes"));
    const GltfFiles gltf = out.finish();
    const ScratchFolder folder;
    for (const auto& [name, bytes] : gltf.files) folder.write(name, bytes);
    const std::vector<glm::vec3> points = corners(load_model((folder / gltf.model).string()));
    CHECK(std::ranges::count(points, points.at(0)) == 31);
}

TEST_CASE("Exporters' slips with one clear meaning change nothing", "[assets][gltf]") {
    const Near clean{corners(GltfDraft().load())};
    GltfDraft file;
    file.material(R"({"normalTexture": {}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})",
                  R"({"magFilter": -1})");
    const Bytes png = flat_png(kWhite);
    std::vector<u16> words(png.size() / 2 + 1);
    std::ranges::copy(png, reinterpret_cast<u8*>(words.data()));
    file.patch(R"({"nodes": [{"mesh": 0, "matrix": [], "scale": []}], "images": [{"uri": "", "bufferView": )" +
               file.shorts(1, words) + "}]}");
    file.attribute("TEXCOORD_0", 3, {0.5, 0.25, 0, 0.5, 0.25, 0, 0.5, 0.25, 0}).attribute("TEXCOORD_1", 2, {});
    file.attribute("NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1}).attribute("TANGENT", 3, {1, 0, 0, 1, 0, 0, 1, 0, 0});
    file.attribute("WEIGHTS_0", 4, std::vector(12, 0.25F));
    file.patch_primitive(R"({"attributes": {"JOINTS_0": -1}, "targets": [{"POSITION": 0, "NORMAL": -1}]})");
    const Model model = file.load();
    CHECK(Near{corners(model)} == clean);
    CHECK(first_mesh(model).uvs[0] == std::vector(3, glm::vec2(0.5, 0.75)));
    CHECK(first_mesh(model).tangents.empty());
    CHECK(model.materials.at(0).map(MapRole::Color).image->pixels().at(0, 0) == kWhite);

    const Model bare = file.patch_primitive(R"({"attributes": {"NORMAL": -1}})").load();
    const Path baked = file.folder.write("a.glb", glb_with_new_normals(bare, {true}));
    CHECK(load_model(baked.string()).notes.meshes_without_normals == 0);
}

}  // namespace
}  // namespace pica200::test
