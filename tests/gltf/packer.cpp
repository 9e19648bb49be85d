#include "gltf/packer.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#ifdef PICA200_DRACO
#include <draco/compression/encode.h>
#endif

namespace pica200::test {
namespace {

void append_integer(Bytes& bytes, i64 value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) bytes.push_back(static_cast<u8>(value >> 8 * i));
}

std::string base64_of(const Bytes& bytes) {
    std::string text;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
        const int pair = bytes[bit / 8] << 8 | (bit / 8 + 1 < bytes.size() ? bytes[bit / 8 + 1] : 0);
        const int digit = pair >> (10 - bit % 8) & 63;
        text += static_cast<char>(digit < 26   ? 'A' + digit
                                  : digit < 52 ? 'a' + digit - 26
                                  : digit < 62 ? '0' + digit - 52
                                               : "+/"[digit - 62]);
    }
    return text + std::string((4 - text.size() % 4) % 4, '=');
}

Json accessor_head(const Rows& rows, int component_type) {
    const std::size_t width = rows[0].size();
    return Json::object({{"componentType", component_type},
                         {"count", rows.size()},
                         {"type", width == 1    ? "SCALAR"
                                  : width == 16 ? "MAT4"
                                                : fmt::format("VEC{}", width)}});
}

}  // namespace

struct GltfPacker::Component {
    explicit Component(const std::string& name)
        : is_float(name == "float"),
          is_signed(name[0] == 'i'),
          normalized(name.ends_with("normalized")),
          size(name[1] == '8'   ? 1
               : name[1] == '1' ? 2
                                : 4) {}

    [[nodiscard]] int code() const {
        return is_float ? 5126 : size == 4 ? 5125 : (size == 1 ? 5120 : 5122) + (is_signed ? 0 : 1);
    }

    [[nodiscard]] Bytes stored(const Rows& rows, std::size_t stride) const {
        const double one = normalized ? (1 << (8 * size - (is_signed ? 1 : 0))) - 1 : 1;
        Bytes bytes;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (const float value : rows[i])
                append_integer(bytes, is_float ? std::bit_cast<u32>(value) : std::llround(value * one), size);
            if (stride > 0) bytes.resize((i + 1) * stride, 0xAB);
        }
        return bytes;
    }

    bool is_float;
    bool is_signed;
    bool normalized;
    std::size_t size;
};

GltfPacker::GltfPacker(u32 seed, bool in_one_file) : random(seed), in_one_file_(in_one_file), first_buffer_(4) {
    append("buffers", Json::object());
}

std::string GltfPacker::choose(const std::string& topic, const std::vector<std::string>& ways) {
    const std::string& way = ways[random() % ways.size()];
    for (const std::string& other : ways) written_.offered.insert(fmt::format("{}: {}", topic, other));
    written_.choices.insert(fmt::format("{}: {}", topic, way));
    return way;
}

std::size_t GltfPacker::append(std::string_view list, Json item) {
    document[list].push_back(std::move(item));
    return document[list].items().size() - 1;
}

void GltfPacker::use_extension(const std::string& name) {
    for (const char* list : {"extensionsUsed", "extensionsRequired"})
        if (std::ranges::count(document[list].edit_items(), Json(name)) == 0) append(list, name);
}

std::string GltfPacker::uri_of(const Bytes& bytes, const std::string& extension, const std::string& way) {
    if (way != "file" || in_one_file_) {
        const std::string type = extension == "bin" ? "application/octet-stream" : "image/" + extension;
        return fmt::format("data:{};base64,{}", type, base64_of(bytes));
    }
    const std::size_t number = written_.files.size();
    written_.files[fmt::format("é #{}.{}", number, extension)] = bytes;
    return fmt::format("%C3%A9%20%23{}.{}", number, extension);
}

Json GltfPacker::range_of(const Bytes& bytes) {
    Json range = Json::object({{"buffer", 0}, {"byteLength", bytes.size()}});
    if (const std::string way = choose("buffer", {"first", "first", "first", "data", "file"}); way != "first") {
        range["buffer"] =
            append("buffers", Json::object({{"byteLength", bytes.size()}, {"uri", uri_of(bytes, "bin", way)}}));
        return range;
    }
    range["byteOffset"] = first_buffer_.size();
    first_buffer_.insert(first_buffer_.end(), bytes.begin(), bytes.end());
    first_buffer_.resize(round_up<std::size_t>(first_buffer_.size(), 4));
    return range;
}

std::size_t GltfPacker::view(const Bytes& bytes, std::size_t stride) {
    Json range = range_of(bytes);
    if (stride > 0) range["byteStride"] = stride;
    return append("bufferViews", range);
}

std::size_t GltfPacker::meshopt_view(const Rows& rows, const Component& component, Use use) {
    const std::size_t stride =
        use == Use::Indices ? component.size : round_up<std::size_t>(rows[0].size() * component.size, 4);
    const auto all_whole = [](const std::vector<float>& row) {
        return std::ranges::all_of(row, [](float x) { return x == std::floor(x); });
    };
    const bool filtered = component.is_float && std::ranges::all_of(rows, all_whole) &&
                          choose("meshopt filter", {"none", "exponential"}) != "none";
    Bytes plain = (filtered ? Component("i32") : component).stored(rows, stride);
    for (std::size_t i = 3; filtered && i < plain.size(); i += 4) plain[i] = 0;  // the exponent, above a 24-bit number
    Bytes packed(meshopt_encodeVertexBufferBound(rows.size(), 256));
    if (use == Use::Indices) {
        std::vector<u32> indices;
        for (const std::vector<float>& row : rows) indices.push_back(static_cast<u32>(row[0]));
        meshopt_encodeIndexVersion(1);
        packed.resize(meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), indices.size()));
    } else {
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), plain.data(), rows.size(), stride));
    }
    use_extension("EXT_meshopt_compression");
    Json extension = range_of(packed);
    extension.merge(Json::object({{"count", rows.size()},
                                  {"byteStride", stride},
                                  {"mode", use == Use::Indices ? "INDICES" : "ATTRIBUTES"},
                                  {"filter", filtered ? "EXPONENTIAL" : "NONE"}}));
    Json fallback = Json::object({{"byteLength", plain.size()}});
    Json range = fallback;
    fallback["extensions"]["EXT_meshopt_compression"]["fallback"] = true;
    range["buffer"] = append("buffers", fallback);
    range["extensions"]["EXT_meshopt_compression"] = extension;
    if (use == Use::Vertices) range["byteStride"] = stride;
    return append("bufferViews", range);
}

void GltfPacker::store_densely(Json& accessor, const Rows& rows, const Component& component, Use use) {
    const std::size_t element = rows[0].size() * component.size;
    const bool packable = use == Use::Vertices || (use == Use::Indices ? component.size > 1 : element % 4 == 0);
    const std::string way = choose("layout", {"tight", "spread", "meshopt"});
    if (way == "meshopt" && packable) {
        accessor["bufferView"] = meshopt_view(rows, component, use);
        return;
    }
    // Only vertices may have a stride, and theirs is a multiple of 4.
    const std::size_t gap = way == "spread" ? 4 + random() % 3 * 4 : 0;
    const std::size_t stride = use == Use::Vertices ? round_up<std::size_t>(element, 4) + gap : element;
    Bytes bytes = component.stored(rows, stride);
    bytes.resize(bytes.size() - (stride - element));
    bytes.insert(bytes.begin(), gap, 0xCD);
    accessor["bufferView"] = view(bytes, stride == element ? 0 : stride);
    accessor["byteOffset"] = gap;
}

std::size_t GltfPacker::accessor(const std::string& topic, const Rows& rows, const std::vector<std::string>& types,
                                 Use use) {
    const Component component(choose(topic, types));
    Json accessor = accessor_head(rows, component.code());
    if (component.normalized) accessor["normalized"] = true;
    for (std::size_t i = 0; (topic == "POSITION" || topic == "times") && i < rows[0].size(); ++i) {
        const auto [low, high] = std::ranges::minmax(rows, {}, [&](const std::vector<float>& row) { return row[i]; });
        accessor["min"].push_back(low[i]);
        accessor["max"].push_back(high[i]);
    }
    const std::string way = choose("accessor", {"dense", "dense", "sparse", "sparse over zeros"});
    Rows base = rows;
    for (std::vector<float>& row : base)
        if (way == "sparse over zeros" || (way == "sparse" && random() % 3 == 0)) std::ranges::fill(row, 0.0F);
    if (way != "sparse over zeros") store_densely(accessor, base, component, use);
    Rows places;
    Rows values;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i] == base[i]) continue;
        places.push_back({static_cast<float>(i)});
        values.push_back(rows[i]);
    }
    if (!places.empty()) {
        const Component index(choose("sparse indices", {"u8", "u16", "u32"}));
        accessor["sparse"] = Json::object(
            {{"count", places.size()},
             {"indices",
              Json::object({{"bufferView", view(index.stored(places, 0))}, {"componentType", index.code()}})},
             {"values", Json::object({{"bufferView", view(component.stored(values, 0))}})}});
    }
    return append("accessors", accessor);
}

#ifdef PICA200_DRACO
bool GltfPacker::draco(Json& primitive, const Rows& indices, const std::map<std::string, Rows>& attributes) {
    draco::Mesh mesh;
    mesh.set_num_points(static_cast<u32>(attributes.at("POSITION").size()));
    const auto point = [&](std::size_t i) { return draco::PointIndex(static_cast<u32>(indices[i][0])); };
    for (std::size_t i = 0; i < indices.size(); i += 3) mesh.AddFace({point(i), point(i + 1), point(i + 2)});
    Json extension;
    for (const auto& [name, rows] : attributes) {
        const bool fraction = name.starts_with("COLOR") || name.starts_with("WEIGHTS");
        const Component component(name.starts_with("JOINTS") ? "u8" : fraction ? "u8 normalized" : "float");
        const std::size_t stride = rows[0].size() * component.size;
        draco::GeometryAttribute shape;
        shape.Init(name == "POSITION" ? draco::GeometryAttribute::POSITION : draco::GeometryAttribute::GENERIC, nullptr,
                   static_cast<u8>(rows[0].size()), component.is_float ? draco::DT_FLOAT32 : draco::DT_UINT8, false,
                   static_cast<i64>(stride), 0);
        draco::PointAttribute& attribute = *mesh.attribute(mesh.AddAttribute(shape, true, mesh.num_points()));
        attribute.buffer()->Write(0, component.stored(rows, 0).data(), rows.size() * stride);
        extension["attributes"][name] = attribute.unique_id();
        Json accessor = accessor_head(rows, component.code());
        accessor["normalized"] = fraction;
        primitive["attributes"][name] = append("accessors", accessor);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);  // which keeps the order that morph targets rely on
    draco::EncoderBuffer packed;
    if (!encoder.EncodeMeshToBuffer(mesh, &packed).ok()) throw std::logic_error("Draco refuses the mesh");
    extension["bufferView"] = view(Bytes(packed.data(), packed.data() + packed.size()));
    use_extension("KHR_draco_mesh_compression");
    primitive["extensions"]["KHR_draco_mesh_compression"] = extension;
    primitive["indices"] = append("accessors", accessor_head(indices, Component("u16").code()));
    return true;
}
#else
bool GltfPacker::draco(Json& /*primitive*/, const Rows& /*indices*/,
                       const std::map<std::string, Rows>& /*attributes*/) {
    return false;
}
#endif

Json GltfPacker::image(const Bytes& file, const std::string& extension) {
    const std::string way = choose("image", {"view", "data", "file"});
    if (way != "view") return Json::object({{"uri", uri_of(file, extension, way)}});
    return Json::object({{"bufferView", view(file)}, {"mimeType", "image/" + extension}});
}

GltfFiles GltfPacker::finish() {
    const std::string container = choose("container", {"gltf", "glb", "vrm"});
    written_.model = "model." + container;
    Json& first = document["buffers"].edit_items()[0];
    first["byteLength"] = first_buffer_.size();
    if (container == "gltf") first["uri"] = uri_of(first_buffer_, "bin", choose("first buffer", {"data", "file"}));
    std::string text = document.dump();
    Bytes& file = written_.files[written_.model];
    if (container == "gltf") {
        file.assign(text.begin(), text.end());
        return written_;
    }
    text.resize(round_up<std::size_t>(text.size(), 4), ' ');
    const auto add_chunk = [&](u32 type, ByteView content) {
        append_integer(file, std::ssize(content), 4);
        append_integer(file, type, 4);
        file.insert(file.end(), content.begin(), content.end());
    };
    add_chunk(0x4E4F534A, bytes_of(text));
    add_chunk(0x004E4942, first_buffer_);
    if (choose("chunks", {"two", "one more"}) != "two") add_chunk(0x12345678, bytes_of("more"));
    Bytes header{'g', 'l', 'T', 'F', 2, 0, 0, 0};
    append_integer(header, std::ssize(file) + 12, 4);
    file.insert(file.begin(), header.begin(), header.end());
    return written_;
}

}  // namespace pica200::test
