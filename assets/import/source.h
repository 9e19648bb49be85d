// A model file as Assimp reads it, and the steps that turn that into a Model.
#pragma once

#include <memory>
#include <unordered_map>

#include "pica200/assets/import/formats/gltf.h"
#include "pica200/assets/import/formats/skim.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/assets/load.h"
#include "pica200/base/files.h"

struct aiNode;
struct aiScene;

namespace pica200 {

struct Source {
    Path path;
    LoadOptions options;
    std::shared_ptr<const aiScene> scene;
    std::vector<std::string> files;
    std::vector<std::string> missing_files;  ///< material libraries that a stand-in was asked for
    std::optional<GltfFile> gltf;
    MtlTransforms mtl_transforms;
    bool linear_colors = false;
};

/// Throws Error if the file or one that it needs is missing, damaged or too large.
Source read_source(const Path& path, const LoadOptions& options);

/// Assimp's nodes in the order of the model's, whose first is an added root that stands the model upright.
struct NodeIndex {
    std::vector<const aiNode*> sources;
    std::unordered_map<std::string, std::vector<u32>> by_name;  ///< names need not be unique

    /// The node that a glTF file numbers so, if it is in the scene.
    [[nodiscard]] std::optional<u32> numbered(std::size_t number) const;
};

NodeIndex import_nodes(const Source& source, Model& model);

/// What becomes of one of Assimp's materials.
struct MaterialUse {
    u32 material = 0;
    std::array<u32, 2> uv_channels{0, 1};  ///< the file's UV sets that become sets 0 and 1
    bool sides_known = false;
};

/// Imports the materials that some mesh uses. The result has an entry for each of Assimp's.
std::vector<MaterialUse> import_materials(const Source& source, const NodeIndex& nodes, Model& model);

/// Decides the alpha modes that only a texture's pixels can tell, which means decoding it.
void settle_alpha_modes(const Source& source, std::vector<Material>& materials);

/// Imports the meshes, and scales the root so that they lie in model space.
void import_parts(const Source& source, const NodeIndex& nodes, const std::vector<MaterialUse>& uses, Model& model);

/// Takes the clips of a glTF file out of the source.
void import_clips(Source& source, const NodeIndex& nodes, Model& model);

/// A channel from 0 to 1 as a displayed byte.
u8 color_byte(float value, bool linear);

}  // namespace pica200
