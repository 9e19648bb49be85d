#include "pica200/assets/import/refusals.h"

#include <fmt/core.h>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/load.h"
#include "pica200/base/error.h"

namespace pica200 {

void refuse_damaged(std::string_view cause, std::string_view place) {
    throw Error({.place = as_utf8(place),
                 .cause = fmt::format("cannot import the model: {}", as_utf8(cause)),
                 .remedy = "if it is truncated or damaged, export it again; glTF 2 (.glb) is the surest format"});
}

void refuse_missing(NamedFile kind, std::string_view written, const std::vector<std::filesystem::path>& tried) {
    constexpr std::array<std::string_view, 3> kKinds{"texture", "material library", "buffer"};
    std::string places;
    for (const std::filesystem::path& place : tried) places += "\n    " + as_utf8(place.string());
    throw Error({.cause = fmt::format("its {} \"{}\" is missing; looked, in any letter case, for:{}",
                                      kKinds[static_cast<std::size_t>(kind)], as_utf8(written), places),
                 .remedy = fmt::format("put it in one of those places{}",
                                       kind == NamedFile::Buffer ? "" : ", or draw without it: --stand-in-textures")});
}

void require_few_triangles(std::size_t triangles) {
    if (triangles <= kMaxModelTriangles) return;
    throw Error({.cause = fmt::format("it has more than the limit of {} triangles", kMaxModelTriangles),
                 .remedy = "decimate it; a character for this GPU has about 7,000"});
}

void require_few_vertices(std::size_t vertices) {
    if (vertices <= kMaxMeshVertices) return;
    throw Error({.cause = fmt::format("a mesh has more than the limit of {} vertices", kMaxMeshVertices),
                 .remedy = "decimate it"});
}

void require_shallow(std::size_t node_depth) {
    if (node_depth <= kMaxNodeDepth) return;
    throw Error({.cause = fmt::format("its nodes nest deeper than the limit of {}", kMaxNodeDepth),
                 .remedy = "flatten the hierarchy"});
}

}  // namespace pica200
