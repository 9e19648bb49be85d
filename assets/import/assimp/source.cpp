#include "pica200/assets/import/assimp/source.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <exception>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/assimp/reader.h"
#include "pica200/assets/import/assimp/trial.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/formats/obj.h"
#include "pica200/assets/import/formats/skim.h"
#include "pica200/assets/import/formats/tidy.h"
#include "pica200/assets/import/formats/words.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// Serves the model and the files that it names (skeletons, skins, material scripts) from wherever they are found.
class ModelFolder : public Assimp::IOSystem {
public:
    explicit ModelFolder(Path model) : model_(std::move(model)) {}

    bool Exists(const char* name) const override {
        try {
            return search(name).found.has_value();
        } catch (const Error&) {
            return true;  // opening it will say what is wrong
        }
    }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        try {
            const FileSearch result = search(name);
            if (!result.found) return nullptr;
            if (result.is_guess) guesses.emplace(*result.found, name);
            const Bytes& bytes = content(*result.found);
            return new Assimp::MemoryIOStream(bytes.data(), bytes.size());
        } catch (const Error&) {
            failure = std::current_exception();  // Assimp would swallow it
            return nullptr;
        }
    }

    void Close(Assimp::IOStream* stream) override { delete stream; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }

    Bytes& content(const Path& file) {
        const auto known = contents.find(file);
        if (known != contents.end()) return known->second;
        return contents.emplace(file, read_tidy_model_file(file, lower_extension(file))).first->second;
    }

    std::map<Path, Bytes> contents;
    std::map<Path, std::string> guesses;  ///< the files that were not where they were said to be
    std::exception_ptr failure;

private:
    [[nodiscard]] FileSearch search(std::string_view name) const {
        if (name == model_.string()) return {.found = model_};
        const std::string folder = model_.parent_path().string() + "/";
        if (name.starts_with(folder)) name.remove_prefix(folder.size());
        return search_beside(model_, name);
    }

    Path model_;
};

void configure_importer(Assimp::Importer& importer, const LoadOptions& options) {
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    // An embedded texture is then named by its number, which no other shares.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, options.up != UpAxis::Auto);
}

const aiScene& parse_scene(Assimp::Importer& importer, const ModelFolder& folder, const Path& path) {
    const aiScene* scene = importer.ReadFile(path.string(), 0);
    if (folder.failure) std::rethrow_exception(folder.failure);
    if (scene == nullptr || scene->mRootNode == nullptr) refuse_damaged(importer.GetErrorString());
    for (aiMesh* mesh : items_of(scene->mMeshes, scene->mNumMeshes))
        if (mesh != nullptr) cut_concave_faces(*mesh);
    // Older formats project a texture instead of storing UVs. That step accepts only meshes without shared vertices.
    // Every other step is done here in less time, or not needed.
    const bool shares_vertices = (scene->mFlags & AI_SCENE_FLAGS_NON_VERBOSE_FORMAT) != 0;
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    if (scene != nullptr && !shares_vertices) scene = importer.ApplyPostProcessing(aiProcess_GenUVCoords);
    if (scene == nullptr) refuse_damaged(importer.GetErrorString());
    return *scene;
}

const aiScene& parse_warily(Assimp::Importer& importer, const ModelFolder& folder, const Path& path) {
    require_survives([&] {
        parse_scene(importer, folder, path);
        importer.FreeScene();  // which recurses too
    });
    return parse_scene(importer, folder, path);
}

/// "293" for a file that starts "BLENDER-v293". Empty if it is compressed.
std::string_view blend_version(std::string_view content) {
    constexpr std::size_t kOffset = 9;
    return content.starts_with("BLENDER") ? content.substr(std::min(kOffset, content.size()), 3) : "";
}

/// Blender changes its file's layout with most releases, and Assimp knows only the old ones.
const aiScene& parse_blend(Assimp::Importer& importer, ModelFolder& folder, const Path& path, ImportNotes& notes) {
    const std::string remedy = "export it from Blender: File > Export > glTF 2.0";
    notes.remarks.push_back({"blend-file",
                             "a .blend file is read without its node materials, armatures and animation, and without "
                             "most modifiers",
                             remedy});
    try {
        return parse_warily(importer, folder, path);
    } catch (const Error&) {
        if (blend_version(text_of(folder.content(path))).starts_with('2')) throw;
        throw Error(
            {.cause = "cannot import the model: only .blend files that Blender 2 saved (up to 2.93) can be read",
             .remedy = remedy});
    }
}

/// Blender has kept its colours as light since 2.50.
bool has_linear_colors(const aiScene& scene, std::string_view extension, std::string_view content) {
    if (extension == ".blend") return !blend_version(content).starts_with("24");
    return metadata_text(scene, AI_METADATA_SOURCE_GENERATOR).starts_with("Blender");
}

void read_material_specs(const std::optional<ObjMaterials>& obj, bool is_linear, Source& source) {
    const aiScene& scene = *source.scene;
    if (obj) source.materials = obj->specs;
    for (u32 i = 0; i < scene.mNumMaterials; ++i) {
        if (obj) {
            const u32 number = number_in<u32>(scene.mMaterials[i]->GetName().C_Str()).value_or(0);
            source.spec_numbers.push_back(obj->by_number[number < obj->by_number.size() ? number : 0]);
        } else {
            source.materials.push_back(material_spec_of(scene, i, source.path, is_linear));
            source.spec_numbers.push_back(i);
        }
    }
}

}  // namespace

std::string metadata_text(const aiScene& scene, const char* key) {
    aiString text;
    return scene.mMetaData != nullptr && scene.mMetaData->Get(key, text) ? as_utf8(text.C_Str()) : "";
}

Source read_source(const Path& path, const LoadOptions& options, Model& model) {
    const auto importer = std::make_shared<Assimp::Importer>();
    auto* folder = new ModelFolder(path);
    importer->SetIOHandler(folder);  // which takes ownership
    configure_importer(*importer, options);
    Source source{.path = path, .options = options};
    model.files.push_back(path.string());

    const std::string extension = lower_extension(path);
    Bytes& content = folder->content(path);
    std::optional<ObjMaterials> obj;
    if (extension == ".obj") obj = separate_obj_materials(content, path, options, model);
    if (extension == ".fbx") source.fbx = read_fbx_outline(text_of(content));
    const bool is_shallow = obj || source.fbx.is_shallow_tree || skim_model(extension, text_of(content));
    const aiScene& scene = is_shallow              ? parse_scene(*importer, *folder, path)
                           : extension == ".blend" ? parse_blend(*importer, *folder, path, model.notes)
                                                   : parse_warily(*importer, *folder, path);
    source.scene = {importer, &scene};
    read_material_specs(obj, has_linear_colors(scene, extension, text_of(content)), source);
    model.copyright = metadata_text(scene, AI_METADATA_SOURCE_COPYRIGHT);
    for (const auto& entry : folder->contents)
        if (entry.first != path) model.files.push_back(entry.first.string());
    for (const auto& [found, written] : folder->guesses)
        remark_on_guess("file-namesake", written, found.string(), model);
    folder->contents.clear();
    return source;
}

bool is_assimp_extension(const std::string& extension) {
    // Assimp also claims some extensions that most often belong to other things.
    constexpr std::array<std::string_view, 6> kVague{"", ".xml", ".zip", ".raw", ".enff", ".uc"};
    return !find_name(kVague, extension) && Assimp::Importer().IsExtensionSupported(extension);
}

}  // namespace pica200
