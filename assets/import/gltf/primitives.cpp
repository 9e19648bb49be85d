#include "pica200/assets/import/gltf/primitives.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "pica200/assets/import/refusals.h"

namespace pica200 {
namespace {

enum class GltfMode : u8 { Points, Lines, LineLoop, LineStrip, Triangles, Strip, Fan };

/// How many points, lines or triangles this many indices make.
std::size_t shape_count(GltfMode mode, std::size_t indices) {
    const auto all_but = [&](std::size_t first) { return indices - std::min(indices, first); };
    switch (mode) {
        case GltfMode::Lines: return indices / 2;
        case GltfMode::LineStrip: return all_but(1);
        case GltfMode::Triangles: return indices / 3;
        case GltfMode::Strip:
        case GltfMode::Fan: return all_but(2);
        default: return indices;
    }
}

/// Where in the list of indices a triangle has its corners.
Triangle corner_places(GltfMode mode, u32 i) {
    if (mode == GltfMode::Triangles) return {3 * i, 3 * i + 1, 3 * i + 2};
    return mode == GltfMode::Strip ? Triangle{i, i + 1 + i % 2, i + 2 - i % 2} : Triangle{i + 1, i + 2, 0};
}

bool is_index_below(float value, std::size_t count) {
    return value >= 0 && double{value} < static_cast<double>(count) && value == std::floor(value);
}

}  // namespace

const GltfNumbers* GltfPrimitiveReader::attribute(const GltfValue& number, GltfWidths widths) {
    if (!number) return nullptr;
    const auto [known, fresh] = accessors_.try_emplace(number.index_below(document_.accessors.size()));
    GltfNumbers& numbers = known->second;
    // Reading it again refuses a width that suited only an earlier use.
    if (fresh || numbers.width < widths.least || numbers.width > widths.most)
        numbers = read_accessor(document_, number, widths);
    return &numbers;
}

template <int N>
std::vector<glm::vec<N, float>> GltfPrimitiveReader::vectors(const GltfValue& number, GltfWidths widths) {
    // Some exporters give an attribute that they lack the number -1, or an accessor without elements.
    const GltfNumbers* numbers = number.number(-1) == -1 ? nullptr : attribute(number, widths);
    if (numbers == nullptr || numbers->size() == 0) return {};
    if (numbers->size() < read_.stored_vertices) number.fail("has fewer values than there are vertices");
    const std::vector<u32>& rows = read_.rows;
    const std::size_t count = rows.empty() ? read_.stored_vertices : rows.size();
    document_.reserve(count, N * sizeof(float));
    std::vector<glm::vec<N, float>> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = numbers->vector<N>(rows.empty() ? i : rows[i]);
    return values;
}

void GltfPrimitiveReader::read_triangles(const GltfValue& primitive) {
    constexpr auto kModes = static_cast<std::size_t>(GltfMode::Fan) + 1;
    const auto mode = primitive["mode"] && !draco_ ? static_cast<GltfMode>(primitive["mode"].index_below(kModes))
                                                   : GltfMode::Triangles;
    const GltfValue listed = primitive["indices"];
    const std::size_t count = shape_count(mode, draco_   ? draco_->indices.size()
                                                : listed ? gltf_item(document_.accessors, listed)["count"].whole()
                                                         : read_.stored_vertices);
    if (mode < GltfMode::Triangles) {
        read_.mesh.points_and_lines = count;
        return;
    }
    require_few_triangles(count);
    document_.reserve(count, sizeof(Triangle));
    const GltfNumbers* indices = draco_ ? &draco_->indices : attribute(listed, {1});
    read_.mesh.triangles.reserve(count);
    for (u32 i = 0; i < count; ++i) {
        Triangle triangle = corner_places(mode, i);
        for (u32& corner : triangle) {
            if (indices == nullptr) break;
            if (!is_index_below(indices->values[corner], read_.stored_vertices))
                listed.fail("names a vertex that does not exist");
            corner = static_cast<u32>(indices->values[corner]);
        }
        const auto [a, b, c] = triangle;
        const bool joins_strips = mode == GltfMode::Strip && (a == b || b == c || c == a);
        if (!joins_strips) read_.mesh.triangles.push_back(triangle);
    }
    // Each of many primitives may use a few vertices of one long list, and must not pay for all of it.
    if (read_.stored_vertices <= 3 * read_.mesh.triangles.size()) return;
    for (Triangle& triangle : read_.mesh.triangles)
        for (u32& corner : triangle) read_.rows.push_back(std::exchange(corner, static_cast<u32>(read_.rows.size())));
}

void GltfPrimitiveReader::read_weights(const GltfValue& attributes) {
    std::vector<std::vector<glm::vec4>> joint_sets;
    std::vector<std::vector<glm::vec4>> weight_sets;
    for (int set = 0;; ++set) {
        std::vector<glm::vec4> joints = vectors<4>(attributes[fmt::format("JOINTS_{}", set)]);
        std::vector<glm::vec4> weights = vectors<4>(attributes[fmt::format("WEIGHTS_{}", set)]);
        if (joints.empty() || weights.empty()) break;
        joint_sets.push_back(std::move(joints));
        weight_sets.push_back(std::move(weights));
    }
    std::vector<RawWeight>& weights = read_.mesh.weights;
    for (u32 vertex = 0; !joint_sets.empty() && vertex < read_.mesh.positions.size(); ++vertex) {
        const auto first = std::ssize(weights);
        for (std::size_t set = 0; set < joint_sets.size(); ++set) {
            for (int slot = 0; slot < 4; ++slot) {
                const float joint = joint_sets[set][vertex][slot];
                const float weight = weight_sets[set][vertex][slot];
                if (!(weight > 0)) continue;
                if (!is_index_below(joint, std::numeric_limits<u16>::max()))
                    attributes.fail("has a joint that cannot exist");
                weights.push_back({vertex, static_cast<u32>(joint), weight});
            }
        }
        // So that the order of the file's slots cannot decide between equal weights.
        std::ranges::sort(weights.begin() + first, weights.end(), {}, &RawWeight::bone);
    }
}

std::vector<glm::vec3> GltfPrimitiveReader::moved(const std::vector<glm::vec3>& base, const GltfValue& offsets) {
    std::vector<glm::vec3> values = base.empty() ? base : vectors<3>(offsets);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += base[i];
    return values;
}

GltfPrimitiveReader::Primitive GltfPrimitiveReader::read(const GltfValue& primitive, const UvChannels& channels) {
    const GltfValue attributes = primitive["attributes"];
    const GltfValue position = attributes["POSITION"];
    if (!position) return {};
    const GltfValue packed = primitive.extension(kDracoExtension);
    if (draco_) accessors_.clear();  // what Draco unpacked belongs to the last primitive alone
    draco_ = packed ? unpack_draco(document_, packed) : std::nullopt;
    read_ = {.mesh = {.morphs_turn_normals = false},
             .stored_vertices = gltf_item(document_.accessors, position)["count"].whole()};
    if (draco_) {
        for (auto& [name, stored] : draco_->attributes) {
            const GltfValue number = attributes[name];
            if (name == "POSITION") read_.stored_vertices = stored.size();
            if (number)
                accessors_[static_cast<u32>(number.whole())] =
                    read_accessor(document_, number, {1, 4}, std::move(stored));
        }
    }
    require_few_vertices(read_.stored_vertices);
    read_triangles(primitive);
    RawMesh& mesh = read_.mesh;
    if (mesh.triangles.empty()) return std::move(read_);

    mesh.positions = vectors<3>(position);
    mesh.normals = vectors<3>(attributes["NORMAL"]);
    // Some converters write UVs with a third number, and tangents without the fourth, which makes them useless.
    mesh.tangents = vectors<4>(attributes["TANGENT"], {3, 4});
    if (!mesh.tangents.empty() && attribute(attributes["TANGENT"], {3, 4})->width == 3) mesh.tangents.clear();
    for (std::size_t set = 0; set < channels.size(); ++set) {
        const std::string name = fmt::format("TEXCOORD_{}", channels[set]);
        mesh.uvs[set] = vectors<2>(attributes[name] || set > 0 ? attributes[name] : attributes["TEXCOORD_0"], {2, 3});
        for (glm::vec2& uv : mesh.uvs[set]) uv.y = 1 - uv.y;
    }
    for (const glm::vec4 color : vectors<4>(attributes["COLOR_0"], {3, 4}))
        mesh.colors.push_back(displayed_color(color));
    read_weights(attributes);
    for (const GltfValue& target : primitive["targets"].items()) {
        document_.reserve(1, sizeof(RawMorph));
        mesh.morphs.push_back(
            {.positions = moved(mesh.positions, target["POSITION"]), .normals = moved(mesh.normals, target["NORMAL"])});
    }
    return std::move(read_);
}

}  // namespace pica200
