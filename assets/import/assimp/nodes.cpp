#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/source.h"
#include "pica200/assets/import/file_names.h"

namespace pica200 {
namespace {

template <class T>
T metadata_or(const aiScene& scene, const char* key, T fallback) {
    T value{};
    return scene.mMetaData != nullptr && scene.mMetaData->Get(key, value) ? value : fallback;
}

/// FBX names each of its axes, and its unit in centimetres.
glm::dmat3 fbx_axes(const aiScene& scene) {
    constexpr std::array<const char*, 3> kAxes{"CoordAxis", "UpAxis", "FrontAxis"};
    constexpr std::array<const char*, 3> kSigns{"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    glm::dmat3 axes(0);
    for (int row = 0; row < 3; ++row)
        axes[std::clamp(metadata_or(scene, kAxes[row], row), 0, 2)][row] =
            metadata_or(scene, kSigns[row], 1) < 0 ? -1 : 1;
    const double unit = metadata_or(scene, "UnitScaleFactor", double{metadata_or(scene, "UnitScaleFactor", 1.0F)});
    return (glm::determinant(axes) == 0 ? glm::dmat3(1) : axes) * (unit > 0 ? unit / 100 : 1);
}

/// Assimp itself turns the formats that are not named here.
glm::dmat3 upright_axes(const Source& source) {
    constexpr std::array<std::string_view, 4> kZUpFormats{".blend", ".stl", ".3mf", ".amf"};
    if (source.options.up != UpAxis::Auto) return source.options.up == UpAxis::Z ? kZUpToYUp : glm::dmat3(1);
    const std::string extension = lower_extension(source.path);
    if (extension == ".fbx") return fbx_axes(*source.scene);
    return std::find(kZUpFormats.begin(), kZUpFormats.end(), extension) != kZUpFormats.end() ? kZUpToYUp
                                                                                             : glm::dmat3(1);
}

}  // namespace

NodeIndex import_nodes(const Source& source, Model& model) {
    struct Pending {
        const aiNode* node;
        int parent;
        std::size_t depth;
    };
    NodeIndex index{.sources = {nullptr}};
    model.nodes.push_back({.name = "root", .local = glm::dmat4(upright_axes(source))});
    std::vector<Pending> pending{{source.scene->mRootNode, 0, 1}};
    while (!pending.empty()) {
        const auto [node, parent, depth] = pending.back();
        pending.pop_back();
        if (node == nullptr) continue;
        require_shallow(depth);
        const auto number = static_cast<int>(model.nodes.size());
        model.nodes.push_back({as_utf8(node->mName.C_Str()), parent, to_glm(node->mTransformation)});
        index.sources.push_back(node);
        index.by_name[node->mName.C_Str()].push_back(number);
        for (unsigned i = node->mNumChildren; i-- > 0;) pending.push_back({node->mChildren[i], number, depth + 1});
    }
    // Some releases of Assimp put the file's axes and unit here, and others do not.
    if (lower_extension(source.path) == ".fbx") model.nodes[1].local = glm::dmat4(1);
    return index;
}

}  // namespace pica200
