#include "pica200/assets/mesh/geometry.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <bit>

#include "pica200/assets/mesh/buckets.h"

namespace pica200 {
namespace {

/// Faces that meet more sharply than 75 degrees keep a hard edge.
constexpr float kCreaseCosine = 0.2588F;

/// Past this many faces at one position, comparing each with each would be slow.
constexpr u32 kMaxCreaseValence = 32;

u64 mix_hash(u64 hash, u32 word) { return (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15ULL; }

template <int N>
u64 mix_hash(u64 hash, const glm::vec<N, float>& vector) {
    for (int i = 0; i < N; ++i) hash = mix_hash(hash, std::bit_cast<u32>(vector[i] + 0.0F));  // -0 as +0
    return hash;
}

/// Adding 12 to a coordinate within a model's reach rounds it to a multiple of 2^-20.
glm::vec3 weld_cell(glm::vec3 position) { return position + 12.0F; }

/// For each of `count` items, the first that equals it.
template <class Hash, class Equal>
std::vector<u32> first_equals(std::size_t count, Hash hash, Equal equal) {
    const int bits = std::bit_width(2 * count + 1);
    std::vector<u32> slots(std::size_t{1} << bits, kNoVertex);
    std::vector<u32> firsts(count);
    for (u32 item = 0; item < count; ++item) {
        std::size_t slot = hash(item) >> (64 - bits);
        while (slots[slot] != kNoVertex && !equal(slots[slot], item)) slot = (slot + 1) & (slots.size() - 1);
        if (slots[slot] == kNoVertex) slots[slot] = item;
        firsts[item] = slots[slot];
    }
    return firsts;
}

template <class AnyMesh, class Visit>
void for_each_attribute(AnyMesh& mesh, Visit visit) {
    visit(mesh.positions);
    visit(mesh.normals);
    visit(mesh.tangents);
    visit(mesh.colors);
    visit(mesh.skin);
    for (auto& set : mesh.uvs) visit(set);
    for (auto& morph : mesh.morphs) {
        visit(morph.positions);
        visit(morph.normals);
    }
}

/// A face's unit normal and, near enough for weighing it, its three angles.
struct FaceShape {
    glm::vec3 normal;
    glm::vec3 angles;
};

FaceShape face_shape(std::span<const glm::vec3> positions, const Triangle& triangle) {
    std::array<glm::vec3, 3> edges{};
    for (std::size_t i = 0; i < 3; ++i)
        edges[i] = unit_or(positions[triangle[(i + 1) % 3]] - positions[triangle[i]], {});
    FaceShape shape{.normal = unit_or(area_normal(positions, triangle), {}), .angles = {}};
    for (int i = 0; i < 3; ++i) {
        const float chord = glm::length(edges[i] + edges[(i + 2) % 3]);
        shape.angles[i] = chord * (1 + chord * chord / 18);
    }
    return shape;
}

/// The corners (3 * triangle + place) that meet at each welded position.
Buckets<u32> corner_fans(const Mesh& mesh) {
    const std::vector<u32> welded = weld_positions(mesh.positions);
    return {mesh.positions.size(), [&](auto add) {
                u32 corner = 0;
                for (const Triangle& triangle : mesh.triangles)
                    for (const u32 vertex : triangle) add(welded[vertex], corner++);
            }};
}

std::vector<glm::vec3> corner_normals(const Mesh& mesh) {
    std::vector<FaceShape> faces;
    faces.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) faces.push_back(face_shape(mesh.positions, triangle));

    const Buckets<u32> fans = corner_fans(mesh);
    std::vector<glm::vec3> normals(3 * mesh.triangles.size());
    for (std::size_t position = 0; position < mesh.positions.size(); ++position) {
        const std::span<const u32> fan = fans[position];
        const std::size_t step = fan.size() / kMaxCreaseValence + 1;
        for (const u32 corner : fan) {
            const glm::vec3 own = faces[corner / 3].normal;
            glm::vec3 sum{0};
            for (std::size_t i = 0; i < fan.size(); i += step) {
                const FaceShape& face = faces[fan[i] / 3];
                if (glm::dot(own, face.normal) > kCreaseCosine)
                    sum += face.normal * face.angles[static_cast<int>(fan[i] % 3)];
            }
            normals[corner] = unit_or(sum, unit_or(own, {0, 1, 0}));
        }
    }
    return normals;
}

/// The normals of the faces around each vertex, summed at the vertex that `groups` names for it.
std::vector<glm::vec3> summed_normals(std::span<const glm::vec3> positions, std::span<const Triangle> triangles,
                                      const std::vector<u32>& groups) {
    std::vector<glm::vec3> sums(positions.size(), glm::vec3(0));
    for (const Triangle& triangle : triangles) {
        const FaceShape face = face_shape(positions, triangle);
        for (int i = 0; i < 3; ++i) sums[groups[triangle[i]]] += face.normal * face.angles[i];
    }
    return sums;
}

/// `vector` after the shortest turn that takes one unit direction to another.
glm::vec3 turned_like(glm::vec3 vector, glm::vec3 from, glm::vec3 to) {
    constexpr float kOpposite = -0.9999F;
    const float cosine = glm::dot(from, to);
    if (cosine < kOpposite) return -vector;
    const glm::vec3 axis = glm::cross(from, to);
    return vector * cosine + glm::cross(axis, vector) + axis * (glm::dot(axis, vector) / (1 + cosine));
}

}  // namespace

glm::vec3 tangent_towards(glm::vec3 normal, glm::vec3 direction) {
    constexpr float kShortest = 1e-6F;
    glm::vec3 bitangent = glm::cross(normal, unit_or(direction, {1, 0, 0}));
    if (glm::dot(bitangent, bitangent) < kShortest)
        bitangent = glm::cross(normal, std::abs(normal.z) < 0.5F ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0));
    return unit_or(glm::cross(bitangent, normal), {1, 0, 0});
}

std::vector<u32> weld_positions(std::span<const glm::vec3> positions) {
    const auto cell = [&](u32 i) { return weld_cell(positions[i]); };
    return first_equals(
        positions.size(), [&](u32 i) { return mix_hash(0, cell(i)); },
        [&](u32 a, u32 b) { return cell(a) == cell(b); });
}

std::vector<glm::vec3> welded_normals(std::span<const glm::vec3> positions, std::span<const Triangle> triangles) {
    constexpr float kCancelled = 1e-4F;
    const std::vector<u32> welded = weld_positions(positions);
    std::vector<glm::vec3> normals = summed_normals(positions, triangles, welded);
    for (std::size_t i = 0; i < normals.size(); ++i) {
        const glm::vec3 sum = normals[welded[i]];
        normals[i] = glm::dot(sum, sum) < kCancelled ? glm::vec3(0) : welded[i] == i ? glm::normalize(sum) : sum;
    }
    return normals;
}

bool is_closed(const Part& part) {
    // On a closed surface every edge is walked once each way, so the hashes of the edges cancel.
    u64 balance = 0;
    for (const Mesh& mesh : part.meshes) {
        std::vector<u64> hashes;
        hashes.reserve(mesh.positions.size());
        for (const glm::vec3 position : mesh.positions) hashes.push_back(mix_hash(0, weld_cell(position)));
        const auto edge = [&](u32 from, u32 to) { return hashes[from] * std::rotl(hashes[to], 32); };
        for (const auto& [a, b, c] : mesh.triangles)
            balance += edge(a, b) + edge(b, c) + edge(c, a) - edge(b, a) - edge(c, b) - edge(a, c);
    }
    return balance == 0;
}

double signed_volume(const Mesh& mesh) {
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles)
        volume += glm::dot(mesh.positions[triangle[0]], area_normal(mesh.positions, triangle));
    return volume / 6;
}

void select_vertices(Mesh& mesh, const std::vector<u32>& sources) {
    for_each_attribute(mesh, [&]<class T>(std::vector<T>& values) {
        if (values.empty()) return;
        std::vector<T> selected(sources.size());
        for (std::size_t i = 0; i < sources.size(); ++i) selected[i] = values[sources[i]];
        values = std::move(selected);
    });
}

void generate_normals(Mesh& mesh) {
    const std::vector<glm::vec3> by_corner = corner_normals(mesh);
    std::vector<u32> sources;
    std::vector<glm::vec3> normals;
    std::vector<u32> latest_copy(mesh.positions.size(), kNoVertex);
    for (std::size_t corner = 0; corner < by_corner.size(); ++corner) {
        u32& vertex = mesh.triangles[corner / 3][corner % 3];
        u32& copy = latest_copy[vertex];
        if (copy == kNoVertex || normals[copy] != by_corner[corner]) {
            copy = static_cast<u32>(sources.size());
            sources.push_back(vertex);
            normals.push_back(by_corner[corner]);
        }
        vertex = copy;
    }
    select_vertices(mesh, sources);
    mesh.normals = std::move(normals);
}

void generate_morph_normals(Mesh& mesh) {
    if (std::ranges::none_of(mesh.morphs, [](const MorphTarget& morph) { return morph.normals.empty(); })) return;
    // Vertices that share a place and a normal turn together, so UV seams stay smooth and hard edges stay hard.
    const auto cell = [&](u32 i) { return weld_cell(mesh.positions[i]); };
    const std::vector<u32> groups = first_equals(
        mesh.positions.size(), [&](u32 i) { return mix_hash(mix_hash(0, cell(i)), mesh.normals[i]); },
        [&](u32 a, u32 b) { return cell(a) == cell(b) && mesh.normals[a] == mesh.normals[b]; });
    const std::vector<glm::vec3> before = summed_normals(mesh.positions, mesh.triangles, groups);
    tbb::parallel_for_each(mesh.morphs, [&](MorphTarget& morph) {
        if (!morph.normals.empty()) return;
        std::vector<glm::vec3> moved = mesh.positions;
        for (std::size_t i = 0; i < moved.size(); ++i) moved[i] += morph.positions[i];
        const std::vector<glm::vec3> after = summed_normals(moved, mesh.triangles, groups);
        morph.normals.assign(moved.size(), glm::vec3(0));
        for (std::size_t i = 0; i < moved.size(); ++i) {
            const glm::vec3 from = unit_or(before[groups[i]], mesh.normals[i]);
            const glm::vec3 to = unit_or(after[groups[i]], from);
            if (to != from) morph.normals[i] = turned_like(mesh.normals[i], from, to) - mesh.normals[i];
        }
    });
}

void merge_vertices(Mesh& mesh) {
    const auto hash = [&](u32 i) {
        u64 value = mix_hash(0, mesh.positions[i]);
        if (!mesh.normals.empty()) value = mix_hash(value, mesh.normals[i]);
        if (!mesh.colors.empty()) value = mix_hash(value, mesh.colors[i].word());
        for (const MorphTarget& morph : mesh.morphs) value = mix_hash(value, morph.positions[i]);
        for (const std::vector<glm::vec2>& uvs : mesh.uvs)
            if (!uvs.empty()) value = mix_hash(value, uvs[i]);
        return value;
    };
    const auto equal = [&](u32 a, u32 b) {
        bool same = true;
        for_each_attribute(mesh,
                           [&](const auto& values) { same = same && (values.empty() || values[a] == values[b]); });
        return same;
    };
    const std::vector<u32> firsts = first_equals(mesh.positions.size(), hash, equal);
    std::vector<u32> renumbered(firsts.size(), kNoVertex);
    std::vector<u32> sources;
    for (Triangle& triangle : mesh.triangles) {
        for (u32& vertex : triangle) {
            u32& number = renumbered[firsts[vertex]];
            if (number == kNoVertex) {
                number = static_cast<u32>(sources.size());
                sources.push_back(vertex);
            }
            vertex = number;
        }
    }
    select_vertices(mesh, sources);
}

TangentField tangent_field(const Mesh& mesh, const Map& map, u8 stored_uv_set) {
    TangentField field{std::vector<bool>(mesh.triangles.size()), {}};
    field.directions.assign(mesh.positions.size(), {glm::vec3(0), glm::vec3(0)});
    const auto present = [&](u8 set) { return mesh.uvs[set].empty() ? 0 : set; };
    const std::vector<glm::vec2>& uvs = mesh.uvs[present(map.uv_set)];
    if (!mesh.tangents.empty() && present(map.uv_set) == present(stored_uv_set)) {
        for (std::size_t i = 0; i < mesh.tangents.size(); ++i) field.directions[i].fill(glm::vec3(mesh.tangents[i]));
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
            field.mirrored[i] = mesh.tangents[mesh.triangles[i][0]].w < 0;
    } else if (!uvs.empty()) {
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            const auto [a, b, c] = mesh.triangles[i];
            const glm::vec2 first = map.transform * glm::vec3(uvs[b] - uvs[a], 0);
            const glm::vec2 second = map.transform * glm::vec3(uvs[c] - uvs[a], 0);
            const bool mirrored = cross2(first, second) < 0;
            const glm::vec3 along_u =
                (mesh.positions[b] - mesh.positions[a]) * second.y - (mesh.positions[c] - mesh.positions[a]) * first.y;
            field.mirrored[i] = mirrored;
            for (const u32 vertex : mesh.triangles[i])
                field.directions[vertex][mirrored ? 1 : 0] += mirrored ? -along_u : along_u;
        }
    }
    return field;
}

}  // namespace pica200
