#include "pica200/assets/bake/normals.h"

#include <tbb/parallel_for.h>

#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/pose.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// The part as it lies in another model's space. Each model's root holds where its file's origin went.
void add_in_space_of(const Model& model, const Model& proxy, const Part& part, ProxySurface& surface) {
    const std::size_t first = surface.positions.size();
    for (const Mesh& mesh : part.meshes) surface.add(mesh);
    const glm::dvec3 from(proxy.nodes[0].local[3]);
    const glm::dvec3 to(model.nodes[0].local[3]);
    for (glm::vec3& position : std::span(surface.positions).subspan(first))
        position = (glm::dvec3(position) - from) * (proxy.file_size / model.file_size) + to;
}

void require_on_model(const Model& model, const Model& proxy, const ProxySurface& surface) {
    constexpr float kLargestRatio = 8;
    Bounds box;
    for (const glm::vec3 position : surface.positions) box.add(position);
    const Bounds own = bounds_of(model);
    const glm::vec3 overlap = glm::min(box.high, own.high) - glm::max(box.low, own.low);
    const float size = glm::length(box.size());
    if (glm::all(glm::greaterThan(overlap, glm::vec3(-0.1F))) && size < kLargestRatio && size > 0.02F) return;
    throw Error({.file = proxy.name,
                 .cause = "the proxy does not lie on " + model.name,
                 .remedy = "export both from one scene, in the same format and unit"});
}

}  // namespace

PartProxies smoothed_proxies(const Model& model, const std::vector<bool>& chosen_parts, float radius) {
    PartProxies proxies(model.parts.size());
    tbb::parallel_for(std::size_t{0}, proxies.size(), [&](std::size_t part) {
        if (chosen_parts[part]) proxies[part] = std::make_shared<Proxy>(smoothed_proxy(model.parts[part], radius));
    });
    return proxies;
}

PartProxies given_proxies(const Model& model, const std::vector<bool>& chosen_parts, const Model& proxy) {
    ProxySurface whole;
    for (const Part& part : proxy.parts) add_in_space_of(model, proxy, part, whole);
    require_on_model(model, proxy, whole);
    PartProxies proxies(model.parts.size(), std::make_shared<Proxy>(std::move(whole)));
    const std::vector<std::string_view> names = names_in(proxy.parts);
    for (std::size_t part = 0; part < proxies.size(); ++part) {
        if (!chosen_parts[part]) {
            proxies[part] = nullptr;
        } else if (const std::optional<std::size_t> twin = find_name(names, model.parts[part].name)) {
            ProxySurface own;
            add_in_space_of(model, proxy, proxy.parts[*twin], own);
            proxies[part] = std::make_shared<Proxy>(std::move(own));
        }
    }
    return proxies;
}

void bake_vertex_normals(Model& model, const PartProxies& proxies) {
    for (std::size_t part = 0; part < proxies.size(); ++part) {
        if (!proxies[part]) continue;
        for (Mesh& mesh : model.parts[part].meshes) {
            // Asking with one normal for each position keeps hard edges from surviving as seams.
            const std::vector<glm::vec3> facing = welded_normals(mesh.positions, mesh.triangles);
            tbb::parallel_for(std::size_t{0}, mesh.normals.size(), [&](std::size_t i) {
                mesh.normals[i] = proxies[part]->normal_near(mesh.positions[i], unit_or(facing[i], mesh.normals[i]));
            });
        }
    }
}

}  // namespace pica200
