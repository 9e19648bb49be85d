#pragma once

#include "pica200/assets/import/gltf/compression.h"
#include "pica200/assets/import/raw_model.h"

namespace pica200 {

class GltfPrimitiveReader {
public:
    explicit GltfPrimitiveReader(const GltfDocument& document) : document_(document) {}

    struct Primitive {
        RawMesh mesh;  ///< without its material
        std::size_t stored_vertices = 0;
        /// The stored vertex that each of the mesh's is. Empty if the mesh has them all, in their order.
        std::vector<u32> rows;
    };

    Primitive read(const GltfValue& primitive, const UvChannels& channels);

private:
    /// Null if `number` is absent.
    const GltfNumbers* attribute(const GltfValue& number, GltfWidths widths);
    /// One for each vertex of the mesh, or none if the attribute is absent.
    template <int N>
    std::vector<glm::vec<N, float>> vectors(const GltfValue& number, GltfWidths widths = {N});

    void read_triangles(const GltfValue& primitive);
    void read_weights(const GltfValue& attributes);
    std::vector<glm::vec3> moved(const std::vector<glm::vec3>& base, const GltfValue& offsets);

    const GltfDocument& document_;
    std::map<u32, GltfNumbers> accessors_;  ///< primitives often share them

    // Of the primitive that is being read.
    Primitive read_;
    std::optional<DracoPrimitive> draco_;
};

/// Where EXT_mesh_gpu_instancing puts a node's mesh, in the node's space. Empty if the node does not use it.
std::vector<glm::dmat4> read_gltf_instancing(const GltfDocument& document, const GltfValue& node);

/// One mesh that has a copy of `mesh` at each place.
RawMesh repeated_mesh(const RawMesh& mesh, const std::vector<glm::dmat4>& places);

}  // namespace pica200
