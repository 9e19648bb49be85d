#include "pica200/assets/load.h"

#include "pica200/assets/builtin/builtin.h"
#include "pica200/assets/import/assimp/reader.h"
#include "pica200/assets/import/gltf/reader.h"
#include "pica200/assets/import/model_file.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

Model import_model(const Path& path, const LoadOptions& options) {
    if (!is_gltf_file(path)) return import_with_assimp(path, options);
    const Bytes content = read_model_file(path);
    return is_gltf_1(content) ? import_with_assimp(path, options) : import_gltf(content, path, options);
}

}  // namespace

bool is_built_in_model(std::string_view name) { return find_name(kBuiltInModels, name).has_value(); }

bool is_model_file(const std::string& path) {
    const std::string extension = lower_extension(path);
    return is_gltf_extension(extension) || is_assimp_extension(extension);
}

Model load_model(const std::string& name_or_path, const LoadOptions& options) {
    if (same_name(name_or_path, kMascotName)) return make_mascot();
    if (same_name(name_or_path, "sphere")) return make_sphere();
    if (same_name(name_or_path, "cube")) return make_cube();
    if (same_name(name_or_path, "knot")) return make_knot();
    return naming_file(name_or_path, [&] { return import_model(name_or_path, options); });
}

}  // namespace pica200
