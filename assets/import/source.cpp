#include "pica200/assets/import/source.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <exception>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/formats/tidy.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

Bytes read_model_file(const Path& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    const auto refuse = [&](std::string cause, std::string remedy) {
        throw Error({.file = path.string(), .cause = std::move(cause), .remedy = std::move(remedy)});
    };
    if (failure)
        refuse("cannot read the model: " + failure.message(), "name a model file, or mascot, sphere, cube or knot");
    if (size == 0 && lower_extension(path) != ".mtl") refuse("the file is empty", "export the model again");
    if (size > kMaxModelFileBytes)
        refuse(fmt::format("the file is over the limit of {} MiB", kMaxModelFileBytes / kMebibyte),
               "export fewer triangles or smaller textures");
    Bytes content = read_file(path);
    if (text_of(content).starts_with("version https://git-lfs"))
        refuse("this is a Git LFS pointer, not the model", "fetch the real file: git lfs pull");
    naming_file(path.string(), [&] { tidy_model_text(lower_extension(path), content); });
    return content;
}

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
        return known != contents.end() ? known->second : contents.emplace(file, read_model_file(file)).first->second;
    }

    ByteView buffer(std::string_view written) {
        const FileSearch result = search_beside(model_, written);
        if (!result.found) refuse_missing(NamedFile::Buffer, written, result.tried);
        return content(*result.found);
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

void look_ahead_of_assimp(ModelFolder& folder, Source& source) {
    const std::string extension = lower_extension(source.path);
    Bytes& content = folder.content(source.path);
    skim_model(extension, text_of(content));
    if (extension != ".gltf" && extension != ".glb" && extension != ".vrm") return;
    source.gltf = read_gltf(content, extension != ".gltf", [&](std::string_view name) { return folder.buffer(name); });
    if (source.gltf) content = std::move(source.gltf->reduced);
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

bool is_from_blender(const aiScene& scene) {
    aiString text;
    return scene.mMetaData != nullptr && scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, text) &&
           std::string_view(text.C_Str()).starts_with("Blender");
}

}  // namespace

Source read_source(const Path& path, const LoadOptions& options) {
    const auto importer = std::make_shared<Assimp::Importer>();
    auto* folder = new ModelFolder(path);
    importer->SetIOHandler(folder);  // which takes ownership
    configure_importer(*importer, options);
    Source source{.path = path, .options = options};
    look_ahead_of_assimp(*folder, source);

    // Every other step is done here in less time, or not needed.
    const aiScene* scene = importer->ReadFile(path.string(), aiProcess_Triangulate);
    if (folder->failure) std::rethrow_exception(folder->failure);
    if (scene == nullptr || scene->mRootNode == nullptr) refuse_damaged(importer->GetErrorString());
    // Older formats project a texture instead of storing UVs. The step accepts only meshes without shared vertices.
    if ((scene->mFlags & AI_SCENE_FLAGS_NON_VERBOSE_FORMAT) == 0 && !source.gltf)
        scene = importer->ApplyPostProcessing(aiProcess_GenUVCoords);
    if (scene == nullptr) refuse_damaged(importer->GetErrorString());
    source.scene = {importer, scene};
    source.linear_colors = source.gltf || is_from_blender(*scene);
    read_material_libraries(*folder, source);
    for (const auto& entry : folder->contents) source.files.push_back(entry.first.string());
    folder->contents.clear();
    return source;
}

bool is_model_file(const std::string& path) {
    // Assimp also claims some extensions that most often belong to other things.
    constexpr std::array<std::string_view, 6> kVague{"", ".xml", ".zip", ".raw", ".enff", ".uc"};
    const std::string extension = lower_extension(path);
    return !find_name(kVague, extension) && Assimp::Importer().IsExtensionSupported(extension);
}

}  // namespace pica200
