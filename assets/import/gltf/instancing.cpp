#include <algorithm>

#include "pica200/assets/import/gltf/nodes.h"
#include "pica200/assets/import/gltf/primitives.h"
#include "pica200/assets/import/placement.h"

namespace pica200 {

std::vector<glm::dmat4> read_gltf_instancing(const GltfDocument& document, const GltfValue& node) {
    const GltfValue attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    const std::vector<GltfValue> given = attributes.members();
    if (given.empty()) return {};
    const std::size_t count = gltf_item(document.accessors, given[0])["count"].whole();
    document.reserve(count, sizeof(glm::dmat4));
    const auto read = [&](std::string_view name, std::size_t width) {
        if (!attributes[name]) return GltfNumbers{};
        GltfNumbers numbers = read_accessor(document, attributes[name], {width});
        if (numbers.size() != count) attributes.fail("must all have the same count");
        return numbers;
    };
    const GltfNumbers translations = read("TRANSLATION", 3);
    const GltfNumbers rotations = read("ROTATION", 4);
    const GltfNumbers scales = read("SCALE", 3);
    std::vector<glm::dmat4> places(count);
    for (std::size_t i = 0; i < count; ++i) {
        places[i] =
            composed_transform(i < translations.size() ? translations.vector<3>(i) : glm::vec3(0),
                               gltf_quaternion(i < rotations.size() ? rotations.vector<4>(i) : glm::vec4(0, 0, 0, 1)),
                               i < scales.size() ? scales.vector<3>(i) : glm::vec3(1));
    }
    return places;
}

RawMesh repeated_mesh(const RawMesh& mesh, const std::vector<glm::dmat4>& places) {
    const auto append = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
    RawMesh all{.material = mesh.material,
                .points_and_lines = mesh.points_and_lines * places.size(),
                .morphs_turn_normals = mesh.morphs_turn_normals};
    for (const RawMorph& morph : mesh.morphs) all.morphs.push_back({.name = morph.name});
    for (const glm::dmat4& place : places) {
        const Placement placement(place);
        const auto first = static_cast<u32>(all.positions.size());
        // Normals keep the lengths that the matrix gives them, so that a morph target still mixes in proportion.
        const auto append_placed = [&](auto& to, const auto& from) {
            for (const glm::vec3 position : from.positions) to.positions.push_back(placement.position(position));
            for (const glm::vec3 normal : from.normals) to.normals.push_back(placement.stretched_normal(normal));
        };
        append_placed(all, mesh);
        for (std::size_t i = 0; i < mesh.morphs.size(); ++i) append_placed(all.morphs[i], mesh.morphs[i]);
        for (const auto& [a, b, c] : mesh.triangles)
            all.triangles.push_back(placement.wound({first + a, first + b, first + c}));
        for (const glm::vec4 tangent : mesh.tangents) all.tangents.push_back(placement.tangent(tangent));
        for (const auto& [vertex, bone, weight] : mesh.weights) all.weights.push_back({first + vertex, bone, weight});
        append(all.uvs[0], mesh.uvs[0]);
        append(all.uvs[1], mesh.uvs[1]);
        append(all.colors, mesh.colors);
    }
    return all;
}

}  // namespace pica200
