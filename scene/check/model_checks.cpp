#include "pica200/scene/check/model_checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "pica200/assets/describe.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/error.h"
#include "pica200/pica/language/t3x.h"
#include "pica200/scene/check/winding.h"

namespace pica200 {
namespace {

using Category = FindingCategory;

/// Past this, a 24-bit float no longer tells the texels of a 256-texel map apart to a quarter.
constexpr float kFarthestUv = 64;

std::size_t count_triangles(const Mesh& mesh, const std::function<bool(const Triangle&)>& holds) {
    return static_cast<std::size_t>(std::ranges::count_if(mesh.triangles, holds));
}

/// Thinner than a hundred-thousandth of its length, which rounding alone explains.
bool is_degenerate(const Mesh& mesh, const Triangle& triangle) {
    float longest = 0;
    for (std::size_t i = 0; i < 3; ++i)
        longest = std::max(longest, glm::distance(mesh.positions[triangle[i]], mesh.positions[triangle[(i + 1) % 3]]));
    return glm::length(area_normal(mesh.positions, triangle)) <= 1e-5F * longest * longest;
}

std::size_t degenerate_triangles(const Mesh& mesh, const DrawnMaterial& /*material*/) {
    return count_triangles(mesh, [&](const Triangle& triangle) { return is_degenerate(mesh, triangle); });
}

std::size_t backward_triangles(const Mesh& mesh, const DrawnMaterial& material) {
    if (material.double_sided) return 0;
    return count_triangles(mesh, [&](const Triangle& triangle) {
        const glm::vec3 front = unit_or(area_normal(mesh.positions, triangle), {});
        return !is_degenerate(mesh, triangle) &&
               std::ranges::all_of(triangle, [&](u32 vertex) { return glm::dot(front, mesh.normals[vertex]) < -0.9F; });
    });
}

/// The most that one of the material's UV maps gives.
template <class Count>
std::size_t worst_of_maps(const Mesh& mesh, const DrawnMaterial& material, const Count& count) {
    std::size_t worst = 0;
    for (const DrawnMap& drawn : material.maps)
        if (drawn.coordinates == Coordinates::Uv)
            worst = std::max(worst, count(drawn, mesh.uvs[drawn.value->map.uv_set]));
    return worst;
}

std::size_t unmapped_triangles(const Mesh& mesh, const DrawnMaterial& material) {
    return worst_of_maps(mesh, material, [&](const DrawnMap& /*drawn*/, const std::vector<glm::vec2>& uvs) {
        return uvs.empty() ? mesh.triangles.size() : 0;
    });
}

/// Palettes collapse UVs on purpose, but a normal map then has no direction.
std::size_t collapsed_uv_triangles(const Mesh& mesh, const DrawnMaterial& material) {
    return worst_of_maps(mesh, material, [&](const DrawnMap& drawn, const std::vector<glm::vec2>& uvs) {
        return !drawn.is_normal_map || uvs.empty() ? 0 : count_triangles(mesh, [&](const Triangle& t) {
            return cross2(uvs[t[1]] - uvs[t[0]], uvs[t[2]] - uvs[t[0]]) == 0 && !is_degenerate(mesh, t);
        });
    });
}

std::size_t distant_uv_triangles(const Mesh& mesh, const DrawnMaterial& material) {
    return worst_of_maps(mesh, material, [&](const DrawnMap& drawn, const std::vector<glm::vec2>& uvs) {
        const auto is_distant = [&](u32 vertex) {
            const glm::vec2 uv = glm::abs(drawn.value->map.transform * glm::vec3(uvs[vertex], 1));
            return std::max(uv.x, uv.y) > kFarthestUv;
        };
        return uvs.empty()
                   ? 0
                   : count_triangles(mesh, [&](const Triangle& t) { return std::ranges::any_of(t, is_distant); });
    });
}

/// The count follows the message.
struct CountedRule {
    Grade grade;
    Category category;
    std::string_view name;
    std::string_view message;
    std::string_view remedy;
};

struct MeshRule {
    std::size_t (*count)(const Mesh&, const DrawnMaterial&);
    CountedRule rule;
    std::size_t (*count_in_part)(const Part&) = nullptr;  ///< another way to find the same fault
};

constexpr std::array<MeshRule, 5> kMeshRules{{
    {degenerate_triangles,
     {Grade::Warn, Category::Geometry, "degenerate-triangles", "triangles without area",
      "merge by distance, or dissolve them"}},
    {backward_triangles,
     {Grade::Warn, Category::Geometry, "flipped-triangles", "triangles that face against their normals or neighbours",
      "recalculate the normals outwards"},
     miswound_triangles},
    {unmapped_triangles,
     {Grade::Fail, Category::Uvs, "missing-uvs", "triangles with a map but no UVs for it",
      "unwrap them, and export the UVs"}},
    {collapsed_uv_triangles,
     {Grade::Warn, Category::Uvs, "collapsed-uvs", "normal-mapped triangles whose UVs have no area",
      "unwrap them again"}},
    {distant_uv_triangles,
     {Grade::Warn, Category::Uvs, "distant-uvs", "triangles with UVs beyond 64",
      "move them nearer to 0, or the chip's short floats will shift texels"}},
}};

struct NoteRule {
    std::size_t ImportNotes::*count;
    CountedRule rule;
};

constexpr std::array<NoteRule, 7> kNoteRules{{
    {&ImportNotes::non_finite_triangles,
     {Grade::Fail, Category::Geometry, "non-finite-vertices", "triangles with a corner that is not a number",
      "delete them"}},
    {&ImportNotes::points_and_lines,
     {Grade::Warn, Category::Geometry, "points-and-lines", "points and lines, which the chip cannot draw",
      "delete loose geometry"}},
    {&ImportNotes::meshes_without_normals,
     {Grade::Warn, Category::Geometry, "missing-normals", "meshes without normals",
      "export them, so that the shading is the artist's"}},
    {&ImportNotes::non_finite_uvs,
     {Grade::Fail, Category::Uvs, "non-finite-uvs", "UVs that are not numbers", "unwrap them again"}},
    {&ImportNotes::unweighted_vertices,
     {Grade::Fail, Category::Rig, "unweighted-vertices", "skinned vertices without any weight",
      "weight them to a bone"}},
    {&ImportNotes::unnormalised_vertices,
     {Grade::Warn, Category::Rig, "unnormalised-weights", "vertices whose weights do not sum to 1",
      "normalise the weights"}},
    {&ImportNotes::vertices_over_four_weights,
     {Grade::Warn, Category::Rig, "too-many-weights", "vertices with more than four weights",
      "limit them to four; only the heaviest are kept"}},
}};

class ModelChecker {
public:
    ModelChecker(const Model& model, const Appearance& appearance, std::span<const DrawnMaterial> materials,
                 const Budget& budget)
        : model_(model), appearance_(appearance), materials_(materials), budget_(budget) {}

    std::vector<Finding> check() {
        check_budgets();
        for (const MeshRule& rule : kMeshRules) check_meshes(rule);
        for (const auto& [count, rule] : kNoteRules) add_counted(rule, model_.notes.*count, "");
        for (const std::string& name : model_.notes.missing_textures)
            findings_.push_back(
                {Grade::Fail, Category::Maps, "missing-map", name + " is missing", "deliver it beside the model"});
        return std::move(findings_);
    }

private:
    void check_budgets() {
        const std::size_t triangles = shown_triangles(model_, appearance_);
        budget_.triangles.judge(triangles, fmt::format("{} triangles", triangles),
                                {.category = Category::Geometry, .rule = "triangles", .remedy = "decimate it"},
                                findings_);
        const std::size_t bones = bone_count(model_);
        budget_.bones.judge(bones, fmt::format("{} bones", bones),
                            {.category = Category::Rig, .rule = "bones", .remedy = "merge the bones that move least"},
                            findings_);
    }

    void add_counted(const CountedRule& rule, std::size_t count, const std::string& where) {
        if (count == 0) return;
        findings_.push_back({rule.grade, rule.category, std::string(rule.name),
                             fmt::format("{}: {}{}", rule.message, count, where), std::string(rule.remedy)});
    }

    void check_meshes(const MeshRule& rule) {
        constexpr std::size_t kPartsNamed = 4;
        std::size_t total = 0;
        std::vector<std::string> parts;
        for (std::size_t i = 0; i < model_.parts.size(); ++i) {
            if (!appearance_.visible[i]) continue;
            std::size_t count = 0;
            for (const Mesh& mesh : model_.parts[i].meshes) count += rule.count(mesh, materials_[mesh.material]);
            if (rule.count_in_part != nullptr) count = std::max(count, rule.count_in_part(model_.parts[i]));
            total += count;
            if (count > 0) parts.push_back(model_.parts[i].name);
        }
        if (parts.size() > kPartsNamed) {
            parts[kPartsNamed - 1] = fmt::format("and {} more parts", parts.size() - kPartsNamed + 1);
            parts.resize(kPartsNamed);
        }
        add_counted(rule.rule, total, fmt::format(", in {}", fmt::join(parts, ", ")));
    }

    const Model& model_;
    const Appearance& appearance_;
    std::span<const DrawnMaterial> materials_;
    const Budget& budget_;
    std::vector<Finding> findings_;
};

/// Decodes it, which finds a file that is damaged past its header too.
glm::uvec2 size_of_map(const MapValue& value) {
    if (value.t3x) {
        const T3xTexture texture = decode_t3x(*value.t3x, value.t3x_name);
        return {texture.width, texture.height};
    }
    const ImageSize size = value.map.image->size();
    return {size.width, size.height};
}

}  // namespace

std::size_t shown_triangles(const Model& model, const Appearance& appearance) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < model.parts.size(); ++i)
        count += appearance.visible[i] ? triangle_count(model.parts[i]) : 0;
    return count;
}

DrawnMaterial as_delivered(const Material& material) {
    DrawnMaterial drawn{.double_sided = material.double_sided};
    for (const Map& map : material.maps) {
        const bool is_normal_map = &map == &material.map(MapRole::Normal);
        if (map)
            drawn.maps.push_back({std::make_shared<const MapValue>(MapValue{map}), Coordinates::Uv, is_normal_map});
    }
    return drawn;
}

std::vector<Finding> check_model(const Model& model, const Appearance& appearance,
                                 std::span<const DrawnMaterial> materials, const Budget& budget) {
    return ModelChecker(model, appearance, materials, budget).check();
}

std::vector<Finding> check_map(const DrawnMap& map, const Budget& budget) {
    const std::string& name = map.value->t3x ? map.value->t3x_name : map.value->map.image->name();
    std::vector<Finding> findings;
    try {
        glm::uvec2 size = size_of_map(*map.value);
        const std::string subject = fmt::format("{} is {}x{}", name, size.x, size.y);
        if (map.coordinates == Coordinates::Reflection) size.x = size.y;  // one face of a strip of six
        budget.map_side.judge(std::max(size.x, size.y), subject,
                              {.category = Category::Maps, .rule = "map-size", .remedy = "scale it down"}, findings);
        if (!std::has_single_bit(size.x) || !std::has_single_bit(size.y) ||
            std::min(size.x, size.y) < kSmallestTextureSide) {
            findings.push_back({Grade::Warn, Category::Maps, "map-shape", subject + ", so it has to be resampled",
                                "make each side a power of two from 8 to 1024"});
        }
    } catch (const Error& error) {
        findings.push_back({Grade::Fail, Category::Maps, "unreadable-map", name + ": " + error.problem().cause,
                            error.problem().remedy});
    }
    return findings;
}

}  // namespace pica200
