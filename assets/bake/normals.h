// Normals taken from a proxy, into a model's vertices or a map.
#pragma once

#include "pica200/assets/bake/proxy.h"

namespace pica200 {

/// One for each part. A part without one keeps its normals.
using PartProxies = std::vector<std::shared_ptr<const Proxy>>;

PartProxies smoothed_proxies(const Model& model, const std::vector<bool>& chosen_parts, float radius);

/// Each part takes the part of `proxy` that has its name, or else all of it. The two files must share their origin
/// and unit; a proxy that lies elsewhere is an Error.
PartProxies given_proxies(const Model& model, const std::vector<bool>& chosen_parts, const Model& proxy);

void bake_vertex_normals(Model& model, const PartProxies& proxies);

enum class NormalSpace : u8 { Tangent, Object };

constexpr std::array<std::string_view, 2> names_of(NormalSpace /*tag*/) { return {"tangent", "object"}; }

struct NormalMapOptions {
    u32 material = 0;
    u32 side = 256;
    NormalSpace space = NormalSpace::Tangent;
    std::optional<u8> uv_set;  ///< by default that of the material's own normal map, or 0
};

struct BakedNormalMap {
    Image image;
    float misfit = 0;  ///< the share of the surface that gets a wrong normal, because it shares its texels
};

/// Throws Error if the material has no UVs, or ones that overlap too much to hold a map.
BakedNormalMap bake_normal_map(const Model& model, const PartProxies& proxies, const NormalMapOptions& options);

}  // namespace pica200
