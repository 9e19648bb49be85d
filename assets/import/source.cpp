#include "pica200/assets/import/source.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <exception>
#include <fstream>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

void require_readable(const Path& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    const auto refuse = [&](std::string cause, std::string remedy) {
        throw Error({.file = path.string(), .cause = std::move(cause), .remedy = std::move(remedy)});
    };
    if (failure)
        refuse("cannot read the model: " + failure.message(), "name a model file, or mascot, sphere, cube or knot");
    if (!std::ifstream(path)) refuse("cannot read the model: permission denied", "make it readable");
    if (size == 0) refuse("the file is empty", "export the model again");
    if (size > kMaxModelFileBytes)
        refuse(fmt::format("the file is over the limit of {} MiB", kMaxModelFileBytes / kMebibyte),
               "export fewer triangles or smaller textures");
}

/// Opens the files that a model names (buffers, material libraries) wherever they are found, and notes the rest.
class ModelFolder : public Assimp::DefaultIOSystem {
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

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        try {
            FileSearch result = search(name);
            if (!result.found) {
                misses.push_back({Path(name).filename().string(), std::move(result.tried)});
                return nullptr;
            }
            require_readable(*result.found);
            const std::string found = result.found->string();
            if (std::find(opened.begin(), opened.end(), found) == opened.end()) opened.push_back(found);
            return DefaultIOSystem::Open(found.c_str(), mode);
        } catch (const Error&) {
            failure = std::current_exception();  // Assimp would swallow it
            return nullptr;
        }
    }

    std::vector<std::string> opened;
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
void require_material_library(const ModelFolder& folder, Source& source) {
    const auto is_library = [](const std::string& name) { return lower_extension(name) == ".mtl"; };
    if (std::any_of(folder.opened.begin(), folder.opened.end(), is_library)) return;
    for (const ModelFolder::Miss& miss : folder.misses) {
        if (!is_library(miss.written)) continue;
        if (!source.options.stand_in_textures)
            refuse_missing(source.path, "material library", miss.written, miss.tried);
        source.missing_files.push_back(as_utf8(miss.written));
        return;
    }
}

std::string metadata_text(const aiScene& scene, const char* key) {
    aiString text;
    return scene.mMetaData != nullptr && scene.mMetaData->Get(key, text) ? text.C_Str() : "";
}

}  // namespace

void Source::refuse(std::string_view cause) const {
    throw Error({.file = path.string(),
                 .cause = fmt::format("cannot import the model: {}", as_utf8(cause)),
                 .remedy = "if it is truncated or damaged, export it again; glTF 2 (.glb) is the surest format"});
}

void refuse_missing(const Path& model, std::string_view kind, std::string_view written,
                    const std::vector<Path>& tried) {
    std::string places;
    for (const Path& place : tried) places += "\n    " + as_utf8(place.string());
    throw Error({.file = model.string(),
                 .cause = fmt::format("its {} \"{}\" is missing; looked, in any letter case, for:{}", kind,
                                      as_utf8(written), places),
                 .remedy = "put it in one of those places, or draw without it: --stand-in-textures"});
}

Source read_source(const Path& path, const LoadOptions& options) {
    require_readable(path);
    const auto importer = std::make_shared<Assimp::Importer>();
    auto* folder = new ModelFolder(path);
    importer->SetIOHandler(folder);  // which takes ownership
    configure_importer(*importer, options);

    // Every other step is done here in less time, or not needed.
    const aiScene* scene = importer->ReadFile(path.string(), aiProcess_Triangulate);
    Source source{.path = path, .options = options, .scene = {importer, scene}, .files = folder->opened};
    if (folder->failure) std::rethrow_exception(folder->failure);
    if (scene == nullptr || scene->mRootNode == nullptr) source.refuse(importer->GetErrorString());
    require_material_library(*folder, source);

    source.gltf = metadata_text(*scene, AI_METADATA_SOURCE_FORMAT).starts_with("glTF2");
    source.linear_colors = source.gltf || metadata_text(*scene, AI_METADATA_SOURCE_GENERATOR).starts_with("Blender");
    return source;
}

bool is_model_file(const std::string& path) {
    // Assimp also claims some extensions that most often belong to other things.
    constexpr std::array<std::string_view, 6> kVague{"", ".xml", ".zip", ".raw", ".enff", ".uc"};
    const std::string extension = lower_extension(path);
    if (std::find(kVague.begin(), kVague.end(), extension) != kVague.end()) return false;
    return Assimp::Importer().IsExtensionSupported(extension);
}

}  // namespace pica200
