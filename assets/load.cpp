#include "pica200/assets/load.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "pica200/assets/builtin/builtin.h"
#include "pica200/assets/import/source.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// Most formats do not say whether back faces show. They are drawn where leaving them out would leave holes.
void settle_sides(const std::vector<MaterialUse>& uses, Model& model) {
    std::vector<bool> known(model.materials.size());
    for (const MaterialUse& use : uses)
        if (use.sides_known) known[use.material] = true;
    if (std::find(known.begin(), known.end(), false) == known.end()) return;

    double volume = 0;
    for (const Part& part : model.parts)
        for (const Mesh& mesh : part.meshes) volume += signed_volume(mesh);
    for (const Part& part : model.parts) {
        if (volume > 0 && is_closed(part)) continue;
        for (const Mesh& mesh : part.meshes)
            if (!known[mesh.material]) model.materials[mesh.material].double_sided = true;
    }
}

Model import_model(const Path& path, const LoadOptions& options) {
    Source source = read_source(path, options);
    Model model{.name = path.string(), .files = source.files};
    model.notes.missing_textures = source.missing_files;
    const NodeIndex nodes = import_nodes(source, model);
    const std::vector<MaterialUse> uses = import_materials(source, nodes, model);
    const auto import_geometry = [&] {
        import_parts(source, nodes, uses, model);
        import_clips(source, nodes, model);
    };
    tbb::parallel_invoke(import_geometry, [&] { settle_alpha_modes(source, model.materials); });
    settle_sides(uses, model);
    return model;
}

}  // namespace

bool is_built_in_model(std::string_view name) { return find_name(kBuiltInModels, name).has_value(); }

Model load_model(const std::string& name_or_path, const LoadOptions& options) {
    if (same_name(name_or_path, kMascotName)) return make_mascot();
    if (same_name(name_or_path, "sphere")) return make_sphere();
    if (same_name(name_or_path, "cube")) return make_cube();
    if (same_name(name_or_path, "knot")) return make_knot();
    return naming_file(name_or_path, [&] { return import_model(name_or_path, options); });
}

}  // namespace pica200
