#include "pica200/assets/import/gltf/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/gltf/compression.h"
#include "pica200/assets/import/model_file.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// Those that a file may require. Blender requires KHR_lights_punctual, though a scene's lights take their place here.
constexpr std::array<std::string_view, 15> kKnownExtensions{"EXT_mesh_gpu_instancing",
                                                            kMeshoptExtension,
                                                            "EXT_texture_webp",
                                                            kDracoExtension,
                                                            "KHR_lights_punctual",
                                                            "KHR_materials_emissive_strength",
                                                            "KHR_materials_pbrSpecularGlossiness",
                                                            "KHR_materials_unlit",
                                                            "KHR_materials_variants",
                                                            "KHR_mesh_quantization",
                                                            "KHR_texture_transform",
                                                            "KHR_xmp_json_ld",
                                                            "VRM",
                                                            "VRMC_materials_mtoon",
                                                            "VRMC_vrm"};

void require_readable(const GltfValue& root) {
    const std::string_view version = root["asset"]["minVersion"].text(root["asset"]["version"].text());
    if (version.empty()) refuse_damaged("it is not glTF: it has no \"asset\" with a \"version\"");
    if (root["asset"]["minVersion"] ? version != "2.0" : version != "2" && !version.starts_with("2."))
        throw Error({.cause = fmt::format("it needs a reader of glTF {}", version), .remedy = "export it as glTF 2.0"});
    for (const GltfValue& extension : root["extensionsRequired"].items()) {
        const std::string_view name = extension.text();
        const bool left_out = name == kDracoExtension && !has_draco();
        if (!left_out && std::ranges::find(kKnownExtensions, name) != kKnownExtensions.end()) continue;
        throw Error({.cause = fmt::format("it requires the extension {}, which {} cannot read", name,
                                          left_out ? "this build" : "pica200"),
                     .remedy = name == "KHR_texture_basisu" ? "export it with PNG, JPEG or WebP textures"
                                                            : "export it without that extension"});
    }
}

std::optional<Bytes> from_base64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr u8 kNoDigit = 0xFF;
    std::array<u8, 256> values{};
    values.fill(kNoDigit);
    for (std::size_t i = 0; i < kDigits.size(); ++i) values[kDigits[i]] = static_cast<u8>(i);
    Bytes bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    u32 pending = 0;
    int bits = 0;
    for (const char letter : text.substr(0, text.find('='))) {
        const u8 value = values[static_cast<u8>(letter)];
        if (value == kNoDigit && (letter == '\n' || letter == '\r')) continue;
        if (value == kNoDigit) return std::nullopt;
        pending = (pending & 0xFF) << 6 | value;
        bits += 6;
        if (bits >= 8) bytes.push_back(static_cast<u8>(pending >> (bits -= 8)));
    }
    return bytes;
}

}  // namespace

std::optional<Bytes> inline_data(const GltfValue& uri) {
    constexpr std::string_view kMark = ";base64,";
    const std::string_view text = uri.text();
    if (!text.starts_with("data:")) return std::nullopt;
    const std::size_t mark = text.find(kMark);
    std::optional<Bytes> bytes =
        mark == std::string_view::npos ? std::nullopt : from_base64(text.substr(mark + kMark.size()));
    if (!bytes) uri.fail("holds data that is not base64");
    return bytes;
}

GltfDocument::GltfDocument(ByteView content, Path path, std::size_t unpacked_limit)
    : path_(std::move(path)),
      unpacked_limit_(unpacked_limit),
      chunks_(split_glb(content).value_or(GlbChunks{text_of(content), {}})) {
    chunks_.text = utf8_text(chunks_.text);
    simdjson::dom::parser parser;
    simdjson::dom::element element;
    const simdjson::error_code failure =
        parser.parse_into_document(parsed_, chunks_.text.data(), chunks_.text.size()).get(element);
    if (failure != simdjson::SUCCESS)
        refuse_damaged(fmt::format("it is not valid glTF: {}", simdjson::error_message(failure)));
    // Every value of the document may come to be held as a GltfValue.
    reserve(std::ranges::count(chunks_.text, ','), sizeof(GltfValue));
    root = GltfValue(element);
    require_readable(root);
    accessors = root["accessors"].items();
    views = root["bufferViews"].items();
    nodes = root["nodes"].items();
    meshes = root["meshes"].items();
    for (const GltfValue& buffer : root["buffers"].items()) buffers_.push_back(read_buffer(buffer));
    for (std::size_t i = 0; i < views.size(); ++i)
        if (const GltfValue packed = views[i].extension(kMeshoptExtension))
            unpacked_views_[i] = unpack_meshopt(*this, packed, range_of(packed));
}

ByteView GltfDocument::read_buffer(const GltfValue& buffer) {
    const std::string_view uri = buffer["uri"].text();
    const bool in_chunk = uri.empty() && buffers_.empty();
    if (buffer.extension(kMeshoptExtension)["fallback"].flag() || (uri.empty() && !in_chunk)) return {};
    ByteView bytes = chunks_.buffer;
    std::string_view name = "its buffer";
    if (std::optional<Bytes> data = inline_data(buffer["uri"])) {
        bytes = inline_buffers_.emplace_back(std::move(*data));
    } else if (!in_chunk) {
        const FileSearch search = path_.empty() ? FileSearch{} : search_beside(path_, uri);
        if (!search.found) refuse_missing(NamedFile::Buffer, uri, search.tried);
        if (search.is_guess) guesses_[uri] = *search.found;
        Bytes& file = files_[*search.found];
        if (file.empty()) file = read_model_file(*search.found);
        reserve(file.size(), 1);
        bytes = file;
        name = uri;
    }
    const std::size_t declared = buffer["byteLength"].whole(bytes.size());
    if (bytes.size() < declared)
        refuse_damaged(fmt::format("{} is truncated: it has {} of its {} bytes", name, bytes.size(), declared));
    return bytes;
}

void GltfDocument::note_files(Model& model) const {
    model.files.push_back(path_.string());
    for (const auto& file : files_) model.files.push_back(file.first.string());
    for (const auto& [uri, file] : guesses_) remark_on_guess("file-namesake", uri, file.string(), model);
}

ByteView GltfDocument::range_of(const GltfValue& view) const {
    const ByteView buffer = buffers_[view["buffer"].index_below(buffers_.size())];
    const std::size_t offset = view["byteOffset"].whole(0);
    const std::size_t length = view["byteLength"].whole();
    if (offset > buffer.size() || length > buffer.size() - offset) view.fail("lies outside its buffer");
    return buffer.subspan(offset, length);
}

ByteView GltfDocument::view(const GltfValue& number) const {
    const u32 index = number.index_below(views.size());
    const auto unpacked = unpacked_views_.find(index);
    return unpacked != unpacked_views_.end() ? unpacked->second : range_of(views[index]);
}

void GltfDocument::reserve(std::size_t count, std::size_t bytes_each) const {
    const bool fits = count <= unpacked_limit_ / std::max<std::size_t>(bytes_each, 1);
    if (fits && (unpacked_bytes_ += count * bytes_each) <= unpacked_limit_) return;
    throw Error(
        {.cause = fmt::format("its data would unpack to more than the limit of {} MiB", unpacked_limit_ / kMebibyte),
         .remedy = "export fewer vertices, morph targets, instances or keys"});
}

}  // namespace pica200
