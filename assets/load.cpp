#include "pica200/assets/load.h"

#include "pica200/assets/builtin/builtin.h"
#include "pica200/assets/import/assimp/reader.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {

bool is_built_in_model(std::string_view name) { return find_name(kBuiltInModels, name).has_value(); }

bool is_model_file(const std::string& path) { return is_assimp_extension(lower_extension(path)); }

Model load_model(const std::string& name_or_path, const LoadOptions& options) {
    if (same_name(name_or_path, kMascotName)) return make_mascot();
    if (same_name(name_or_path, "sphere")) return make_sphere();
    if (same_name(name_or_path, "cube")) return make_cube();
    if (same_name(name_or_path, "knot")) return make_knot();
    return naming_file(name_or_path, [&] { return import_with_assimp(name_or_path, options); });
}

}  // namespace pica200
