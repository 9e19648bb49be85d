// Draws small scenes whose right answers can be worked out on paper.
//
// Unless a test says otherwise the scene is the built-in sphere, without an outline, on a clear background, seen
// orthographically from the front at 128 pixels a unit. So the sphere has a radius of 64 in a picture of 160x160.
#pragma once

#include <functional>
#include <map>

#include "pica200/scene/render.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace pica200::test {

inline constexpr int kEaselSide = 160;
inline constexpr double kPixelsInUnit = 128;
inline constexpr Rgba8 kWhite{255, 255, 255, 255};
inline constexpr Rgba8 kBlack{0, 0, 0, 255};

/// The creature with nothing but its toon shade, in white.
inline constexpr std::string_view kPlainCreature =
    R"("set": {"color": "#ffffff", "specular": "#000000", "rim": "#000000", "back_light": "#000000"})";
/// The same, black in shade: each pixel is what the light table gave.
inline constexpr std::string_view kBlackShade = R"("set": {"shadow_map": "black.png"})";

struct Drawn {
    Image color;
    Image depth;
    Image stencil;
    Counters counters;

    [[nodiscard]] bool covers(int x, int y) const { return color.at(x, y).a != 0; }
    [[nodiscard]] u8 id(int x, int y) const { return stencil.at(x, y).r; }
    /// How often each colour occurs in the covered pixels, by its word.
    [[nodiscard]] std::map<u32, int> histogram() const;
};

using Patches = std::vector<std::string_view>;
using PixelTest = std::function<bool(int x, int y)>;

class Easel {
public:
    /// Has "black.png", and "quad.obj": a square of 128 pixels that faces the camera.
    Easel();

    /// Each patch is some members of a scene, without the braces.
    [[nodiscard]] Scene scene(const Patches& patches) const;
    /// Fails the test on any console diagnostic.
    Drawn draw(const Patches& patches);
    /// `texel(u, v)` with v up.
    void paint(const std::string& name, int width, int height, const std::function<Rgba8(double, double)>& texel) const;
    void fill(const std::string& name, Rgba8 color) const;

    [[nodiscard]] const ScratchFolder& folder() const { return folder_; }

private:
    ScratchFolder folder_;
    std::shared_ptr<AssetCache> cache_ = std::make_shared<AssetCache>();
    Gpu gpu_;
};

std::string light_from(double yaw, double pitch);
glm::dvec3 direction_of(double yaw, double pitch);

/// The ideal sphere's normal at a pixel, if that is no nearer to the edge than `reach` of the radius.
std::optional<glm::dvec3> sphere_normal(int x, int y, double reach = 0.95);

int count_pixels(const PixelTest& test);
/// The mean of the centres of the pixels that pass, from the middle of the picture with y up.
glm::dvec2 centroid(const PixelTest& test);
/// The largest difference of a channel, within the pixels that pass.
int worst_difference(const Image& a, const Image& b, const PixelTest& within = nullptr);

}  // namespace pica200::test
