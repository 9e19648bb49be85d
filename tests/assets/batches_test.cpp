#include "pica200/assets/mesh/batches.h"

#include <cstring>
#include <random>

#include "model_files.h"
#include "pica200/assets/builtin/surface.h"

namespace pica200::test {
namespace {

/// The batch's vertices in the order that they are drawn.
std::vector<GpuVertex> drawn_vertices(const Batch& batch, const SharedBytes& vertices) {
    std::vector<GpuVertex> drawn(batch.index_count);
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        u16 index = 0;
        std::memcpy(&index, batch.indices.data() + 2 * i, 2);
        std::memcpy(static_cast<void*>(&drawn[i]), vertices.data() + index * sizeof(GpuVertex), sizeof(GpuVertex));
    }
    return drawn;
}

glm::vec3 position_of(const GpuVertex& vertex) { return {vertex.position[0], vertex.position[1], vertex.position[2]}; }

Model sheet_model(int columns, int rows) {
    Mesh mesh = grid_mesh(columns, rows, [](glm::vec2 uv) { return glm::vec3(uv, 0); });
    mesh.bones = {Bone{}};
    return {.nodes = {Node{}}, .parts = {{.meshes = {mesh}}}, .materials = {Material{}}};
}

TEST_CASE("A large mesh is split for 16-bit indices, and no triangle changes", "[assets][batches]") {
    const Model model = sheet_model(300, 230);
    const std::vector<Batch> batches = make_batches(model, model.parts[0]);
    std::vector<glm::vec3> drawn;
    for (const Batch& batch : batches) {
        CHECK(batch.vertex_count <= 65536);
        for (const GpuVertex& vertex : drawn_vertices(batch, batch.vertices)) drawn.push_back(position_of(vertex));
    }
    CHECK(batches.size() == 2);
    CHECK((drawn == corners(model)));
}

TEST_CASE("Every palette size gives each vertex its own bones and weights", "[assets][batches]") {
    constexpr u32 kBones = 90;
    Model model = sheet_model(12, 12);
    Mesh& mesh = model.parts[0].meshes[0];
    mesh.bones.resize(kBones);
    for (u32 i = 0; i < kBones; ++i) mesh.bones[i].node = i;
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    const auto bone = [&] { return static_cast<u16>(random() % kBones); };
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
        mesh.skin.push_back({{bone(), bone(), bone(), bone()}, {0.4F, 0.3F, 0.2F, 0.1F}});

    std::vector<std::vector<glm::vec3>> orders;
    for (const u32 size : {12, 20, 26}) {
        std::vector<glm::vec3>& order = orders.emplace_back();
        std::size_t wrong = 0;
        for (const Batch& batch : make_batches(model, model.parts[0], {.palette_size = size})) {
            CHECK(batch.palette.size() <= size);
            for (const GpuVertex& vertex : drawn_vertices(batch, batch.vertices)) {
                order.push_back(position_of(vertex));
                const SkinWeights& skin =
                    mesh.skin[std::ranges::find(mesh.positions, order.back()) - mesh.positions.begin()];
                for (std::size_t k = 0; k < 4; ++k)
                    if (batch.palette.at(vertex.bone_rows[k] / 3).node != skin.bones[k] ||
                        vertex.weights != skin.weights)
                        ++wrong;
            }
        }
        CHECK(wrong == 0);
        CHECK(order.size() == std::size_t{12} * 12 * 6);
        CHECK((order == orders[0]));
    }
}

TEST_CASE("A cube's hull normals point out of its corners", "[assets][batches]") {
    const Model cube = load_model("cube");
    const Batch batch = make_batches(cube, cube.parts[0]).at(0);
    for (const GpuVertex& vertex : drawn_vertices(batch, batch.vertices)) {
        const glm::vec3 hull =
            glm::vec3(vertex.hull_normal[0], vertex.hull_normal[1], vertex.hull_normal[2]) / 32767.0F;
        CHECK(glm::dot(hull, glm::normalize(position_of(vertex) - glm::vec3(0, 0.5, 0))) > 0.9998F);
    }
}

TEST_CASE("Mirrored UV islands get a batch of their own", "[assets][batches]") {
    Model model = sheet_model(2, 1);
    for (glm::vec2& uv : model.parts[0].meshes[0].uvs[0]) uv.x = std::min(uv.x, 1 - uv.x);
    const std::vector<Batch> batches = make_batches(model, model.parts[0], {.split_mirrored = true});
    REQUIRE(batches.size() == 2);
    CHECK(batches[1].mirrored);
    for (const GpuVertex& vertex : drawn_vertices(batches[0], batches[0].vertices))
        CHECK(vertex.tangent == std::array<i16, 4>{32767, 0, 0, 1});
    for (const GpuVertex& vertex : drawn_vertices(batches[1], batches[1].vertices))
        CHECK(vertex.tangent == std::array<i16, 4>{-32767, 0, 0, -1});
}

TEST_CASE("Morphs move a batch's vertices, and cost nothing at weight 0", "[assets][batches]") {
    Model model = sheet_model(1, 1);
    model.parts[0].meshes[0].morphs.push_back({.positions = std::vector<glm::vec3>(4, {0, 0, 2})});
    const Batch batch = make_batches(model, model.parts[0]).at(0);
    CHECK(morphed_vertices(model.parts[0], batch, {0}).data() == batch.vertices.data());
    CHECK(drawn_vertices(batch, morphed_vertices(model.parts[0], batch, {0.25})).at(0).position[2] == 0.5);
}

}  // namespace
}  // namespace pica200::test
