// A model as plain data.
//
// Whatever its file used, a model lies in one space: Y is up, the front faces +Z, and the rest pose stands on Y = 0,
// centred on the Y axis, with its longest side 1. Vertices are stored in that space, so mirrored, stretched, tiny and
// distant nodes never reach the GPU's short floats. Front faces wind counter-clockwise, v = 0 is the bottom of an
// image, and colours are as displayed (sRGB).
#pragma once

#include <array>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pica200/assets/lazy_image.h"
#include "pica200/base/bytes.h"

namespace pica200 {

enum class MapRole : u8 {
    Color,      ///< alpha is opacity
    Shadow,     ///< every texel as it looks in shade; alpha is the specular mask
    Normal,     ///< tangent space, green up; alpha is the rim mask
    Highlight,  ///< grey: the length to give the normal
    Lid,        ///< of an eye: opaque but for the opening
    Iris,       ///< of an eye: clear but for the iris
};

constexpr std::array<std::string_view, 6> names_of(MapRole /*tag*/) {
    return {"color", "shadow", "normal", "highlight", "lid", "iris"};
}

/// Numbered as in the texture registers.
enum class MapWrap : u8 { Clamp, Border, Repeat, Mirror };

struct Map {
    SharedImage image;  ///< null if the material has no such map
    u8 uv_set = 0;      ///< 0 or 1
    MapWrap wrap_u = MapWrap::Repeat;
    MapWrap wrap_v = MapWrap::Repeat;
    bool nearest = false;
    glm::mat3x2 transform{1.0F};  ///< sampled at transform * (u, v, 1)

    explicit operator bool() const { return image != nullptr; }
};

enum class AlphaMode : u8 { Opaque, Cutout, Blend };

constexpr std::array<std::string_view, 3> names_of(AlphaMode /*tag*/) { return {"opaque", "cutout", "blend"}; }

/// One cell of an atlas. The offset is added to the coordinates of the colour, shadow and lid maps.
struct Expression {
    std::string name;
    glm::vec2 offset{0.0F};
};

struct Material {
    std::string name;                 ///< unique in its model
    Rgba8 color{255, 255, 255, 255};  ///< multiplies the colour map; alpha is opacity
    std::array<Map, names_of(MapRole{}).size()> maps{};
    AlphaMode alpha_mode = AlphaMode::Opaque;
    u8 alpha_cutoff = 128;  ///< a cut-out keeps alpha of at least this
    bool double_sided = false;
    std::vector<Expression> expressions{};
    std::optional<u32> seamless_with{};  ///< the material whose outline ID it shares, so that no line parts them
    bool unlit = false;                  ///< shows its colour as it is, whatever the light

    Map& map(MapRole role) { return maps[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const Map& map(MapRole role) const { return maps[static_cast<std::size_t>(role)]; }
};

/// Parents come before their children. Doubles keep the detail of a model that lies far from its file's origin.
struct Node {
    std::string name;
    int parent = -1;
    glm::dmat4 local{1.0};
};

struct Bone {
    u32 node = 0;
    glm::dmat4 inverse_bind{1.0};  ///< from stored vertices to the node's space
};

/// Heaviest first, summing to 1. An unused slot has weight 0.
struct SkinWeights {
    std::array<u16, 4> bones{};
    std::array<float, 4> weights{1.0F, 0.0F, 0.0F, 0.0F};

    friend bool operator==(const SkinWeights&, const SkinWeights&) = default;
};

/// Offsets from the mesh's own vertices.
struct MorphTarget {
    std::string name;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< may be empty
};

using Triangle = std::array<u32, 3>;

/// Triangles of one material. Positions and normals are always there; any other attribute may be empty.
struct Mesh {
    u32 material = 0;
    std::vector<Triangle> triangles;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec4> tangents;  ///< bitangent = w * cross(normal, xyz)
    std::array<std::vector<glm::vec2>, 2> uvs;
    std::vector<Rgba8> colors;  ///< alpha is the part ID for outlines, unless the material blends or cuts out
    std::vector<Bone> bones;    ///< at least one: a rigid mesh follows the first
    std::vector<SkinWeights> skin;
    std::vector<MorphTarget> morphs;
    u32 piece = 0;              ///< its number among those that the file has on its node
    glm::dmat4 placement{1.0};  ///< from the file's vertices to the stored ones
};

/// What a user can name and hide.
struct Part {
    std::string name;  ///< unique in its model
    u32 node = 0;
    std::vector<Mesh> meshes;
    std::vector<float> morph_weights;  ///< at rest
    bool hidden = false;               ///< until a variant shows it
};

/// Values at rising times, in seconds. Two keys at one time make a step.
template <class T>
struct Keys {
    std::vector<float> times;
    std::vector<T> values;
};

/// A property without keys keeps its rest value.
struct NodeTrack {
    u32 node = 0;
    Keys<glm::vec3> translation;
    Keys<glm::quat> rotation;
    Keys<glm::vec3> scale;
};

struct MorphTrack {
    u32 part = 0;
    Keys<std::vector<float>> weights;
};

struct EyeTrack {
    u32 material = 0;
    Keys<u32> expression;  ///< switched, never mixed
    Keys<glm::vec2> gaze;
};

struct Clip {
    std::string name;  ///< unique in its model
    float duration = 0;
    std::vector<NodeTrack> nodes;
    std::vector<MorphTrack> morphs;
    std::vector<EyeTrack> eyes;
};

/// Another colour or another part.
struct Variant {
    std::string name;
    std::vector<Material> materials{};  ///< each replaces the material of the same name
    std::vector<u32> shown_parts{};
    std::vector<u32> hidden_parts{};
};

/// A guess or an omission that changes the picture, so whoever draws the model is told.
struct ImportRemark {
    std::string rule;  ///< its name among the findings of `check`, such as "texture-namesake"
    std::string cause;
    std::string remedy;
};

/// What the import had to leave out or put right.
struct ImportNotes {
    std::size_t points_and_lines = 0;
    std::size_t non_finite_triangles = 0;
    std::size_t non_finite_uvs = 0;
    std::size_t vertices_over_four_weights = 0;
    std::size_t unweighted_vertices = 0;
    std::size_t unnormalised_vertices = 0;
    std::size_t meshes_without_normals = 0;
    std::vector<std::string> missing_textures;  ///< replaced by stand-ins, as asked
    std::vector<ImportRemark> remarks;
};

/// An image as it is encoded, in the model's file or beside it.
struct ImageFile {
    SharedImage image;
    std::function<SharedBytes()> read;
};

struct Model {
    std::string name;      ///< the path or built-in name, for messages
    double file_size = 1;  ///< the longest side before it was scaled to 1: in metres, if the file says its unit
    std::vector<std::string> files;  ///< every file that it is made from, textures included
    std::vector<Node> nodes;
    std::vector<Part> parts;
    std::vector<Material> materials;
    std::vector<Clip> clips;
    std::vector<Variant> variants;
    ImportNotes notes;
    std::string copyright;
    std::vector<ImageFile> image_files;  ///< so that the model can be saved without encoding them again
};

}  // namespace pica200
