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

#include "pica200/assets/import/assimp/reader.h"
#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/formats/tidy.h"
#include "pica200/assets/import/model_file.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// Serves the model and the files that it names (buffers, material libraries) from wherever they are found.
class ModelFolder : public Assimp::IOSystem {
public:
    struct Miss {
        std::string written;
        std::vector<Path> tried;
    };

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
            FileSearch result = search(name);
            if (!result.found) {
                misses.push_back({Path(name).filename().string(), std::move(result.tried)});
                return nullptr;
            }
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
        Bytes bytes = read_model_file(file);
        naming_file(file.string(), [&] { tidy_model_text(lower_extension(file), bytes); });
        return contents.emplace(file, std::move(bytes)).first->second;
    }

    std::map<Path, Bytes> contents;
    std::vector<Miss> misses;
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
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, options.up != UpAxis::Auto);
}

/// Assimp carries on without an OBJ file's materials, which would slip a grey model into a golden.
void read_material_libraries(const ModelFolder& folder, Source& source) {
    bool found = false;
    for (const auto& [file, content] : folder.contents) {
        if (lower_extension(file) != ".mtl") continue;
        source.mtl_transforms.read(text_of(content));
        found = true;
    }
    for (const ModelFolder::Miss& miss : folder.misses) {
        if (found || lower_extension(miss.written) != ".mtl") continue;
        if (!source.options.stand_in_textures) refuse_missing(NamedFile::MaterialLibrary, miss.written, miss.tried);
        source.missing_files.push_back(as_utf8(miss.written));
        return;
    }
}

std::string metadata_text(const aiScene& scene, const char* key) {
    aiString text;
    return scene.mMetaData != nullptr && scene.mMetaData->Get(key, text) ? as_utf8(text.C_Str()) : "";
}

}  // namespace

Source read_source(const Path& path, const LoadOptions& options) {
    const auto importer = std::make_shared<Assimp::Importer>();
    auto* folder = new ModelFolder(path);
    importer->SetIOHandler(folder);  // which takes ownership
    configure_importer(*importer, options);
    Source source{.path = path, .options = options};
    skim_model(lower_extension(path), text_of(folder->content(path)));

    // Every other step is done here in less time, or not needed.
    const aiScene* scene = importer->ReadFile(path.string(), aiProcess_Triangulate);
    if (folder->failure) std::rethrow_exception(folder->failure);
    if (scene == nullptr || scene->mRootNode == nullptr) refuse_damaged(importer->GetErrorString());
    // Older formats project a texture instead of storing UVs. The step accepts only meshes without shared vertices.
    if ((scene->mFlags & AI_SCENE_FLAGS_NON_VERBOSE_FORMAT) == 0)
        scene = importer->ApplyPostProcessing(aiProcess_GenUVCoords);
    if (scene == nullptr) refuse_damaged(importer->GetErrorString());
    source.scene = {importer, scene};
    source.linear_colors = metadata_text(*scene, AI_METADATA_SOURCE_GENERATOR).starts_with("Blender");
    source.copyright = metadata_text(*scene, AI_METADATA_SOURCE_COPYRIGHT);
    read_material_libraries(*folder, source);
    for (const auto& entry : folder->contents) source.files.push_back(entry.first.string());
    folder->contents.clear();
    return source;
}

bool is_assimp_extension(const std::string& extension) {
    // Assimp also claims some extensions that most often belong to other things.
    constexpr std::array<std::string_view, 6> kVague{"", ".xml", ".zip", ".raw", ".enff", ".uc"};
    return !find_name(kVague, extension) && Assimp::Importer().IsExtensionSupported(extension);
}

}  // namespace pica200
