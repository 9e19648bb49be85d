#include "model_files.h"

#include <algorithm>

#include "pica200/base/png.h"

namespace pica200::test {

GltfDraft::GltfDraft() {
    patch(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "accessors": [],
              "nodes": [{"name": "shape", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {}}]}]})");
    attribute("POSITION", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0});
}

std::string GltfDraft::accessor(int width, std::size_t count, int component_type, ByteView bytes) {
    const std::size_t number = document_["accessors"].items().size();
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    document_["bufferViews"].push_back(
        Json::object({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}}));
    document_["accessors"].push_back(Json::object(
        {{"bufferView", number}, {"componentType", component_type}, {"type", type}, {"count", count / width}}));
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    buffer_.resize(round_up<std::size_t>(buffer_.size(), 4));
    return std::to_string(number);
}

std::string GltfDraft::floats(int width, const std::vector<float>& values) {
    return accessor(width, values.size(), 5126, raw_bytes(values));
}

std::string GltfDraft::shorts(int width, const std::vector<u16>& values) {
    return accessor(width, values.size(), 5123, raw_bytes(values));
}

Json& GltfDraft::primitive() { return document_["meshes"].edit_items()[0]["primitives"].edit_items()[0]; }

GltfDraft& GltfDraft::attribute(const std::string& name, int width, const std::vector<float>& values) {
    return patch_primitive(R"({"attributes": {")" + name + "\": " + floats(width, values) + "}}");
}

GltfDraft& GltfDraft::patch(const std::string& text) {
    document_.merge(Json::parse(text, "patch"));
    return *this;
}

GltfDraft& GltfDraft::patch_primitive(const std::string& text) {
    primitive().merge(Json::parse(text, "patch"));
    return *this;
}

GltfDraft& GltfDraft::material(const std::string& text, const std::string& sampler) {
    folder.write("map.png", flat_png(kRed));
    patch(R"({"images": [{"uri": "map.png"}], "textures": [{"source": 0, "sampler": 0}], "samplers": [)" + sampler +
          R"(], "extensionsUsed": ["KHR_texture_transform"], "materials": [)" + text + "]}");
    return patch_primitive(R"({"material": 0})");
}

Path GltfDraft::save() {
    document_["buffers"] = Json::array({Json::object({{"uri", "model.bin"}, {"byteLength", buffer_.size()}})});
    folder.write("model.bin", buffer_);
    return folder.write("model.gltf", document_.dump());
}

Path write_obj(const ScratchFolder& folder, const std::string& material_lines) {
    folder.write("model.mtl", "newmtl skin\n" + material_lines + "\n");
    return folder.write(
        "model.obj",
        "mtllib model.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
}

Bytes flat_png(Rgba8 color) { return encode_png(Image(2, 2, color)); }

std::vector<glm::vec3> corners(const Model& model, const Clip* clip, double seconds) {
    const Pose pose = pose_at(model, clip, seconds);
    std::vector<glm::vec3> points;
    for (std::size_t part = 0; part < model.parts.size(); ++part) {
        for (const Mesh& mesh : model.parts[part].meshes) {
            const std::vector<glm::vec3> posed = posed_positions(mesh, pose, pose.morph_weights[part]);
            for (const Triangle& triangle : mesh.triangles)
                for (const u32 vertex : triangle) points.push_back(posed[vertex]);
        }
    }
    return points;
}

bool operator==(const Near& a, const Near& b) {
    return std::ranges::equal(a.points, b.points, [](glm::vec3 p, glm::vec3 q) { return glm::distance(p, q) < 1e-3F; });
}

std::ostream& operator<<(std::ostream& out, const Near& near) {
    for (const glm::vec3 point : near.points) out << '(' << point.x << ' ' << point.y << ' ' << point.z << ')';
    return out;
}

}  // namespace pica200::test
