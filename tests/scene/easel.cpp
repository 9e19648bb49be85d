#include "easel.h"

#include <fmt/core.h>

#include <cmath>

#include "pica200/base/exact_math.h"
#include "pica200/base/png.h"

namespace pica200::test {
namespace {

// The distance makes half the picture 0.625 units high: 0.625 / tan(12 degrees).
constexpr std::string_view kEaselScene = R"({
    "model": "sphere", "size": "160x160", "background": "transparent", "outline": "none",
    "camera": {"yaw": 0, "pitch": 0, "fov": 0, "target": [0, 0.5, 0], "distance": 2.940394}})";

constexpr std::string_view kQuadObj = R"(v -0.5 0 0
v 0.5 0 0
v 0.5 1 0
v -0.5 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
f 1/1 2/2 3/3 4/4
)";

glm::dvec2 from_middle(int x, int y) { return {x + 0.5 - kEaselSide / 2.0, kEaselSide / 2.0 - y - 0.5}; }

}  // namespace

std::map<u32, int> Drawn::histogram() const {
    std::map<u32, int> counts;
    for (const Rgba8 pixel : color.pixels) {
        if (pixel.a != 0) ++counts[pixel.word()];
    }
    return counts;
}

Easel::Easel() {
    fill("black.png", kBlack);
    folder_.write("quad.obj", kQuadObj);
}

Scene Easel::scene(const Patches& patches) const {
    const std::string file = (folder_ / "easel").string();
    Json document = Json::parse(kEaselScene, file);
    for (const std::string_view patch : patches) document.merge(Json::parse(fmt::format("{{{}}}", patch), file));
    return Scene(document, cache_);
}

Drawn Easel::draw(const Patches& patches) {
    const Trace trace = compile(scene(patches));
    gpu_.replay(trace);
    for (const Diagnostic& diagnostic : gpu_.diagnostics()) FAIL(to_string(diagnostic));
    return {read_picture(gpu_, trace.annotations), read_picture(gpu_, trace.annotations, Plane::Depth),
            read_picture(gpu_, trace.annotations, Plane::Stencil), gpu_.counters()};
}

void Easel::paint(const std::string& name, int width, int height,
                  const std::function<Rgba8(double, double)>& texel) const {
    Image image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = texel((x + 0.5) / width, 1 - (y + 0.5) / height);
    }
    folder_.write(name, encode_png(image));
}

void Easel::fill(const std::string& name, Rgba8 color) const { folder_.write(name, encode_png(Image(8, 8, color))); }

std::string light_from(double yaw, double pitch) {
    return fmt::format(R"("lights": {{"key": {{"yaw": {}, "pitch": {}}}}})", yaw, pitch);
}

glm::dvec3 direction_of(double yaw, double pitch) {
    const double turn = exact::radians(yaw);
    const double rise = exact::radians(pitch);
    return {std::sin(turn) * std::cos(rise), std::sin(rise), std::cos(turn) * std::cos(rise)};
}

std::optional<glm::dvec3> sphere_normal(int x, int y, double reach) {
    const glm::dvec2 point = from_middle(x, y) / (kPixelsInUnit / 2);
    if (glm::length(point) > reach) return std::nullopt;
    return glm::dvec3(point, std::sqrt(1 - glm::dot(point, point)));
}

int count_pixels(const PixelTest& test) {
    int count = 0;
    for (int i = 0; i < kEaselSide * kEaselSide; ++i) count += test(i % kEaselSide, i / kEaselSide) ? 1 : 0;
    return count;
}

glm::dvec2 centroid(const PixelTest& test) {
    glm::dvec2 sum(0);
    const int count = count_pixels([&](int x, int y) {
        if (test(x, y)) sum += from_middle(x, y);
        return test(x, y);
    });
    REQUIRE(count > 0);
    return sum / static_cast<double>(count);
}

int worst_difference(const Image& a, const Image& b, const PixelTest& within) {
    int worst = 0;
    const int compared = count_pixels([&](int x, int y) {
        if (within && !within(x, y)) return false;
        for (std::size_t i = 0; i < 4; ++i) worst = std::max(worst, std::abs(a.at(x, y)[i] - b.at(x, y)[i]));
        return true;
    });
    REQUIRE(compared > 0);
    return worst;
}

}  // namespace pica200::test
