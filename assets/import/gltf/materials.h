#pragma once

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/gltf/document.h"
#include "pica200/assets/import/raw_model.h"

namespace pica200 {

/// Adds to a model the materials that its primitives wear, with their images and variants.
class GltfMaterials {
public:
    GltfMaterials(const GltfDocument& document, const LoadOptions& options, Model& model);

    struct Use {
        u32 material = 0;
        UvChannels uv_channels{0, 1};
    };

    /// Primitives share a material of the model only if they wear the same one in every variant.
    Use use_of(const GltfValue& primitive);

private:
    /// The file's material that a primitive wears as a rule, and in each variant that changes it.
    struct Wardrobe {
        std::optional<u32> usual;
        bool clay = false;  ///< it has neither a material nor vertex colours
        std::map<u32, u32> by_variant;

        friend bool operator<(const Wardrobe& a, const Wardrobe& b) {
            return std::tie(a.usual, a.clay, a.by_variant) < std::tie(b.usual, b.clay, b.by_variant);
        }
    };

    Use add(const Wardrobe& wardrobe);
    Material read_material(u32 number);
    void read_glow(const GltfValue& from, glm::vec3 base, Material& material);
    Map read_map(const GltfValue& use, bool chequer_if_missing);
    SharedImage image(const GltfValue& number);

    const GltfDocument& document_;
    const LoadOptions& options_;
    Model& model_;
    std::vector<GltfValue> materials_;
    std::vector<GltfValue> textures_;
    std::vector<GltfValue> samplers_;
    std::vector<GltfValue> images_;
    std::vector<GltfValue> vrm_materials_;
    UniqueNames material_names_;
    UniqueNames image_names_;
    std::map<Wardrobe, Use> uses_;
    std::map<u32, SharedImage> embedded_;
    std::map<std::string_view, SharedImage> on_disk_;
    std::map<std::pair<SharedImage, float>, SharedImage> scaled_normals_;
};

/// Tells the user of something in the file that is not drawn, once for each kind and with the first example.
void remark_left_out(Model& model, std::string_view kind, std::string_view example, std::string_view remedy);

}  // namespace pica200
