#include "pica200/assets/import/assimp/reader.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "pica200/assets/import/assimp/source.h"
#include "pica200/assets/mesh/geometry.h"

namespace pica200 {
namespace {

/// Most formats do not say whether back faces show. They are drawn where leaving them out would leave holes.
void settle_sides(Model& model) {
    if (std::ranges::all_of(model.materials, &Material::double_sided)) return;
    double volume = 0;
    for (const Part& part : model.parts)
        for (const Mesh& mesh : part.meshes) volume += signed_volume(mesh);
    for (const Part& part : model.parts) {
        if (volume > 0 && is_closed(part)) continue;
        for (const Mesh& mesh : part.meshes) model.materials[mesh.material].double_sided = true;
    }
}

}  // namespace

Model import_with_assimp(const Path& path, const LoadOptions& options) {
    Model model{.name = path.string()};
    const Source source = read_source(path, options, model);
    const NodeIndex nodes = import_nodes(source, model);
    const std::vector<MaterialUse> uses = import_materials(source, nodes, model);
    const auto import_geometry = [&] {
        add_parts(read_instances(source, nodes, uses, model), model);
        add_clips(read_clips(source, nodes, model), model);
    };
    tbb::parallel_invoke(import_geometry, [&] { settle_alpha_modes(model.image_files, model.materials); });
    settle_sides(model);
    return model;
}

}  // namespace pica200
