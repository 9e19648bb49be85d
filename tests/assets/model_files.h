// Small model files written by the tests, and ways to look at what is imported from them.
#pragma once

#include <ostream>

#include "pica200/assets/load.h"
#include "pica200/assets/pose.h"
#include "pica200/base/json.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {

inline constexpr Rgba8 kRed{255, 0, 0, 255};
inline constexpr Rgba8 kWhite{255, 255, 255, 255};

/// A glTF file of one primitive, which starts as the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0) on the node "shape".
class GltfDraft {
public:
    GltfDraft();

    /// Each gives the number of the new accessor, as text. `width` is 1 to 4, or 16 for matrices.
    std::string floats(int width, const std::vector<float>& values);
    std::string shorts(int width, const std::vector<u16>& values);

    GltfDraft& attribute(const std::string& name, int width, const std::vector<float>& values);
    /// Merges JSON into the document, or into its primitive.
    GltfDraft& patch(const std::string& text);
    GltfDraft& patch_primitive(const std::string& text);
    /// The image "map.png" as texture 0, and this material on the primitive.
    GltfDraft& material(const std::string& text, const std::string& sampler = "{}");

    /// Writes "model.gltf" and "model.bin".
    [[nodiscard]] Path save();
    [[nodiscard]] Model load(const LoadOptions& options = {}) { return load_model(save().string(), options); }

    ScratchFolder folder;

private:
    std::string accessor(int width, std::size_t count, int component_type, ByteView bytes);
    Json& primitive();

    Json document_;
    Bytes buffer_;
};

/// An OBJ triangle with UVs, of a material that has these lines.
Path write_obj(const ScratchFolder& folder, const std::string& material_lines);

Bytes flat_png(Rgba8 color);

inline const Mesh& first_mesh(const Model& model) { return model.parts.at(0).meshes.at(0); }

/// The corners of every triangle in turn, as posed.
std::vector<glm::vec3> corners(const Model& model, const Clip* clip = nullptr, double seconds = 0);

/// Equal to within a thousandth, and printable.
struct Near {
    std::vector<glm::vec3> points;

    friend bool operator==(const Near& a, const Near& b);
    friend std::ostream& operator<<(std::ostream& out, const Near& near);
};

}  // namespace pica200::test
