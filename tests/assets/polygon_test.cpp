// Faces of many corners keep their outline.
#include <fmt/core.h>

#include <random>

#include "model_files.h"
#include "pica200/assets/mesh/polygon.h"

namespace pica200::test {
namespace {

using Outline = std::vector<glm::vec3>;

/// Columns of random heights above and below a line, with a corner at every point of the grid that it passes.
Outline random_skyline(std::mt19937& random, int& cells) {
    const int columns = 1 + static_cast<int>(random() % 9);
    Outline outline;
    for (const int side : {-1, 1}) {
        for (int i = 0; i < columns; ++i) {
            const int height = 1 + static_cast<int>(random() % 4);
            const int x = side < 0 ? i : columns - i;
            cells += height;
            outline.emplace_back(x, side * height, 0);
            outline.emplace_back(x - side, side * height, 0);
        }
    }
    std::rotate(outline.begin(), outline.begin() + static_cast<int>(random() % outline.size()), outline.end());
    return outline;
}

/// The triangles' areas along `normal`. One that is turned over counts against the face twice, so it cannot cancel out.
double covered_area(const Outline& points, const std::vector<Triangle>& triangles, glm::dvec3 normal) {
    double area = 0;
    for (const auto& [a, b, c] : triangles) {
        const glm::dvec3 origin = points[a];
        area +=
            std::abs(glm::dot(glm::cross(glm::dvec3(points[b]) - origin, glm::dvec3(points[c]) - origin), normal)) / 2;
    }
    return area;
}

TEST_CASE("The triangles of a random face have exactly its area, however it lies", "[assets][polygon]") {
    std::mt19937 random(11);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    std::uniform_real_distribution<float> any(-1, 1);
    for (int round = 0; round < 2000; ++round) {
        int cells = 0;
        Outline outline = random_skyline(random, cells);
        const glm::quat turn = round % 2 == 0
                                   ? glm::quat(1, 0, 0, 0)
                                   : glm::normalize(glm::quat{any(random), any(random), any(random), any(random)});
        for (glm::vec3& corner : outline) corner = turn * corner;
        CAPTURE(round);
        REQUIRE(covered_area(outline, triangulate(outline), turn * glm::vec3(0, 0, 1)) == Approx(cells).margin(1e-3));
    }
}

TEST_CASE("A face may reach its holes along a cut, or have thousands of corners", "[assets][polygon]") {
    const Outline frame{{0, 0, 0}, {5, 0, 0}, {5, 3, 0}, {4, 2, 0}, {4, 1, 0}, {3, 1, 0}, {3, 2, 0}, {4, 2, 0},
                        {5, 3, 0}, {0, 3, 0}, {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
    for (std::size_t start = 0; start < frame.size(); ++start) {
        Outline outline = frame;
        std::rotate(outline.begin(), outline.begin() + static_cast<int>(start), outline.end());
        CHECK(covered_area(outline, triangulate(outline), {0, 0, 1}) == 13);
    }
    Outline saw{{4000, -1, 0}};
    for (int x = 4000; x >= 0; --x) saw.emplace_back(x, x % 2, 0);
    saw.emplace_back(0, -1, 0);
    CHECK(covered_area(saw, triangulate(saw), {0, 0, 1}) == 6000);
}

TEST_CASE("An imported face keeps its outline", "[assets][polygon][import]") {
    std::mt19937 random(12);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable
    const ScratchFolder folder;
    for (int round = 0; round < 60; ++round) {
        int cells = 0;
        const Outline outline = random_skyline(random, cells);
        const bool is_ply = round % 2 == 0;
        std::string vertices;
        std::string face = is_ply ? std::to_string(outline.size()) : "f";
        for (std::size_t i = 0; i < outline.size(); ++i) {
            vertices += fmt::format("{}{} {} 0\n", is_ply ? "" : "v ", outline[i].x, outline[i].y);
            face += fmt::format(" {}", is_ply ? i : i + 1);
        }
        const std::string header = fmt::format(
            "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n",
            outline.size());
        const std::string text = fmt::format("{}{}{}", is_ply ? header : "", vertices, face);
        const Model model = load_model(folder.write(is_ply ? "a.ply" : "a.obj", text).string());
        const Mesh& mesh = first_mesh(model);
        CAPTURE(round);
        CHECK(covered_area(mesh.positions, mesh.triangles, {0, 0, 1}) * model.file_size * model.file_size ==
              Approx(cells).margin(1e-3));
    }
}

TEST_CASE("The tip of a notch may touch a corner", "[assets][polygon]") {
    Outline notched{{0, 0, 0}, {4, 0, 0}, {4, 3, 0}, {0, 0, 0}, {3, 4, 0}, {0, 4, 0}};
    for (std::size_t start = 0; start < notched.size(); ++start) {
        std::rotate(notched.begin(), notched.begin() + 1, notched.end());
        CHECK(covered_area(notched, triangulate(notched), {0, 0, 1}) == 12);
    }
}

}  // namespace
}  // namespace pica200::test
