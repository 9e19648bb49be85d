// A model file as Assimp reads it, and the steps that turn that into a Model.
#pragma once

#include <memory>
#include <unordered_map>

#include "pica200/assets/import/formats/skim.h"
#include "pica200/assets/import/raw_model.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/assets/load.h"
#include "pica200/base/files.h"

struct aiMesh;
struct aiNode;
struct aiScene;

namespace pica200 {

struct Source {
    Path path;
    LoadOptions options;
    std::shared_ptr<const aiScene> scene;
    std::vector<std::string> files;
    std::vector<std::string> missing_files;  ///< material libraries that a stand-in was asked for
    MtlTransforms mtl_transforms;
    std::string copyright;
    bool linear_colors = false;
};

/// Throws Error if the file or one that it needs is missing, damaged or too large.
Source read_source(const Path& path, const LoadOptions& options);

/// Assimp's nodes in the order of the model's, whose first is an added root that stands the model upright.
struct NodeIndex {
    std::vector<const aiNode*> sources;
    std::unordered_map<std::string, std::vector<u32>> by_name;  ///< names need not be unique
};

NodeIndex import_nodes(const Source& source, Model& model);

/// What becomes of one of Assimp's materials.
struct MaterialUse {
    u32 material = 0;
    UvChannels uv_channels{0, 1};
};

/// Imports the materials that some mesh uses. The result has an entry for each of Assimp's.
std::vector<MaterialUse> import_materials(const Source& source, const NodeIndex& nodes, Model& model);

/// Decides the alpha modes that only a texture's pixels can tell, which means decoding it.
void settle_alpha_modes(std::vector<Material>& materials);

/// Exporters also write a set that nobody painted, which is all zeros.
bool has_vertex_colors(const aiMesh& mesh);

std::vector<MeshInstance> read_instances(const Source& source, const NodeIndex& nodes,
                                         const std::vector<MaterialUse>& uses, const Model& model);

/// The model must have its parts.
std::vector<Clip> read_clips(const Source& source, const NodeIndex& nodes, const Model& model);

}  // namespace pica200
