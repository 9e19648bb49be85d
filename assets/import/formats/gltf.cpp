#include <fmt/core.h>

#include <algorithm>

#include "pica200/assets/glb.h"
#include "pica200/assets/import/formats/gltf_document.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

void require_plain_data(GltfValue root) {
    for (const GltfValue extension : gltf_list(root, "extensionsRequired")) {
        const std::string_view name = extension;
        if (name.ends_with("_meshopt_compression") || name == "KHR_mesh_quantization" || name == "KHR_texture_basisu" ||
            name == "EXT_texture_webp") {
            throw Error({.cause = fmt::format("it is compressed with {}, which cannot be read", name),
                         .remedy = "export it without compression, with PNG or JPEG textures"});
        }
    }
}

std::size_t triangles_of(const GltfDocument& document, GltfValue mesh) {
    constexpr u64 kTriangleList = 4;
    std::size_t triangles = 0;
    for (const GltfValue primitive : gltf_list(mesh, "primitives")) {
        const u64 unnamed = gltf_value_or<u64>(primitive["attributes"], "POSITION", document.accessors.size());
        const u64 accessor = gltf_value_or(primitive, "indices", unnamed);
        if (accessor >= document.accessors.size()) continue;
        const u64 count = document.accessors[accessor]["count"];
        triangles += gltf_value_or(primitive, "mode", kTriangleList) == kTriangleList ? count / 3 : count;
        require_few_triangles(triangles);
    }
    return triangles;
}

/// Assimp would run out of stack or memory before the limits could be checked.
void require_within_limits(const GltfDocument& document) {
    std::vector<std::size_t> mesh_triangles;
    for (const GltfValue mesh : gltf_list(document.root, "meshes"))
        mesh_triangles.push_back(triangles_of(document, mesh));
    const std::size_t none = document.nodes.size();
    std::vector<std::size_t> parents(document.nodes.size(), none);
    std::size_t triangles = 0;
    for (std::size_t node = 0; node < parents.size(); ++node) {
        const u64 mesh = gltf_value_or<u64>(document.nodes[node], "mesh", mesh_triangles.size());
        if (mesh < mesh_triangles.size()) require_few_triangles(triangles += mesh_triangles[mesh]);
        for (const GltfValue child : gltf_list(document.nodes[node], "children")) {
            const u64 number = child;
            if (number >= none || parents[number] != none) refuse_damaged("its nodes do not form a tree");
            parents[number] = node;
        }
    }
    for (std::size_t node = 0; node < parents.size(); ++node) {
        std::size_t depth = 0;
        for (std::size_t above = node; above != none; above = parents[above]) require_shallow(++depth);
    }
}

/// Writes the document again without its animations, and with the accessors and views that only they use left empty.
class GltfReducer {
public:
    explicit GltfReducer(const GltfDocument& document)
        : document_(document), kept_accessors_(document.accessors.size()), kept_views_(document.views.size()) {
        for (const GltfValue skin : gltf_list(document.root, "skins")) keep(skin["inverseBindMatrices"]);
        for (const GltfValue image : gltf_list(document.root, "images")) mark(image["bufferView"], kept_views_);
        for (const GltfValue mesh : gltf_list(document.root, "meshes"))
            for (const GltfValue primitive : gltf_list(mesh, "primitives")) keep_primitive(primitive);
    }

    std::string text() {
        text_ = "{";
        for (const auto [key, value] : simdjson::dom::object(document_.root)) {
            if (key == "animations" || key == "extras") continue;
            add_key(key);
            if (key == "nodes") {
                add_list(document_.nodes, [&](std::size_t i) { add_node(i); });
            } else if (key == "accessors" || key == "bufferViews") {
                const auto& items = key == "accessors" ? document_.accessors : document_.views;
                const auto& kept = key == "accessors" ? kept_accessors_ : kept_views_;
                add_list(items, [&](std::size_t i) { text_ += kept[i] ? simdjson::minify(items[i]) : "0"; });
            } else {
                text_ += simdjson::minify(value);
            }
        }
        return std::move(text_ += '}');
    }

private:
    using MaybeValue = simdjson::simdjson_result<GltfValue>;

    static bool mark(const MaybeValue& number, std::vector<bool>& kept) {
        if (!number.is_uint64() || u64{number} >= kept.size()) return false;
        return kept[u64{number}] = true;
    }

    void keep(const MaybeValue& number) {
        if (!mark(number, kept_accessors_)) return;
        const GltfValue accessor = document_.accessors[u64{number}];
        for (const char* view : {"/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"})
            mark(accessor.at_pointer(view), kept_views_);
    }

    void keep_primitive(GltfValue primitive) {
        keep(primitive["indices"]);
        mark(primitive["extensions"]["KHR_draco_mesh_compression"]["bufferView"], kept_views_);
        std::vector<GltfValue> attribute_sets = gltf_list(primitive, "targets");
        attribute_sets.push_back(primitive["attributes"]);
        for (const GltfValue attributes : attribute_sets)
            for (const auto attribute : simdjson::dom::object(attributes)) keep(GltfValue(attribute.value));
    }

    void add_key(std::string_view key) {
        if (key.find_first_of("\"\\") != std::string_view::npos) refuse_damaged("it has a property that glTF does not");
        text_ += fmt::format("{}\"{}\":", text_.back() == '{' ? "" : ",", key);
    }

    void add_list(const std::vector<GltfValue>& items, const std::function<void(std::size_t)>& add_item) {
        text_ += '[';
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (i > 0) text_ += ',';
            add_item(i);
        }
        text_ += ']';
    }

    void add_node(std::size_t number) {
        text_ += fmt::format(R"({{"name":"{}")", number);
        for (const auto [key, value] : simdjson::dom::object(document_.nodes[number])) {
            if (key == "name" || key == "extras") continue;
            add_key(key);
            text_ += simdjson::minify(value);
        }
        text_ += '}';
    }

    const GltfDocument& document_;
    std::vector<bool> kept_accessors_;
    std::vector<bool> kept_views_;
    std::string text_;
};

std::optional<GltfFile> read_gltf_chunks(const GlbChunks& chunks, bool binary, const ReadNamedFile& read_named) {
    simdjson::dom::parser parser;
    const GltfValue root = parser.parse(chunks.text.data(), chunks.text.size());
    if (root["accessors"].is_object()) return std::nullopt;
    require_plain_data(root);
    GltfDocument document(root, chunks.buffer, read_named);
    require_within_limits(document);

    const std::string text = GltfReducer(document).text();
    GltfFile gltf{.reduced = binary ? join_glb({text, chunks.buffer}) : Bytes(text.begin(), text.end()),
                  .clips = read_gltf_clips(document)};
    for (const GltfValue node : document.nodes)
        gltf.node_names.emplace_back(gltf_value_or<std::string_view>(node, "name", ""));
    return gltf;
}

}  // namespace

std::optional<GltfFile> read_gltf(ByteView file, bool binary, const ReadNamedFile& read_named) {
    const std::optional<GlbChunks> chunks = binary ? split_glb(file) : GlbChunks{text_of(file), {}};
    try {
        return chunks ? read_gltf_chunks(*chunks, binary, read_named) : std::nullopt;
    } catch (const simdjson::simdjson_error& error) {
        refuse_damaged(fmt::format("it is not valid glTF: {}", error.what()));
    }
}

}  // namespace pica200
