#include "pica200/assets/import/gltf/nodes.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "pica200/assets/import/raw_model.h"
#include "pica200/assets/import/refusals.h"

namespace pica200 {
namespace {

constexpr u32 kNoParent = ~0U;

glm::dmat4 local_transform(const GltfValue& node) {
    if (const std::vector<float> numbers = node["matrix"].numbers(); !numbers.empty()) {
        if (numbers.size() != 16) node["matrix"].fail("must have 16 numbers");
        return {glm::mat4x3(glm::make_mat4(numbers.data()))};
    }
    return composed_transform(node["translation"].numbers(glm::vec3(0)),
                              gltf_quaternion(node["rotation"].numbers(glm::vec4(0, 0, 0, 1))),
                              node["scale"].numbers(glm::vec3(1)));
}

glm::dmat4 root_transform(const GltfValue& root, UpAxis up) {
    glm::dmat3 axes = up == UpAxis::Z ? kZUpToYUp : glm::dmat3(1);
    // An avatar of VRM 0.x faces -Z. One of 1.0 faces +Z, as glTF does.
    if (root.extension("VRM") && !root.extension("VRMC_vrm")) axes = glm::dmat3(-1, 0, 0, 0, 1, 0, 0, 0, -1) * axes;
    return {axes};
}

class SceneWalker {
public:
    SceneWalker(const GltfDocument& document, UpAxis up)
        : document_(document), parents_(document.nodes.size(), kNoParent) {
        document.reserve(document.nodes.size(), sizeof(Node));
        scene_ = {.nodes = {{.name = "root", .local = root_transform(document.root, up)}},
                  .sources = {0},
                  .places = std::vector<u32>(parents_.size())};
        for (u32 node = 0; node < parents_.size(); ++node) {
            for (const GltfValue& child : document.nodes[node]["children"].items()) {
                u32& parent = parents_[child.index_below(parents_.size())];
                if (parent != kNoParent)
                    child.fail("names a node that has a parent already, so the nodes do not form a tree");
                parent = node;
            }
        }
    }

    GltfScene walk() {
        for (const u32 root : roots()) add_tree(root, 0, 1);
        scene_.shown = scene_.nodes.size();
        // Some exporters leave a skeleton out of the scene.
        for (const GltfValue& skin : document_.root["skins"].items())
            for (const GltfValue& joint : skin["joints"].items())
                if (const u32 node = joint.index_below(parents_.size()); scene_.places[node] == 0)
                    add_tree(top_of(node), 0, 1);
        scene_.children_first.resize(scene_.shown - 1);
        return std::move(scene_);
    }

private:
    [[nodiscard]] u32 top_of(u32 node) const {
        for (std::size_t depth = 1; parents_[node] != kNoParent; node = parents_[node]) require_shallow(++depth);
        return node;
    }

    /// A file without scenes is a library, and all of it is shown.
    [[nodiscard]] std::vector<u32> roots() const {
        const std::vector<GltfValue> scenes = document_.root["scenes"].items();
        std::vector<u32> roots;
        if (scenes.empty()) {
            for (u32 node = 0; node < parents_.size(); ++node)
                if (parents_[node] == kNoParent) roots.push_back(node);
            return roots;
        }
        const GltfValue chosen = document_.root["scene"];
        for (const GltfValue& node : (chosen ? gltf_item(scenes, chosen) : scenes[0])["nodes"].items())
            roots.push_back(node.index_below(parents_.size()));
        // Some exporters list children too, which belong under their parents.
        std::stable_partition(roots.begin(), roots.end(), [&](u32 node) { return top_of(node) == node; });
        return roots;
    }

    void add_tree(u32 source, u32 parent, std::size_t depth) {
        if (scene_.places[source] != 0) return;
        require_shallow(depth);
        const GltfValue& node = document_.nodes[source];
        const u32 place = scene_.places[source] = static_cast<u32>(scene_.nodes.size());
        scene_.nodes.push_back({node["name"].label(), static_cast<int>(parent), local_transform(node)});
        scene_.sources.push_back(source);
        for (const GltfValue& child : node["children"].items())
            add_tree(static_cast<u32>(child.whole()), place, depth + 1);
        scene_.children_first.push_back(place);
    }

    const GltfDocument& document_;
    std::vector<u32> parents_;
    GltfScene scene_;
};

}  // namespace

glm::dmat4 composed_transform(glm::vec3 translation, glm::quat rotation, glm::vec3 scale) {
    // A rotation that was stored in bytes or with few digits would stretch the model.
    constexpr float kRounding = 1e-5F;
    if (std::abs(glm::dot(rotation, rotation) - 1) > kRounding) rotation = glm::normalize(rotation);
    const glm::mat3 axes = glm::mat3_cast(rotation);
    return {glm::mat4x3(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, translation)};
}

GltfScene read_gltf_scene(const GltfDocument& document, UpAxis up) { return SceneWalker(document, up).walk(); }

}  // namespace pica200
