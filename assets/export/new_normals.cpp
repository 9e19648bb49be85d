#include "pica200/assets/export/new_normals.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "pica200/assets/export/glb_writer.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/gltf/nodes.h"
#include "pica200/assets/import/gltf/primitives.h"
#include "pica200/assets/import/gltf/reader.h"
#include "pica200/assets/import/model_file.h"
#include "pica200/assets/import/placement.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// A glTF mesh's normals. Primitives that have their positions and normals in the same accessors share an entry.
using MeshNormals = std::map<std::pair<double, double>, std::vector<glm::vec3>>;

MeshNormals::key_type vertices_of(const GltfValue& primitive) {
    const GltfValue attributes = primitive["attributes"];
    return {attributes["POSITION"].number(-1), attributes["NORMAL"].number(-1)};
}

bool nearly_equal(const MeshNormals& a, const MeshNormals& b) {
    constexpr float kHalfADegree = 0.99996F;
    return std::ranges::equal(a, b, [](const auto& these, const auto& those) {
        return std::ranges::equal(these.second, those.second,
                                  [](glm::vec3 p, glm::vec3 q) { return glm::dot(p, q) > kHalfADegree; });
    });
}

/// The part's normals at the file's own vertices. Its triangles are still in the file's order, which links the two.
MeshNormals normals_in_file(const GltfDocument& document, const GltfValue& node, const Part& part,
                            GltfPrimitiveReader& reader) {
    const std::vector<GltfValue> primitives = gltf_item(document.meshes, node["mesh"])["primitives"].items();
    const std::vector<glm::dmat4> copies = read_gltf_instancing(document, node);
    MeshNormals all;
    for (const Mesh& mesh : part.meshes) {
        const GltfValue& primitive = primitives.at(mesh.piece);
        const GltfPrimitiveReader::Primitive stored = reader.read(primitive, {0, 1});
        std::vector<glm::vec3>& normals = all[vertices_of(primitive)];
        normals.resize(stored.stored_vertices, {0, 1, 0});
        const Placement back(glm::inverse(copies.empty() ? mesh.placement : mesh.placement * copies[0]));
        auto placed = mesh.triangles.begin();
        for (const Triangle& triangle : stored.mesh.triangles) {
            const auto is_drawn = [&](u32 vertex) { return is_finite(stored.mesh.positions[vertex]); };
            if (!std::ranges::all_of(triangle, is_drawn) || placed == mesh.triangles.end()) continue;
            const Triangle corners = back.wound(*placed++);
            for (std::size_t i = 0; i < triangle.size(); ++i) {
                glm::vec3& normal = normals[stored.rows.empty() ? triangle[i] : stored.rows[triangle[i]]];
                normal = unit_or(back.normal(mesh.normals[corners[i]]), normal);
            }
        }
    }
    return all;
}

class GltfEditor {
public:
    explicit GltfEditor(const GltfDocument& document)
        : document_(document), json_(nlohmann::json::parse(document.text())) {
        join_buffers();
        embed_images();
    }

    /// Nodes that shared a mesh go on sharing it as far as their normals agree.
    void set_normals(const Model& model, const std::vector<bool>& changed_parts) {
        const GltfScene scene = read_gltf_scene(document_, UpAxis::Auto);
        std::vector<std::size_t> unchanged_users(document_.meshes.size());
        for (const GltfValue& node : document_.nodes)
            if (node["mesh"]) ++unchanged_users[node["mesh"].index_below(unchanged_users.size())];
        std::map<std::size_t, std::vector<MeshVersion>> versions;
        GltfPrimitiveReader reader(document_);
        for (std::size_t part = 0; part < model.parts.size(); ++part) {
            if (!changed_parts[part]) continue;
            const u32 node = scene.sources.at(model.parts[part].node);
            MeshNormals normals = normals_in_file(document_, document_.nodes[node], model.parts[part], reader);
            const std::size_t mesh = document_.nodes[node]["mesh"].whole();
            --unchanged_users[mesh];
            std::vector<MeshVersion>& known = versions[mesh];
            const auto same = std::ranges::find_if(
                known, [&](const MeshVersion& other) { return nearly_equal(other.normals, normals); });
            (same != known.end() ? *same : known.emplace_back(MeshVersion{std::move(normals)})).nodes.push_back(node);
        }
        for (const auto& [mesh, known] : versions) {
            const nlohmann::json original = json_.at("meshes").at(mesh);
            for (const MeshVersion& version : known) {
                const bool replaces = &version == known.data() && unchanged_users[mesh] == 0;
                const std::size_t number = replaces ? mesh : json_["meshes"].size();
                json_["meshes"][number] = with_normals(original, document_.meshes[mesh], version.normals);
                for (const u32 node : version.nodes) json_["nodes"][node]["mesh"] = number;
            }
        }
    }

    Bytes finish() {
        json_["buffers"][0]["byteLength"] = buffer_.size();
        return join_glb({json_.dump(), buffer_});
    }

private:
    struct MeshVersion {
        MeshNormals normals;
        std::vector<u32> nodes{};
    };

    std::size_t append_bytes(ByteView bytes) {
        const std::size_t offset = round_up<std::size_t>(buffer_.size(), 4);
        buffer_.resize(offset);
        buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
        return offset;
    }

    std::size_t append_item(const char* list, nlohmann::json item) {
        json_[list].push_back(std::move(item));
        return json_[list].size() - 1;
    }

    std::size_t append_view(ByteView bytes) {
        return append_item("bufferViews",
                           {{"buffer", 0}, {"byteOffset", append_bytes(bytes)}, {"byteLength", bytes.size()}});
    }

    /// Every buffer becomes part of the first, but for those without data, which stand for what meshopt unpacks.
    void join_buffers() {
        struct Moved {
            std::size_t buffer;
            std::size_t offset;
        };
        std::vector<Moved> moves;
        nlohmann::json joined = nlohmann::json::array({nlohmann::json::object()});
        for (const ByteView bytes : document_.buffers()) {
            nlohmann::json& buffer = json_.at("buffers").at(moves.size());
            if (buffer.erase("uri") > 0 && bytes.empty()) require_extension(kMeshoptExtension);
            moves.push_back(bytes.empty() ? Moved{joined.size(), 0} : Moved{0, append_bytes(bytes)});
            if (bytes.empty()) joined.push_back(buffer);
            if (!bytes.empty() && joined[0].empty()) joined[0] = buffer;
        }
        json_["buffers"] = joined;
        const auto follow = [&](nlohmann::json& range, const GltfValue& source) {
            if (!source["buffer"]) return;
            const Moved moved = moves[source["buffer"].index_below(moves.size())];
            range["buffer"] = moved.buffer;
            if (moved.offset > 0) range["byteOffset"] = source["byteOffset"].whole(0) + moved.offset;
        };
        for (std::size_t i = 0; i < document_.views.size(); ++i) {
            nlohmann::json& view = json_["bufferViews"][i];
            follow(view, document_.views[i]);
            for (const GltfValue& extension : document_.views[i]["extensions"].members())
                follow(view["extensions"][std::string(extension.key())], extension);
        }
    }

    void require_extension(std::string_view name) {
        nlohmann::json& required = json_["extensionsRequired"];
        if (std::find(required.begin(), required.end(), std::string(name)) == required.end()) required.push_back(name);
    }

    /// A map that is not drawn may be missing, and then keeps its path.
    void embed_images() {
        const std::vector<GltfValue> images = document_.root["images"].items();
        for (std::size_t i = 0; i < images.size(); ++i) {
            const GltfValue uri = images[i]["uri"];
            const std::optional<Path> file = uri.text().empty() || inline_data(uri)
                                                 ? std::nullopt
                                                 : search_beside(document_.path(), uri.text()).found;
            if (!file) continue;
            const Bytes content = read_file(*file);
            document_.reserve(content.size(), 1);
            const std::size_t view = append_view(content);
            nlohmann::json& image = json_["images"][i];
            image.erase("uri");
            image["bufferView"] = view;
            image.emplace("name", as_utf8(file->filename().string()));
            const std::string_view type = image_media_type(content);
            image.emplace("mimeType", type.empty() ? "image/" + lower_extension(*file).erase(0, 1) : std::string(type));
        }
    }

    nlohmann::json with_normals(nlohmann::json mesh, const GltfValue& source, const MeshNormals& normals) {
        std::map<MeshNormals::key_type, std::size_t> accessors;
        for (const auto& [vertices, values] : normals) {
            accessors[vertices] = append_item("accessors", {{"bufferView", append_view(raw_bytes(values))},
                                                            {"componentType", GltfComponent::Float},
                                                            {"count", values.size()},
                                                            {"type", "VEC3"}});
        }
        const std::vector<GltfValue> primitives = source["primitives"].items();
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const auto accessor = accessors.find(vertices_of(primitives[i]));
            if (accessor == accessors.end()) continue;
            nlohmann::json& primitive = mesh["primitives"][i];
            primitive["attributes"]["NORMAL"] = accessor->second;
            // An attribute that Draco's list lacks is read from its accessor.
            if (primitives[i].extension(kDracoExtension)["attributes"])
                primitive["extensions"][std::string(kDracoExtension)]["attributes"].erase("NORMAL");
        }
        return mesh;
    }

    const GltfDocument& document_;
    nlohmann::json json_;
    Bytes buffer_;
};

Bytes edited_gltf(ByteView content, const Model& model, const std::vector<bool>& changed_parts) {
    const GltfDocument document(content, model.name);
    try {
        GltfEditor editor(document);
        editor.set_normals(model, changed_parts);
        return editor.finish();
    } catch (const nlohmann::json::exception& failure) {
        refuse_damaged(failure.what());
    }
}

}  // namespace

Bytes glb_with_new_normals(const Model& model, const std::vector<bool>& changed_parts) {
    if (model.files.empty() || !is_gltf_file(model.name)) return encode_glb(model);
    const Bytes content = read_model_file(model.name);
    if (is_gltf_1(content)) return encode_glb(model);
    return naming_file(model.name, [&] { return edited_gltf(content, model, changed_parts); });
}

}  // namespace pica200
