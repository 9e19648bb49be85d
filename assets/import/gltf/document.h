// A parsed glTF 2 file and the bytes of its buffers.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <optional>

#include "pica200/assets/glb.h"
#include "pica200/assets/import/gltf/value.h"
#include "pica200/assets/load.h"
#include "pica200/base/files.h"

namespace pica200 {

inline constexpr std::string_view kMeshoptExtension = "EXT_meshopt_compression";
inline constexpr std::string_view kDracoExtension = "KHR_draco_mesh_compression";

class GltfDocument {
public:
    /// `content` is text or binary glTF, and must outlive the document. With an empty `path` it may name no file.
    GltfDocument(ByteView content, Path path, std::size_t unpacked_limit = kMaxUnpackedBytes);

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::string_view text() const { return chunks_.text; }
    /// Adds the files that were read to the model's, and remarks on any that had to be searched for.
    void note_files(Model& model) const;

    /// Empty for a buffer that only stands for what meshopt unpacks.
    [[nodiscard]] const std::vector<ByteView>& buffers() const { return buffers_; }
    /// The unpacked bytes of the buffer view that `number` names.
    [[nodiscard]] ByteView view(const GltfValue& number) const;

    /// To be called before memory is taken for what a count or a repeated use asks for. Throws Error past the limit.
    void reserve(std::size_t count, std::size_t bytes_each) const;

    GltfValue root;
    std::vector<GltfValue> accessors;
    std::vector<GltfValue> views;
    std::vector<GltfValue> nodes;
    std::vector<GltfValue> meshes;

private:
    ByteView read_buffer(const GltfValue& buffer);
    [[nodiscard]] ByteView range_of(const GltfValue& view) const;

    Path path_;
    std::size_t unpacked_limit_;
    mutable std::atomic<std::size_t> unpacked_bytes_ = 0;
    GlbChunks chunks_;
    simdjson::dom::document parsed_;
    std::map<Path, Bytes> files_;
    std::map<std::string_view, Path> guesses_;  ///< by the URI that did not lead there
    std::deque<Bytes> inline_buffers_;
    std::vector<ByteView> buffers_;
    std::map<std::size_t, Bytes> unpacked_views_;
};

/// The item of `list` that `number` names.
inline const GltfValue& gltf_item(const std::vector<GltfValue>& list, const GltfValue& number) {
    return list[number.index_below(list.size())];
}

/// The content of a "data:" URI. Nothing if the URI names a file.
std::optional<Bytes> inline_data(const GltfValue& uri);

}  // namespace pica200
