#include "pica200/assets/mesh/batches.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "pica200/assets/mesh/geometry.h"
#include "pica200/assets/pose.h"

namespace pica200 {
namespace {

constexpr float kDirectionScale = 32767.0F;
constexpr u32 kRowsPerBone = 3;

std::array<i16, 4> packed_direction(glm::vec3 unit, i16 w = 0) {
    const auto pack = [](float x) { return static_cast<i16>(x * kDirectionScale + (x < 0 ? -0.5F : 0.5F)); };
    return {pack(unit.x), pack(unit.y), pack(unit.z), w};
}

glm::vec3 unpacked_direction(const std::array<i16, 4>& packed) {
    return glm::vec3(packed[0], packed[1], packed[2]) / kDirectionScale;
}

/// The meshes of a part share their hull, or it would tear where the material changes.
std::vector<glm::vec3> part_hull_normals(const Part& part) {
    if (part.meshes.size() == 1) return welded_normals(part.meshes[0].positions, part.meshes[0].triangles);
    std::vector<glm::vec3> positions;
    std::vector<Triangle> triangles;
    for (const Mesh& mesh : part.meshes) {
        const auto base = static_cast<u32>(positions.size());
        positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
        for (const auto& [a, b, c] : mesh.triangles) triangles.push_back({base + a, base + b, base + c});
    }
    return welded_normals(positions, triangles);
}

/// Triangles of one bone together, so that few palettes are needed. Blending depends on the artist's order.
std::vector<u32> drawing_order(const Mesh& mesh, const Material& material) {
    std::vector<u32> order(mesh.triangles.size());
    std::iota(order.begin(), order.end(), 0);
    if (mesh.bones.size() <= kSmallestPalette || mesh.skin.empty() || material.alpha_mode == AlphaMode::Blend)
        return order;
    const auto bone_of = [&](u32 triangle) { return mesh.skin[mesh.triangles[triangle][0]].bones[0]; };
    std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return bone_of(a) < bone_of(b); });
    return order;
}

/// Takes a mesh's triangles one by one, and starts a new batch whenever the next would not fit.
class BatchCutter {
public:
    BatchCutter(const Mesh& mesh, const TangentField& tangents, std::span<const glm::vec3> hull, u32 palette_size,
                const Batch& blank, std::vector<Batch>& batches)
        : mesh_(mesh),
          tangents_(tangents),
          hull_(hull),
          palette_size_(palette_size),
          blank_(blank),
          batches_(batches),
          batch_(blank),
          vertex_slots_(mesh.positions.size(), kNoVertex),
          bone_slots_(mesh.bones.size(), kNoVertex) {}

    void add(u32 triangle) {
        if (!fits(mesh_.triangles[triangle])) finish();
        for (const u32 vertex : mesh_.triangles[triangle]) {
            if (vertex_slots_[vertex] == kNoVertex) add_vertex(vertex, tangents_.mirrored[triangle]);
            indices_.push_back(static_cast<u16>(vertex_slots_[vertex]));
        }
    }

    void finish() {
        if (indices_.empty()) return;
        for (const u32 vertex : batch_.source_vertices) vertex_slots_[vertex] = kNoVertex;
        for (const u16 bone : bones_) {
            batch_.palette.push_back(mesh_.bones[bone]);
            bone_slots_[bone] = kNoVertex;
        }
        batch_.vertex_count = static_cast<u32>(vertices_.size());
        batch_.index_count = static_cast<u32>(indices_.size());
        batch_.vertices = take_bytes(vertices_);
        batch_.indices = take_bytes(indices_);
        batches_.push_back(std::exchange(batch_, blank_));
        bones_.clear();
    }

private:
    template <class T>
    static SharedBytes take_bytes(std::vector<T>& values) {
        const auto* first = reinterpret_cast<const u8*>(values.data());
        SharedBytes bytes(Bytes(first, first + values.size() * sizeof(T)));
        values.clear();
        return bytes;
    }

    [[nodiscard]] bool fits(const Triangle& triangle) const {
        if (vertices_.size() + triangle.size() > kMaxBatchVertices) return false;
        if (mesh_.skin.empty() || bones_.size() + kSmallestPalette <= palette_size_) return true;
        std::array<u16, kSmallestPalette> fresh{};
        u16* end = fresh.data();
        for (const u32 vertex : triangle) {
            const SkinWeights& skin = mesh_.skin[vertex];
            for (std::size_t i = 0; i < 4 && skin.weights[i] > 0; ++i) {
                const u16 bone = skin.bones[i];
                if (bone_slots_[bone] == kNoVertex && std::find(fresh.data(), end, bone) == end) *end++ = bone;
            }
        }
        return bones_.size() + static_cast<std::size_t>(end - fresh.data()) <= palette_size_;
    }

    u8 row_of(u16 bone) {
        if (bone_slots_[bone] == kNoVertex) {
            bone_slots_[bone] = static_cast<u32>(bones_.size());
            bones_.push_back(bone);
        }
        return static_cast<u8>(kRowsPerBone * bone_slots_[bone]);
    }

    void add_vertex(u32 vertex, bool mirrored) {
        const glm::vec3 position = mesh_.positions[vertex];
        const glm::vec3 normal = mesh_.normals[vertex];
        const glm::vec3 tangent = tangent_towards(normal, tangents_.directions[vertex][mirrored ? 1 : 0]);
        const glm::vec2 uv0 = mesh_.uvs[0].empty() ? glm::vec2(0) : mesh_.uvs[0][vertex];
        const glm::vec2 uv1 = mesh_.uvs[1].empty() ? uv0 : mesh_.uvs[1][vertex];
        const SkinWeights skin = mesh_.skin.empty() ? SkinWeights{} : mesh_.skin[vertex];
        GpuVertex packed{
            .position = {position.x, position.y, position.z},
            .normal = packed_direction(normal),
            .tangent = packed_direction(tangent, mirrored ? -1 : 1),
            .hull_normal = packed_direction(hull_.empty() || hull_[vertex] == glm::vec3(0) ? normal : hull_[vertex]),
            .uv = {uv0.x, uv0.y, uv1.x, uv1.y},
            .weights = skin.weights,
            .bone_rows = {},
            .color = mesh_.colors.empty() ? Rgba8{255, 255, 255, 255} : mesh_.colors[vertex]};
        for (u32 i = 0; i < 4 && skin.weights[i] > 0; ++i) {
            packed.bone_rows[i] = row_of(skin.bones[i]);
            batch_.influences = std::max(batch_.influences, i + 1);
        }
        vertex_slots_[vertex] = static_cast<u32>(vertices_.size());
        vertices_.push_back(packed);
        batch_.source_vertices.push_back(vertex);
    }

    const Mesh& mesh_;
    const TangentField& tangents_;
    std::span<const glm::vec3> hull_;
    u32 palette_size_;
    Batch blank_;
    std::vector<Batch>& batches_;

    Batch batch_;
    std::vector<GpuVertex> vertices_;
    std::vector<u16> indices_;
    std::vector<u16> bones_;
    std::vector<u32> vertex_slots_;
    std::vector<u32> bone_slots_;
};

}  // namespace

std::vector<Batch> make_batches(const Model& model, const Part& part, const BatchOptions& options) {
    const std::vector<glm::vec3> hull = options.hull_normals ? part_hull_normals(part) : std::vector<glm::vec3>{};
    std::span<const glm::vec3> remaining_hull = hull;
    std::vector<Batch> batches;
    for (u32 index = 0; index < part.meshes.size(); ++index) {
        const Mesh& mesh = part.meshes[index];
        const Material& own = model.materials[mesh.material];
        const Material& material = options.materials.empty() ? own : options.materials[mesh.material];
        const TangentField tangents =
            tangent_field(mesh, material.map(MapRole::Normal), own.map(MapRole::Normal).uv_set);
        const std::vector<u32> order = drawing_order(mesh, material);
        for (const bool mirrored : {false, true}) {
            BatchCutter cutter(mesh, tangents, remaining_hull, std::max(options.palette_size, kSmallestPalette),
                               {.mesh = index, .material = mesh.material, .mirrored = mirrored}, batches);
            for (const u32 triangle : order)
                if ((options.split_mirrored && tangents.mirrored[triangle]) == mirrored) cutter.add(triangle);
            cutter.finish();
        }
        if (!hull.empty()) remaining_hull = remaining_hull.subspan(mesh.positions.size());
    }
    return batches;
}

SharedBytes morphed_vertices(const Part& part, const Batch& batch, const std::vector<float>& morph_weights) {
    const Mesh& mesh = part.meshes[batch.mesh];
    const std::vector<ActiveMorph> morphs = active_morphs(mesh, morph_weights);
    if (morphs.empty()) return batch.vertices;

    Bytes bytes(batch.vertices.size());
    for (std::size_t i = 0; i < batch.vertex_count; ++i) {
        const u32 source = batch.source_vertices[i];
        glm::vec3 position = mesh.positions[source];
        glm::vec3 turn{0};
        for (const auto& [target, weight] : morphs) {
            position += target->positions[source] * weight;
            if (!target->normals.empty()) turn += target->normals[source] * weight;
        }
        GpuVertex vertex{};
        std::memcpy(&vertex, batch.vertices.data() + i * sizeof vertex, sizeof vertex);
        const glm::vec3 normal = unit_or(mesh.normals[source] + turn, mesh.normals[source]);
        vertex.position = {position.x, position.y, position.z};
        vertex.normal = packed_direction(normal);
        vertex.tangent =
            packed_direction(tangent_towards(normal, unpacked_direction(vertex.tangent)), vertex.tangent[3]);
        // The hull stays as it was: turning each copy of a position by its own normal would tear it.
        std::memcpy(bytes.data() + i * sizeof vertex, &vertex, sizeof vertex);
    }
    return SharedBytes(std::move(bytes));
}

}  // namespace pica200
