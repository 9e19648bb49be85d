#include "gltf/random_gltf.h"

#include <fmt/core.h>
#include <webp/encode.h>

#include <algorithm>
#include <array>

#include "gltf/packer.h"
#include "pica200/base/png.h"

namespace pica200::test {
namespace {

using Attributes = std::map<std::string, Rows>;
using Use = GltfPacker::Use;

constexpr u32 kJoints = 3;

/// Corners a, b, c, d, which make the triangles (a, b, c) and (b, d, c).
using Quad = std::array<u32, 4>;

struct QuadMesh {
    std::vector<Quad> quads;
    Attributes attributes;  ///< "weights" has one for each joint
    std::vector<Rows> targets;
};

class RandomShapes {
public:
    explicit RandomShapes(u32 seed) : random_(seed) {}

    float below(u32 limit) { return static_cast<float>(random_() % limit); }
    float fraction() { return below(256) / 255; }

    /// Bumpy, with `side` by `side` quads that are about 20 units wide.
    QuadMesh sheet(u32 side, bool deforms) {
        const Rows normals{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}};
        QuadMesh mesh{.targets = std::vector<Rows>(deforms ? 2 : 0)};
        for (u32 y = 0; y <= side; ++y) {
            for (u32 x = 0; x <= side; ++x) {
                const u32 here = y * (side + 1) + x;
                if (x < side && y < side) mesh.quads.push_back({here, here + 1, here + side + 1, here + side + 2});
                mesh.attributes["POSITION"].push_back(
                    {static_cast<float>(20 * x) + below(6), static_cast<float>(20 * y) + below(6), below(9)});
                mesh.attributes["NORMAL"].push_back(normals[random_() % normals.size()]);
                mesh.attributes["TEXCOORD"].push_back({fraction(), fraction()});
                mesh.attributes["COLOR_0"].push_back({fraction(), 1, fraction()});
                if (!deforms) continue;
                const float first = 130 + below(50);
                const float second = 1 + below(30);
                mesh.attributes["weights"].push_back({first / 255, second / 255, (255 - first - second) / 255});
                mesh.targets[0].push_back(random_() % 2 == 0 ? std::vector{below(9) - 4, below(9) - 4, below(9)}
                                                             : std::vector(3, 0.0F));
                mesh.targets[1].push_back({0, 0, 0});
            }
        }
        return mesh;
    }

    Image image() {
        Image image(8, 8);
        for (Rgba8& texel : image.pixels) texel = {static_cast<u8>(random_()), static_cast<u8>(random_()), 200, 255};
        return image;
    }

private:
    std::mt19937 random_;
};

Json json_list(const std::vector<float>& values) { return Json::array(Json::Array(values.begin(), values.end())); }

Rows rows_at(const Rows& rows, const Rows& indices) {
    Rows chosen;
    for (const std::vector<float>& index : indices) chosen.push_back(rows[static_cast<std::size_t>(index[0])]);
    return chosen;
}

Bytes lossless_webp(const Image& image) {
    u8* file = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(raw_bytes(image.pixels).data(), image.width, image.height, 4 * image.width, &file);
    Bytes bytes(file, file + size);
    WebPFree(file);
    return bytes;
}

class RandomWriter {
public:
    RandomWriter(u32 model_seed, u32 encoding_seed, bool in_one_file)
        : shapes_(model_seed), out_(encoding_seed, in_one_file) {}

    GltfFiles write() {
        out_.document["asset"] = Json::object({{"version", "2.0"}, {"copyright", "CC0"}});
        out_.use_extension("KHR_mesh_quantization");
        for (u32 joint = 0; joint < kJoints; ++joint)
            add_root(Json::object({{"name", fmt::format("joint {}", joint)}}));
        add_material();
        add_clip(add_sheet());
        add_tiles();
        // A node outside the default scene is not drawn.
        const Json other = Json::object({{"nodes", Json::array({out_.append("nodes", Json::object({{"mesh", 1}}))})}});
        if (out_.choose("scene", {"only", "second"}) == "second") out_.append("scenes", other);
        out_.document["scene"] = out_.append("scenes", Json::object({{"nodes", roots_}}));
        return out_.finish();
    }

private:
    std::size_t add_root(const Json& node) {
        const std::size_t number = out_.append("nodes", node);
        roots_.push_back(number);
        return number;
    }

    void add_material() {
        const Image image = shapes_.image();
        const std::string format = out_.choose("image format", {"png", "webp"});
        const Json source = Json::object(
            {{"source",
              out_.append("images", out_.image(format == "png" ? encode_png(image) : lossless_webp(image), format))}});
        if (format == "webp") out_.use_extension("EXT_texture_webp");
        out_.append("textures", format == "png"
                                    ? source
                                    : Json::object({{"extensions", Json::object({{"EXT_texture_webp", source}})}}));

        uv_set_ = std::stoi(out_.choose("UV set", {"0", "1", "2"}));
        Json map = Json::object({{"index", 0}});
        out_.use_extension("KHR_texture_transform");
        Json& transform = map["extensions"]["KHR_texture_transform"];
        transform = Json::object({{"offset", json_list({shapes_.fraction(), 0})}, {"rotation", shapes_.fraction()}});
        (out_.choose("texCoord", {"map", "transform"}) == "map" ? map : transform)["texCoord"] = uv_set_;

        const Json color = json_list({1, 0.5F + shapes_.fraction() / 2, 1, 1});
        Json material;
        if (out_.choose("material", {"metallic", "glossy"}) == "metallic") {
            material["pbrMetallicRoughness"] = Json::object({{"baseColorFactor", color}, {"baseColorTexture", map}});
        } else {
            out_.use_extension("KHR_materials_pbrSpecularGlossiness");
            material["extensions"]["KHR_materials_pbrSpecularGlossiness"] =
                Json::object({{"diffuseFactor", color}, {"diffuseTexture", map}});
        }
        out_.append("materials", material);
    }

    /// In any of the slots of one set or two.
    void spread_weights(Attributes& attributes) {
        const std::size_t sets = std::stoul(out_.choose("weight sets", {"1", "2"}));
        for (const std::vector<float>& weights : attributes["weights"]) {
            std::vector<float> slots(8 * sets);
            for (u32 joint = 0; joint < kJoints; ++joint) {
                std::size_t slot = out_.random() % (4 * sets);
                while (slots[4 * sets + slot] != 0) slot = (slot + 1) % (4 * sets);
                slots[slot] = static_cast<float>((joint + kJoints - first_joint_) % kJoints);
                slots[4 * sets + slot] = weights[joint];
            }
            for (std::size_t i = 0; i < 2 * sets; ++i)
                attributes[fmt::format("{}_{}", i < sets ? "JOINTS" : "WEIGHTS", i % sets)].emplace_back(
                    &slots[4 * i], &slots[4 * i] + 4);
        }
        attributes.erase("weights");
    }

    Attributes file_attributes(Attributes attributes) {
        const Rows uvs = attributes.extract("TEXCOORD").mapped();
        for (int set = 0; set <= uv_set_; ++set)
            attributes[fmt::format("TEXCOORD_{}", set)] = set == uv_set_ ? uvs : Rows(uvs.size(), {0, 1});
        if (out_.choose("colour", {"rgb", "rgba"}) == "rgba")
            for (std::vector<float>& color : attributes["COLOR_0"]) color.push_back(1);
        spread_weights(attributes);
        return attributes;
    }

    static std::vector<std::string> types_for(const std::string& topic) {
        if (topic == "POSITION") return {"float", "u8", "i8", "u16", "i16"};
        if (topic == "NORMAL" || topic == "rotation") return {"float", "i8 normalized", "i16 normalized"};
        if (topic == "JOINTS") return {"u8", "u16"};
        if (topic == "indices") return {"u8", "u16", "u32"};
        if (topic == "offsets") return {"float", "i8", "i16"};
        if (topic == "times" || topic == "translation" || topic == "scale" || topic == "matrices") return {"float"};
        return {"float", "u8 normalized", "u16 normalized"};
    }

    std::size_t store(const std::string& topic, const Rows& rows, Use use = Use::Other) {
        return out_.accessor(topic, rows, types_for(topic), use);
    }

    std::size_t add_mesh(QuadMesh mesh) {
        const std::string way = out_.choose("triangles", {"list", "no indices", "strip", "fans", "draco"});
        std::vector<Rows> lists(way == "fans" ? 0 : 1);
        for (const auto [a, b, c, d] : mesh.quads) {
            if (way == "fans") lists.emplace_back();
            const auto corners = way == "fans"    ? std::vector{c, a, b, d}
                                 : way == "strip" ? std::vector{a, a, a, b, c, d, d, d}
                                                  : std::vector{a, b, c, b, d, c};
            for (const u32 corner : corners) lists.back().push_back({static_cast<float>(corner)});
        }
        Attributes attributes = file_attributes(mesh.attributes);
        if (way == "no indices") {
            for (auto& attribute : attributes) attribute.second = rows_at(attribute.second, lists[0]);
            for (Rows& target : mesh.targets) target = rows_at(target, lists[0]);
        }
        Json primitive = Json::object({{"material", 0}, {"mode", way == "strip" ? 5 : way == "fans" ? 6 : 4}});
        for (const Rows& target : mesh.targets)
            primitive["targets"].push_back(Json::object({{"POSITION", store("offsets", target, Use::Vertices)}}));
        const bool packed = way == "draco" && out_.draco(primitive, lists[0], attributes);
        for (const auto& [name, rows] : packed ? Attributes() : attributes)
            primitive["attributes"][name] = store(name.substr(0, name.find('_')), rows, Use::Vertices);
        Json primitives;
        for (const Rows& list : lists) {
            if (!packed && way != "no indices") primitive["indices"] = store("indices", list, Use::Indices);
            primitives.push_back(primitive);
        }
        return out_.append("meshes", Json::object({{"primitives", primitives}}));
    }

    std::size_t add_sheet() {
        first_joint_ = out_.random() % kJoints;
        Json skin;
        for (u32 i = 0; i < kJoints; ++i) skin["joints"].push_back((first_joint_ + i) % kJoints);
        if (out_.choose("bind matrices", {"none", "given"}) == "given")
            skin["inverseBindMatrices"] =
                store("matrices", Rows(kJoints, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}));
        Json node = Json::object(
            {{"name", "sheet"}, {"mesh", add_mesh(shapes_.sheet(3, true))}, {"skin", out_.append("skins", skin)}});
        const Json weights = json_list({0.5F + shapes_.fraction(), 1});
        const bool on_node = out_.choose("morph weights", {"mesh", "node"}) == "node";
        out_.document["meshes"].edit_items()[0]["weights"] = on_node ? json_list({0.25, 0}) : weights;
        if (on_node) node["weights"] = weights;
        return add_root(node);
    }

    void add_clip(std::size_t sheet) {
        Json clip = Json::object({{"name", "move"}});
        const auto add_channel = [&](std::size_t node, const std::string& path, const Rows& values) {
            const std::size_t sampler = clip["samplers"].edit_items().size();
            const Json target = Json::object({{"node", node}, {"path", path}});
            clip["channels"].push_back(Json::object({{"sampler", sampler}, {"target", target}}));
            clip["samplers"].push_back(
                Json::object({{"input", store("times", {{0}, {1}})}, {"output", store(path, values)}}));
        };
        add_channel(0, "translation", {{0, 0, 0}, {shapes_.below(30), shapes_.below(30), 0}});
        add_channel(1, "rotation", {{0, 0, 0, 1}, {0, 0, 1, 0}});
        add_channel(2, "scale", {{1, 1, 1}, {1, 1 + shapes_.fraction(), 1}});
        add_channel(sheet, "weights", {{shapes_.fraction()}, {0}, {1}, {1}});
        out_.append("animations", clip);
    }

    /// As it is; half turned and twice as wide; and mirrored.
    void add_tiles() {
        const Json tile = Json::object({{"mesh", add_mesh(shapes_.sheet(1, false))}});
        const Rows moves{{90, shapes_.below(20), 0}, {150, 70 + shapes_.below(9), 0}, {150, shapes_.below(20), 0}};
        const Rows turns{{0, 0, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}};
        const Rows sizes{{1, 1, 1}, {2, 1, 1}, {-1, 1, 1}};
        const std::string way = out_.choose("copies", {"instancing", "properties", "matrix", "parent"});
        for (std::size_t i = 0; i < (way == "instancing" ? 1 : moves.size()); ++i) {
            Json node = tile;
            if (way == "instancing") {
                out_.use_extension("EXT_mesh_gpu_instancing");
                node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] =
                    Json::object({{"TRANSLATION", store("translation", moves)},
                                  {"ROTATION", store("rotation", turns)},
                                  {"SCALE", store("scale", sizes)}});
            } else if (way == "matrix") {
                const float turn = turns[i][2] == 1 ? -1 : 1;
                node["matrix"] =
                    json_list({turn * sizes[i][0], 0, 0, 0, 0, turn, 0, 0, 0, 0, 1, 0, moves[i][0], moves[i][1], 0, 1});
            } else {
                node["scale"] = json_list(sizes[i]);
                if (way == "parent") node = Json::object({{"children", Json::array({out_.append("nodes", node)})}});
                node.merge(Json::object({{"translation", json_list(moves[i])}, {"rotation", json_list(turns[i])}}));
            }
            add_root(node);
        }
    }

    RandomShapes shapes_;
    GltfPacker out_;
    Json roots_;
    int uv_set_ = 0;
    u32 first_joint_ = 0;  ///< the skin lists its joints in a ring from this one
};

}  // namespace

GltfFiles random_gltf(u32 model_seed, u32 encoding_seed, bool in_one_file) {
    return RandomWriter(model_seed, encoding_seed, in_one_file).write();
}

}  // namespace pica200::test
