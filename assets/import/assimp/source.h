// A model file as Assimp reads it, and the steps that turn that into a Model.
#pragma once

#include <memory>
#include <unordered_map>

#include "pica200/assets/import/formats/fbx.h"
#include "pica200/assets/import/formats/material_spec.h"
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
    std::vector<MaterialSpec> materials;
    std::vector<u32> spec_numbers;  ///< for each of Assimp's materials, its place in `materials`
    FbxOutline fbx;                 ///< empty for other formats
};

/// Gives the model its files, its copyright and the first notes. Throws Error if the file or one that it needs is
/// missing, damaged or too large.
Source read_source(const Path& path, const LoadOptions& options, Model& model);

/// Empty if the file does not give it.
std::string metadata_text(const aiScene& scene, const char* key);

/// Assimp's nodes in the order of the model's, whose first is an added root that stands the model upright.
struct NodeIndex {
    std::vector<const aiNode*> sources;
    std::unordered_map<std::string, std::vector<u32>> by_name;  ///< names need not be unique
};

NodeIndex import_nodes(const Source& source, Model& model);

/// One of Assimp's materials. `is_linear` says that the file's colours are light.
MaterialSpec material_spec_of(const aiScene& scene, std::size_t number, const Path& path, bool is_linear);

/// The material that one of Assimp's meshes is given.
struct MaterialUse {
    u32 material = 0;
    UvChannels uv_channels{0, 1};
};

/// Imports the materials that some mesh uses. The result has an entry for each of Assimp's meshes.
std::vector<MaterialUse> import_materials(const Source& source, const NodeIndex& nodes, Model& model);

/// Decides the alpha modes that only a texture's pixels can tell, which means decoding it.
void settle_alpha_modes(const std::vector<ImageFile>& files, std::vector<Material>& materials);

/// Cuts into triangles the faces whose outline Assimp would lose.
void cut_concave_faces(aiMesh& mesh);

/// Exporters also write a set that nobody painted, which is all zeros.
bool has_vertex_colors(const aiMesh& mesh);

std::vector<MeshInstance> read_instances(const Source& source, const NodeIndex& nodes,
                                         const std::vector<MaterialUse>& uses, Model& model);

/// The model must have its parts.
std::vector<Clip> read_clips(const Source& source, const NodeIndex& nodes, const Model& model);

}  // namespace pica200
