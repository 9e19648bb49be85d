#include "pica200/scene/check/model_checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <set>

#include "pica200/assets/describe.h"
#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/error.h"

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

std::size_t degenerate_triangles(const Mesh& mesh, const Material& /*material*/) {
    return count_triangles(mesh, [&](const Triangle& triangle) { return is_degenerate(mesh, triangle); });
}

std::size_t backward_triangles(const Mesh& mesh, const Material& material) {
    if (material.double_sided) return 0;
    return count_triangles(mesh, [&](const Triangle& triangle) {
        const glm::vec3 front = unit_or(area_normal(mesh.positions, triangle), {});
        return !is_degenerate(mesh, triangle) &&
               std::ranges::all_of(triangle, [&](u32 vertex) { return glm::dot(front, mesh.normals[vertex]) < -0.9F; });
    });
}

std::size_t unmapped_triangles(const Mesh& mesh, const Material& material) {
    const bool lacks =
        std::ranges::any_of(material.maps, [&](const Map& map) { return map && mesh.uvs[map.uv_set].empty(); });
    return lacks ? mesh.triangles.size() : 0;
}

/// Palettes collapse UVs on purpose, but a normal map then has no direction.
std::size_t collapsed_uv_triangles(const Mesh& mesh, const Material& material) {
    const Map& map = material.map(MapRole::Normal);
    const std::vector<glm::vec2>& uvs = mesh.uvs[map.uv_set];
    if (!map || uvs.empty()) return 0;
    return count_triangles(mesh, [&](const Triangle& t) {
        return cross2(uvs[t[1]] - uvs[t[0]], uvs[t[2]] - uvs[t[0]]) == 0 && !is_degenerate(mesh, t);
    });
}

std::size_t distant_uv_triangles(const Mesh& mesh, const Material& material) {
    return count_triangles(mesh, [&](const Triangle& triangle) {
        for (const Map& map : material.maps) {
            for (std::size_t i = 0; i < 3 && map && !mesh.uvs[map.uv_set].empty(); ++i) {
                const glm::vec2 uv = glm::abs(map.transform * glm::vec3(mesh.uvs[map.uv_set][triangle[i]], 1));
                if (std::max(uv.x, uv.y) > kFarthestUv) return true;
            }
        }
        return false;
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
    std::size_t (*count)(const Mesh&, const Material&);
    CountedRule rule;
};

constexpr std::array<MeshRule, 5> kMeshRules{{
    {degenerate_triangles,
     {Grade::Warn, Category::Geometry, "degenerate-triangles", "triangles without area",
      "merge by distance, or dissolve them"}},
    {backward_triangles,
     {Grade::Warn, Category::Geometry, "flipped-triangles", "triangles that face against their normals",
      "recalculate the normals outwards"}},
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
    ModelChecker(const Model& model, const Appearance& appearance, const Budget& budget)
        : model_(model), appearance_(appearance), budget_(budget) {}

    std::vector<Finding> check() {
        check_budgets();
        for (const MeshRule& rule : kMeshRules) check_meshes(rule);
        for (const auto& [count, rule] : kNoteRules) add_counted(rule, model_.notes.*count, "");
        for (const std::string& name : model_.notes.missing_textures)
            findings_.push_back(
                {Grade::Fail, Category::Maps, "missing-map", name + " is missing", "deliver it beside the model"});
        std::set<std::string> seen;
        for (const Material& material : appearance_.materials)
            for (const Map& map : material.maps)
                if (map && seen.insert(map.image->name()).second) check_image(*map.image);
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
            const std::size_t before = total;
            for (const Mesh& mesh : model_.parts[i].meshes)
                total += rule.count(mesh, appearance_.materials[mesh.material]);
            if (total > before) parts.push_back(model_.parts[i].name);
        }
        if (parts.size() > kPartsNamed) {
            parts[kPartsNamed - 1] = fmt::format("and {} more parts", parts.size() - kPartsNamed + 1);
            parts.resize(kPartsNamed);
        }
        add_counted(rule.rule, total, fmt::format(", in {}", fmt::join(parts, ", ")));
    }

    void check_image(const LazyImage& source) {
        try {
            const auto width = static_cast<u32>(source.size().width);
            const auto height = static_cast<u32>(source.size().height);
            const std::string subject = fmt::format("{} is {}x{}", source.name(), width, height);
            budget_.map_side.judge(std::max(width, height), subject,
                                   {.category = Category::Maps, .rule = "map-size", .remedy = "scale it down"},
                                   findings_);
            if (std::has_single_bit(width) && std::has_single_bit(height) &&
                std::min(width, height) >= kSmallestTextureSide)
                return;
            findings_.push_back({Grade::Warn, Category::Maps, "map-shape", subject + ", so it has to be resampled",
                                 "make each side a power of two from 8 to 1024"});
        } catch (const Error& error) {
            findings_.push_back({Grade::Fail, Category::Maps, "unreadable-map",
                                 source.name() + ": " + error.problem().cause, error.problem().remedy});
        }
    }

    const Model& model_;
    const Appearance& appearance_;
    const Budget& budget_;
    std::vector<Finding> findings_;
};

}  // namespace

std::size_t shown_triangles(const Model& model, const Appearance& appearance) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < model.parts.size(); ++i)
        count += appearance.visible[i] ? triangle_count(model.parts[i]) : 0;
    return count;
}

std::vector<Finding> check_model(const Model& model, const Appearance& appearance, const Budget& budget) {
    return ModelChecker(model, appearance, budget).check();
}

}  // namespace pica200
