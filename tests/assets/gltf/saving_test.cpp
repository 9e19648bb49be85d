#include "../model_files.h"
#include "gltf/random_gltf.h"
#include "pica200/assets/describe.h"
#include "pica200/assets/export/glb_writer.h"
#include "pica200/assets/export/new_normals.h"
#include "pica200/assets/glb.h"

namespace pica200::test {
namespace {

Json glb_document(const Bytes& file) { return Json::parse(split_glb(file).value_or(GlbChunks{}).text, "glb"); }

Json with_sorted_keys(Json json) {
    if (json.is_array())
        for (Json& item : json.edit_items()) item = with_sorted_keys(item);
    if (!json.is_object()) return json;
    Json::Object members = json.members();
    for (Json::Member& member : members) member.value = with_sorted_keys(member.value);
    std::ranges::sort(members, {}, &Json::Member::key);
    return Json::object(members);
}

bool holds_bytes(const Bytes& file, const Bytes& part) {
    return text_of(file).find(text_of(part)) != std::string_view::npos;
}

/// Alone in a folder, so that it can lean on no other file.
Model saved_and_loaded(const Bytes& glb) { return load_model(ScratchFolder().write("a.glb", glb).string()); }

Near corner_normals_of(const Part& part) {
    Near near;
    for (const Mesh& mesh : part.meshes)
        for (const Triangle& triangle : mesh.triangles)
            for (const u32 vertex : triangle) near.points.push_back(mesh.normals[vertex]);
    return near;
}

TEST_CASE("New normals are all that changes in a glTF file, in any encoding", "[assets][gltf][export]") {
    for (u32 seed = 0; seed < 24; ++seed) {
        const GltfFiles gltf = random_gltf(seed, seed);
        CAPTURE(seed, gltf.choices);
        const ScratchFolder folder;
        for (const auto& [name, bytes] : gltf.files) folder.write(name, bytes);
        Model model = load_model((folder / gltf.model).string());
        // The sheet, and the last copy of the tile unless the copies are one part.
        std::vector<bool> changed(model.parts.size());
        changed.back() = model.parts.size() > 2;
        changed.front() = true;
        for (std::size_t part = 0; part < changed.size(); ++part)
            for (Mesh& mesh : model.parts[part].meshes)
                for (std::size_t i = 0; changed[part] && i < mesh.normals.size(); ++i)
                    mesh.normals[i] = glm::normalize(mesh.positions[i] + glm::vec3(0, 0, 1));

        const Model copy = saved_and_loaded(glb_with_new_normals(model, changed));
        REQUIRE(names_in(copy.parts) == names_in(model.parts));
        for (std::size_t part = 0; part < changed.size(); ++part)
            CHECK((corner_normals_of(copy.parts[part]) == corner_normals_of(model.parts[part])));
        CHECK((corners(copy, copy.clips.data(), 0.3) == corners(model, model.clips.data(), 0.3)));
        CHECK(text_of(copy.image_files.at(0).read().view()) == text_of(model.image_files.at(0).read().view()));
        CHECK(bone_count(copy) == 3);
        CHECK(copy.copyright == "CC0");
    }
}

TEST_CASE("A glTF file keeps what is not even read", "[assets][gltf][export]") {
    GltfDraft file;
    const std::string times = file.floats(1, {0, 1});
    file.material(R"({"name": "skin", "occlusionTexture": {"index": 0}, "extensions": {"ACME_fur": {"length": 2}}})");
    file.patch(
        R"({"asset": {"copyright": "CC BY 4.0", "extras": {"title": "Shape"}}, "cameras": [{"type": "perspective"}],
        "scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0, "extras": {"a": 1}}, {"mesh": 0, "translation": [2, 0, 0]}],
        "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}], "samplers": [
        {"interpolation": "CUBICSPLINE", "input": )" +
        times + R"(, "output": )" + file.floats(3, std::vector(18, 1.0F)) + "}]}]}");
    const Bytes glb = glb_with_new_normals(file.load(), {true, true});
    const Json before = Json::load(file.save());
    const Json after = glb_document(glb);
    for (const char* key : {"asset", "cameras", "scenes", "nodes", "animations", "materials", "textures"}) {
        CAPTURE(key);
        CHECK(with_sorted_keys(after.at(key)).dump() == with_sorted_keys(before.at(key)).dump());
    }
    CHECK(after.at("meshes").items().size() == 1);
    CHECK(holds_bytes(glb, read_file(file.folder / "map.png")));
}

TEST_CASE("A model of another format keeps its credit, morph names and image bytes", "[assets][export]") {
    const ScratchFolder folder;
    const Bytes jpeg = read_file(PICA200_SOURCE_DIR "/tests/base/images/flat.jpg");
    folder.write("a.jpg", jpeg);
    Model model = load_model(write_obj(folder, "map_Kd a.jpg").string());
    model.copyright = "CC0";
    model.parts.at(0).morph_weights = {0.5};
    model.parts[0].meshes.at(0).morphs = {{"smile", std::vector(3, glm::vec3(0))}};
    const Bytes glb = glb_with_new_normals(model, {true});
    CHECK(holds_bytes(glb, jpeg));
    const Model copy = saved_and_loaded(glb);
    CHECK(copy.copyright == "CC0");
    CHECK(first_mesh(copy).morphs.at(0).name == "smile");
}

TEST_CASE("Meshes of a part that lean on different bones are saved without new ones", "[assets][export]") {
    GltfDraft file;
    file.attribute("WEIGHTS_0", 4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    const auto primitive = [&](u16 most, u16 least) {
        return R"({"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": )" +
               file.shorts(4, {most, 0, 0, 0, most, 0, 0, 0, least, 0, 0, 0}) + "}}";
    };
    file.patch(R"({"scenes": [{"nodes": [0, 1, 2]}], "nodes": [{"mesh": 0, "skin": 0}, {}, {"translation": [0, 0, 1]}],
        "skins": [{"joints": [1, 2]}], "meshes": [{"primitives": [)" +
               primitive(0, 1) + "," + primitive(1, 0) + "]}]}");
    const Model model = file.load();
    const Model copy = saved_and_loaded(encode_glb(model));
    CHECK(bone_count(copy) == 2);
    CHECK(Near{corners(copy)} == Near{corners(model)});
}

}  // namespace
}  // namespace pica200::test
