#include "pica200/assets/export/glb_writer.h"

#include <algorithm>
#include <cmath>

#include "pica200/assets/export/glb_builder.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/pose.h"

namespace pica200 {
namespace {

template <class T, class Convert>
auto converted(const std::vector<T>& values, Convert convert) {
    std::vector<decltype(convert(values[0]))> result(values.size());
    std::ranges::transform(values, result.begin(), convert);
    return result;
}

glm::vec4 gltf_rotation(glm::quat turn) { return {turn.x, turn.y, turn.z, turn.w}; }

class GlbWriter {
public:
    explicit GlbWriter(const Model& model) : model_(model), glb_(model.image_files), part_nodes_(model.parts.size()) {}

    Bytes write() {
        add_nodes();
        for (const Material& material : model_.materials) glb_.add_material(material);
        for (std::size_t i = 0; i < model_.parts.size(); ++i)
            if (!model_.parts[i].hidden) part_nodes_[i] = add_part(model_.parts[i]);
        for (const Clip& clip : model_.clips) add_clip(clip);
        if (!model_.copyright.empty()) glb_.document["asset"]["copyright"] = model_.copyright;
        return glb_.finish();
    }

private:
    /// The joints of one part, each a node with its inverse bind matrix.
    struct Skin {
        std::vector<std::size_t> joints;
        std::vector<glm::mat4> matrices;
        std::vector<u32> sources;  ///< the model's node for each
    };

    std::size_t add_child(std::size_t parent, Json node) {
        const std::size_t child = glb_.append("nodes", std::move(node));
        glb_.item("nodes", parent)["children"].push_back(child);
        return child;
    }

    /// Animated nodes may not have a matrix. The root loses the fit to model space.
    void add_nodes() {
        std::vector<bool> animated(model_.nodes.size());
        for (const Clip& clip : model_.clips)
            for (const NodeTrack& track : clip.nodes) animated[track.node] = true;
        for (std::size_t i = 0; i < model_.nodes.size(); ++i) {
            const Node& node = model_.nodes[i];
            const glm::dmat4 local = i == 0 ? glm::dmat4(glm::dmat3(node.local) * model_.file_size) : node.local;
            Json json = Json::object({{"name", node.name}});
            const auto [axes, scale] = split_axes(local);
            const bool sheared = std::abs(glm::determinant(axes)) < 1 - 1e-6;
            if (sheared && !animated[i]) {
                for (int k = 0; k < 16; ++k) json["matrix"].push_back(local[k / 4][k % 4]);
            } else {
                json["translation"] = json_numbers(glm::dvec3(local[3]));
                json["rotation"] = json_numbers(gltf_rotation(glm::normalize(glm::quat_cast(axes))));
                json["scale"] = json_numbers(scale);
            }
            i == 0 ? glb_.append("nodes", json) : add_child(node.parent, json);
        }
        glb_.document["scene"] = glb_.append("scenes", Json::object({{"nodes", Json::array({0})}}));
    }

    /// A skin lists a node once, so a second binding to it goes through a child.
    u16 joint_of(const Bone& bone, const Mesh& mesh, Skin& skin) {
        const glm::mat4 matrix(bone.inverse_bind * mesh.placement);
        bool listed = false;
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            if (skin.sources[i] != bone.node) continue;
            const auto close = [&](int k) {
                return glm::distance(skin.matrices[i][k], matrix[k]) <= 1e-4F * glm::length(matrix[k]);
            };
            if (close(0) && close(1) && close(2) && close(3)) return static_cast<u16>(i);
            listed = true;
        }
        skin.joints.push_back(listed ? add_child(bone.node, Json::object()) : bone.node);
        skin.matrices.push_back(matrix);
        skin.sources.push_back(bone.node);
        return static_cast<u16>(skin.joints.size() - 1);
    }

    void add_weights(const Mesh& mesh, Skin& skin, Json& attributes) {
        std::vector<std::optional<u16>> known(mesh.bones.size());
        std::vector<std::array<u16, 4>> joints(mesh.positions.size());
        std::vector<std::array<float, 4>> weights(joints.size());
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const SkinWeights own = mesh.skin.empty() ? SkinWeights{} : mesh.skin[i];
            weights[i] = own.weights;
            for (std::size_t k = 0; k < 4 && own.weights[k] > 0; ++k) {
                std::optional<u16>& joint = known[own.bones[k]];
                if (!joint) joint = joint_of(mesh.bones[own.bones[k]], mesh, skin);
                joints[i][k] = *joint;
            }
        }
        attributes["JOINTS_0"] = glb_.accessor("VEC4", GltfComponent::UnsignedShort, raw_bytes(joints));
        attributes["WEIGHTS_0"] = glb_.floats("VEC4", weights);
    }

    /// A rigid mesh goes back into its node's space. A skinned one goes back to where its file had it, so that the
    /// meshes of a part agree on their bind matrices.
    Json primitive_of(const Mesh& mesh, std::size_t morph_count, Skin* skin) {
        const glm::dmat4 matrix = skin != nullptr ? glm::inverse(mesh.placement) : mesh.bones[0].inverse_bind;
        const glm::dmat3 axes(matrix);
        const glm::dmat3 for_normals = glm::transpose(glm::inverse(axes / glm::length(axes[0])));
        const auto point = [&](glm::vec3 p) { return glm::vec3(matrix * glm::dvec4(p, 1)); };
        const auto offset = [&](glm::vec3 d) { return glm::vec3(axes * glm::dvec3(d)); };
        const auto turn = [&](glm::vec3 n) { return glm::vec3(for_normals * glm::dvec3(n)); };
        const auto normal = [&](glm::vec3 n) { return unit_or(turn(n), {0, 1, 0}); };
        const auto flipped = [](glm::vec2 uv) { return glm::vec2(uv.x, 1 - uv.y); };
        const auto wound = [&](Triangle t) { return glm::determinant(axes) < 0 ? Triangle{t[0], t[2], t[1]} : t; };

        Json attributes;
        attributes["POSITION"] = glb_.floats("VEC3", converted(mesh.positions, point));
        attributes["NORMAL"] = glb_.floats("VEC3", converted(mesh.normals, normal));
        for (std::size_t set = 0; set < mesh.uvs.size() && !mesh.uvs[set].empty(); ++set)
            attributes["TEXCOORD_" + std::to_string(set)] = glb_.floats("VEC2", converted(mesh.uvs[set], flipped));
        if (!mesh.colors.empty()) attributes["COLOR_0"] = glb_.floats("VEC4", converted(mesh.colors, linear_color));
        if (skin != nullptr) add_weights(mesh, *skin, attributes);
        Json primitive = Json::object({{"attributes", attributes},
                                       {"material", mesh.material},
                                       {"indices", glb_.accessor("SCALAR", GltfComponent::UnsignedInt,
                                                                 raw_bytes(converted(mesh.triangles, wound)))}});
        const MorphTarget still{.positions = std::vector(mesh.positions.size(), glm::vec3(0))};
        for (std::size_t i = 0; i < morph_count; ++i) {
            const MorphTarget& morph = i < mesh.morphs.size() ? mesh.morphs[i] : still;
            Json target = Json::object({{"POSITION", glb_.floats("VEC3", converted(morph.positions, offset))}});
            if (!morph.normals.empty()) target["NORMAL"] = glb_.floats("VEC3", converted(morph.normals, turn));
            primitive["targets"].push_back(target);
        }
        return primitive;
    }

    std::size_t add_part(const Part& part) {
        const bool skinned = std::ranges::any_of(part.meshes, [](const Mesh& mesh) { return !mesh.skin.empty(); });
        Skin skin;
        Json mesh = Json::object({{"name", part.name}});
        for (const Mesh& piece : part.meshes)
            mesh["primitives"].push_back(primitive_of(piece, part.morph_weights.size(), skinned ? &skin : nullptr));
        for (const float weight : part.morph_weights) mesh["weights"].push_back(weight);
        const auto morph_count = [](const Mesh& piece) { return piece.morphs.size(); };
        for (const MorphTarget& morph : std::ranges::max_element(part.meshes, {}, morph_count)->morphs)
            mesh["extras"]["targetNames"].push_back(morph.name);

        const std::size_t node = model_.nodes[part.node].name == part.name
                                     ? part.node
                                     : add_child(part.node, Json::object({{"name", part.name}}));
        const std::size_t mesh_number = glb_.append("meshes", std::move(mesh));
        glb_.item("nodes", node)["mesh"] = mesh_number;
        if (!skinned) return node;
        const std::size_t skin_number = glb_.append(
            "skins", Json::object({{"joints", Json::array(Json::Array(skin.joints.begin(), skin.joints.end()))},
                                   {"inverseBindMatrices", glb_.floats("MAT4", skin.matrices)}}));
        glb_.item("nodes", node)["skin"] = skin_number;
        return node;
    }

    void add_channel(Json& animation, std::size_t node, std::string_view path, std::vector<float> times,
                     ByteView values) {
        if (times.empty()) return;
        // glTF's times must rise, and ours repeat at a step.
        for (std::size_t i = times.size() - 1; i > 0; --i)
            times[i - 1] = std::min(times[i - 1], std::nextafter(times[i], -HUGE_VALF));
        const std::string_view type = path == "weights" ? "SCALAR" : path == "rotation" ? "VEC4" : "VEC3";
        animation["samplers"].push_back(Json::object(
            {{"input", glb_.floats("SCALAR", times)}, {"output", glb_.accessor(type, GltfComponent::Float, values)}}));
        const std::size_t sampler = animation["samplers"].items().size() - 1;
        animation["channels"].push_back(
            Json::object({{"sampler", sampler}, {"target", Json::object({{"node", node}, {"path", path}})}}));
    }

    void add_clip(const Clip& clip) {
        Json animation = Json::object({{"name", clip.name}});
        for (const auto& [node, translation, rotation, scale] : clip.nodes) {
            add_channel(animation, node, "translation", translation.times, raw_bytes(translation.values));
            add_channel(animation, node, "rotation", rotation.times,
                        raw_bytes(converted(rotation.values, gltf_rotation)));
            add_channel(animation, node, "scale", scale.times, raw_bytes(scale.values));
        }
        for (const MorphTrack& track : clip.morphs) {
            std::vector<float> weights;
            for (const auto& key : track.weights.values) weights.insert(weights.end(), key.begin(), key.end());
            if (const std::optional<std::size_t> node = part_nodes_[track.part]; node && !weights.empty())
                add_channel(animation, *node, "weights", track.weights.times, raw_bytes(weights));
        }
        if (animation.find("channels") != nullptr) glb_.append("animations", std::move(animation));
    }

    const Model& model_;
    GlbBuilder glb_;
    std::vector<std::optional<std::size_t>> part_nodes_;
};

}  // namespace

Bytes encode_glb(const Model& model) { return GlbWriter(model).write(); }

}  // namespace pica200
