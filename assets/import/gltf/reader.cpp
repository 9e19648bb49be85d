#include "pica200/assets/import/gltf/reader.h"

#include <algorithm>
#include <fstream>
#include <glm/gtc/type_ptr.hpp>

#include "pica200/assets/import/gltf/clips.h"
#include "pica200/assets/import/gltf/materials.h"
#include "pica200/assets/import/gltf/primitives.h"
#include "pica200/assets/import/refusals.h"

namespace pica200 {
namespace {

/// About what one placed copy of a mesh takes.
std::size_t placed_bytes(const RawMesh& mesh) {
    constexpr std::size_t kBytesPerVertex = 64;
    std::size_t bytes = mesh.triangles.size() * sizeof(Triangle) + mesh.weights.size() * sizeof(RawWeight) +
                        mesh.positions.size() * kBytesPerVertex;
    for (const RawMorph& morph : mesh.morphs)
        bytes += sizeof morph + morph.name.size() + mesh.positions.size() * 2 * sizeof(glm::vec3);
    return bytes;
}

/// Puts the file's meshes on the nodes of its scene.
class GltfInstances {
public:
    GltfInstances(const GltfDocument& document, const GltfScene& scene, const LoadOptions& options, Model& model)
        : document_(document),
          scene_(scene),
          model_(model),
          materials_(document, options, model),
          primitives_(document),
          skins_(document.root["skins"].items()) {}

    std::vector<MeshInstance> read() {
        // Materials are numbered as the meshes are read, and their numbers show in the stencil buffer.
        for (const u32 node : scene_.children_first)
            if (const GltfValue mesh = document_.nodes[scene_.sources[node]]["mesh"]) pieces_of(mesh);
        for (u32 node = 1; node < scene_.shown; ++node) add_node(node);
        return std::move(instances_);
    }

private:
    using Pieces = std::vector<std::shared_ptr<const RawMesh>>;

    const Pieces& pieces_of(const GltfValue& number) {
        const auto [known, fresh] = meshes_.try_emplace(number.index_below(document_.meshes.size()));
        if (!fresh) return known->second;
        const GltfValue& from = document_.meshes[known->first];
        const GltfValue listed_names = from["extras"]["targetNames"];
        const std::vector<GltfValue> names = listed_names.is_list() ? listed_names.items() : std::vector<GltfValue>();
        for (const GltfValue& primitive : from["primitives"].items()) {
            const GltfMaterials::Use use = materials_.use_of(primitive);
            RawMesh mesh = primitives_.read(primitive, use.uv_channels).mesh;
            require_few_triangles(stored_triangles_ += mesh.triangles.size());
            mesh.material = use.material;
            for (std::size_t i = 0; i < std::min(names.size(), mesh.morphs.size()); ++i) {
                mesh.morphs[i].name = names[i].label();
                document_.reserve(mesh.morphs[i].name.size(), 1);
            }
            for (const GltfValue& target : primitive["targets"].items())
                if (target["COLOR_0"] || target["TEXCOORD_0"] || target["TEXCOORD_1"])
                    remark_left_out(model_, "morph targets do not change colours or UVs", from["name"].label(),
                                    "key the material in a scene instead");
            document_.reserve(1, sizeof mesh);
            known->second.push_back(std::make_shared<const RawMesh>(std::move(mesh)));
        }
        return known->second;
    }

    const std::vector<Bone>& bones_of(const GltfValue& number) {
        const auto [known, fresh] = bones_.try_emplace(number.index_below(skins_.size()));
        std::vector<Bone>& bones = known->second;
        if (!fresh) return bones;
        const GltfValue& skin = skins_[known->first];
        for (const GltfValue& joint : skin["joints"].items()) bones.push_back({.node = scene_.places[joint.whole()]});
        if (const GltfValue given = skin["inverseBindMatrices"]) {
            const GltfNumbers matrices = read_accessor(document_, given, {16});
            if (matrices.size() < bones.size()) given.fail("has fewer matrices than there are joints");
            for (std::size_t i = 0; i < bones.size(); ++i)
                bones[i].inverse_bind = glm::dmat4(glm::mat4x3(glm::make_mat4(matrices.row(i).data())));
        }
        return bones;
    }

    void add_node(u32 place) {
        const GltfValue& node = document_.nodes[scene_.sources[place]];
        if (!node["mesh"]) return;
        const Pieces& pieces = pieces_of(node["mesh"]);
        const GltfValue& mesh = gltf_item(document_.meshes, node["mesh"]);
        const std::vector<glm::dmat4> copies = read_gltf_instancing(document_, node);
        const std::size_t count = std::max<std::size_t>(copies.size(), 1);
        const std::vector<float> weights = (node["weights"] ? node["weights"] : mesh["weights"]).numbers();
        const std::string& own_name = scene_.nodes[place].name;
        const std::string name = own_name.empty() ? mesh["name"].label() : own_name;
        // A part that is named after a mesh of several primitives has the number of the first.
        const bool numbered = own_name.empty() && !name.empty() && pieces.size() > 1;
        document_.reserve(pieces.size() + 1, sizeof(Mesh) + name.size() + weights.size() * sizeof(float));
        for (const std::shared_ptr<const RawMesh>& piece : pieces) {
            require_few_triangles(drawn_triangles_ += count * piece->triangles.size());
            document_.reserve(count, std::max<std::size_t>(placed_bytes(*piece), 1));
            MeshInstance instance{
                .node = place,
                .name = numbered ? name + "-0" : name,
                .mesh = copies.empty() ? piece : std::make_shared<const RawMesh>(repeated_mesh(*piece, copies)),
                .morph_weights = weights};
            if (node["skin"] && !piece->weights.empty()) {
                document_.reserve(bones_of(node["skin"]).size(), 2 * sizeof(Bone));
                instance.skin = bones_of(node["skin"]);
            }
            instances_.push_back(std::move(instance));
        }
    }

    const GltfDocument& document_;
    const GltfScene& scene_;
    Model& model_;
    GltfMaterials materials_;
    GltfPrimitiveReader primitives_;
    std::vector<GltfValue> skins_;
    std::map<u32, Pieces> meshes_;
    std::map<u32, std::vector<Bone>> bones_;
    std::size_t stored_triangles_ = 0;
    std::size_t drawn_triangles_ = 0;
    std::vector<MeshInstance> instances_;
};

void remark_on_document(const GltfValue& root, Model& model) {
    if (!root["scene"] && root["scenes"].items().size() > 1)
        remark_left_out(model, "it names none of its scenes as the default, so only the first is drawn", "",
                        "export one scene");
    for (const GltfValue& extension : root["extensionsUsed"].items()) {
        const std::string name = extension.label();
        if (name == "KHR_lights_punctual")
            remark_left_out(model, "its own lights (KHR_lights_punctual) are left out", "",
                            "light it in a scene, or export it without lights");
        if (name == "KHR_animation_pointer")
            remark_left_out(model, "keys of KHR_animation_pointer are left out", "",
                            "key the material in a scene instead");
        if (name == "KHR_node_visibility")
            remark_left_out(model, "nodes that KHR_node_visibility hides are drawn", "", "hide them with --hide");
    }
}

}  // namespace

Model import_gltf(ByteView content, const Path& path, const LoadOptions& options, std::size_t unpacked_limit) {
    const GltfDocument document(content, path, unpacked_limit);
    const GltfScene scene = read_gltf_scene(document, options.up);
    Model model{.name = path.string(), .nodes = scene.nodes, .copyright = document.root["asset"]["copyright"].label()};
    document.note_files(model);
    const std::vector<MeshInstance> instances = GltfInstances(document, scene, options, model).read();
    add_parts(instances, model);
    add_clips(read_gltf_clips(document, scene, model), model);
    remark_on_document(document.root, model);
    return model;
}

bool is_gltf_extension(std::string_view extension) {
    return extension == ".gltf" || extension == ".glb" || extension == ".vrm";
}

bool is_gltf_file(const Path& path) {
    if (is_gltf_extension(lower_extension(path))) return true;
    std::string start(kGlbMagic.size(), ' ');
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == kGlbMagic;
}

bool is_gltf_1(ByteView content) {
    const std::string_view text = text_of(content);
    if (text.starts_with(kGlbMagic)) return text.substr(kGlbMagic.size()).starts_with('\1');
    // It has its accessors in an object, by name.
    constexpr std::string_view kKey = "\"accessors\"";
    const std::size_t key = text.find(kKey);
    const std::size_t value =
        key == std::string_view::npos ? key : text.find_first_not_of(": \t\r\n", key + kKey.size());
    if (value == std::string_view::npos || text[value] != '{') return false;
    simdjson::dom::parser parser;
    return parser.parse(text.data(), text.size())["accessors"].is_object();
}

}  // namespace pica200
