#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "pica200/assets/bake/normals.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

struct BakedMesh {
    const Mesh* mesh;
    const Proxy* proxy;
    TangentField tangents;
    std::vector<glm::vec2> places;  ///< of the vertices on the map, in texels from its top left
};

/// A point of the surface.
struct SurfaceSpot {
    const BakedMesh* owner = nullptr;
    u32 triangle = 0;
    glm::vec3 weights{1.0F / 3};

    template <class Value>
    [[nodiscard]] auto mixed(Value at_vertex) const {
        const auto [a, b, c] = owner->mesh->triangles[triangle];
        return at_vertex(a) * weights.x + at_vertex(b) * weights.y + at_vertex(c) * weights.z;
    }
};

class NormalMapBaker {
public:
    NormalMapBaker(const Model& model, const NormalMapOptions& options)
        : model_(model), options_(options), side_(static_cast<int>(options.side)), image_(side_, side_) {}

    BakedNormalMap bake(const PartProxies& proxies) {
        constexpr float kWorstMisfit = 0.25F;
        gather_meshes(proxies);
        const std::vector<SurfaceSpot> spots = spots_of_texels();
        tbb::parallel_for(std::size_t{0}, spots.size(), [&](std::size_t i) {
            if (spots[i].owner != nullptr) image_.pixels[i] = encode_normal(baked_normal(spots[i]));
        });
        pad_islands();
        const float misfit = misfit_share();
        if (misfit > kWorstMisfit)
            refuse(fmt::format("overlapping UVs, so a map would be wrong on {:.0f}% of its surface", 100 * misfit));
        return {std::move(image_), misfit};
    }

private:
    [[noreturn]] void refuse(const std::string& fault) const {
        throw Error(
            {.file = model_.name,
             .cause = fmt::format("the material \"{}\" has {}", model_.materials[options_.material].name, fault),
             .remedy = "bake to vertex normals (-o FILE.glb), or unwrap it on a second UV set (--uv-set 1)"});
    }

    void gather_meshes(const PartProxies& proxies) {
        const Map& own = model_.materials[options_.material].map(MapRole::Normal);
        const u8 set = options_.uv_set.value_or(own.uv_set);
        for (std::size_t part = 0; part < model_.parts.size(); ++part) {
            for (const Mesh& mesh : model_.parts[part].meshes) {
                if (mesh.material != options_.material) continue;
                if (mesh.uvs[set].empty()) refuse(fmt::format("no UV set {} on \"{}\"", set, model_.parts[part].name));
                BakedMesh baked{&mesh,
                                proxies[part].get(),
                                tangent_field(mesh, {.uv_set = set, .transform = own.transform}, own.uv_set),
                                {}};
                for (const glm::vec2 uv : mesh.uvs[set]) {
                    const glm::vec2 at = glm::clamp(own.transform * glm::vec3(uv, 1), -1024.0F, 1024.0F);
                    baked.places.push_back(glm::vec2(at.x, 1 - at.y) * static_cast<float>(side_));
                }
                meshes_.push_back(std::move(baked));
            }
        }
    }

    [[nodiscard]] std::size_t texel_at(glm::ivec2 place) const {
        const glm::ivec2 wrapped = (place % side_ + side_) % side_;
        return static_cast<std::size_t>(wrapped.y) * side_ + wrapped.x;
    }

    /// The first triangle over a texel's centre keeps it.
    [[nodiscard]] std::vector<SurfaceSpot> spots_of_texels() const {
        constexpr i64 kMostLayers = 256;
        std::vector<SurfaceSpot> spots(image_.pixels.size());
        i64 allowance = kMostLayers * std::ssize(spots);
        for (const BakedMesh& baked : meshes_) {
            for (u32 triangle = 0; triangle < baked.mesh->triangles.size(); ++triangle) {
                const auto place = [&](int i) { return baked.places[baked.mesh->triangles[triangle][i]] - 0.5F; };
                const auto [a, b, c] = std::array{place(0), place(1), place(2)};
                const float area = cross2(b - a, c - a);
                const glm::ivec2 low = glm::ceil(glm::min(a, glm::min(b, c)));
                const glm::ivec2 high = glm::floor(glm::max(a, glm::max(b, c)));
                allowance -= i64{high.x - low.x + 1} * (high.y - low.y + 1);
                if (allowance < 0) refuse("UVs that cover the map many times over");
                for (int y = low.y; y <= high.y && area != 0; ++y) {
                    for (int x = low.x; x <= high.x; ++x) {
                        const glm::vec2 p(x, y);
                        const glm::vec3 weights =
                            glm::vec3(cross2(b - p, c - p), cross2(c - p, a - p), cross2(a - p, b - p)) / area;
                        SurfaceSpot& spot = spots[texel_at({x, y})];
                        if (spot.owner == nullptr && weights == glm::abs(weights)) spot = {&baked, triangle, weights};
                    }
                }
            }
        }
        return spots;
    }

    [[nodiscard]] glm::vec3 baked_normal(const SurfaceSpot& spot) const {
        const Mesh& mesh = *spot.owner->mesh;
        const glm::vec3 own = unit_or(spot.mixed([&](u32 i) { return mesh.normals[i]; }), {0, 0, 1});
        const glm::vec3 position = spot.mixed([&](u32 i) { return mesh.positions[i]; });
        const glm::vec3 normal = spot.owner->proxy != nullptr ? spot.owner->proxy->normal_near(position, own) : own;
        if (options_.space == NormalSpace::Object) return normal;

        const bool mirrored = spot.owner->tangents.mirrored[spot.triangle];
        const glm::vec3 tangent = tangent_towards(own, spot.mixed([&](u32 i) {
            return tangent_towards(mesh.normals[i], spot.owner->tangents.directions[i][mirrored ? 1 : 0]);
        }));
        return normal * glm::mat3(tangent, glm::cross(own, tangent) * (mirrored ? -1.0F : 1.0F), own);
    }

    /// Gives each unused texel the nearest used one's value, so that filtering and mipmaps find no border.
    void pad_islands() {
        std::vector<glm::ivec2> filled;
        for (int y = 0; y < side_; ++y)
            for (int x = 0; x < side_; ++x)
                if (image_.at(x, y).a != 0) filled.emplace_back(x, y);
        if (filled.empty()) refuse("UVs that cover no texel");
        for (std::size_t next = 0; next < filled.size(); ++next) {
            const glm::ivec2 from = filled[next];
            for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
                const glm::ivec2 to = glm::clamp(from + step, 0, side_ - 1);
                if (image_.at(to.x, to.y).a != 0) continue;
                image_.at(to.x, to.y) = image_.at(from.x, from.y);
                filled.push_back(to);
            }
        }
    }

    /// Reads the map back at the centre of each triangle.
    [[nodiscard]] float misfit_share() const {
        constexpr float kCloseEnough = 0.9F;  // about 25 degrees
        double whole = 0;
        double wrong = 0;
        for (const BakedMesh& baked : meshes_) {
            std::vector<glm::dvec2> areas(baked.mesh->triangles.size());
            tbb::parallel_for(u32{0}, static_cast<u32>(areas.size()), [&](u32 triangle) {
                const SurfaceSpot centre{&baked, triangle};
                const Rgba8 texel =
                    image_.pixels[texel_at(glm::floor(centre.mixed([&](u32 i) { return baked.places[i]; })))];
                const float area = glm::length(area_normal(baked.mesh->positions, baked.mesh->triangles[triangle]));
                areas[triangle] = {area,
                                   glm::dot(decode_normal(texel), baked_normal(centre)) < kCloseEnough ? area : 0};
            });
            const glm::dvec2 sums = std::accumulate(areas.begin(), areas.end(), glm::dvec2(0));
            whole += sums.x;
            wrong += sums.y;
        }
        return whole > 0 ? static_cast<float>(wrong / whole) : 0;
    }

    const Model& model_;
    NormalMapOptions options_;
    int side_;
    Image image_;  ///< alpha is 0 where nothing is baked yet
    std::vector<BakedMesh> meshes_;
};

}  // namespace

BakedNormalMap bake_normal_map(const Model& model, const PartProxies& proxies, const NormalMapOptions& options) {
    return NormalMapBaker(model, options).bake(proxies);
}

}  // namespace pica200
