#include <fmt/core.h>
#include <meshoptimizer.h>

#include "pica200/assets/import/gltf/compression.h"

namespace pica200 {

Bytes unpack_meshopt(const GltfDocument& document, const GltfValue& extension, ByteView packed) {
    constexpr std::size_t kLongestStride = 256;
    const std::size_t count = extension["count"].whole();
    const std::size_t stride = extension["byteStride"].whole();
    const std::string_view mode = extension["mode"].text();
    const std::string_view filter = extension["filter"].text("NONE");

    // The library asserts these rules of the extension.
    const bool of_vertices = mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0 && stride <= kLongestStride;
    const bool of_indices =
        (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
    const auto unfilter = filter == "OCTAHEDRAL" && (stride == 4 || stride == 8) ? meshopt_decodeFilterOct
                          : filter == "QUATERNION" && stride == 8                ? meshopt_decodeFilterQuat
                          : filter == "EXPONENTIAL"                              ? meshopt_decodeFilterExp
                                                                                 : nullptr;
    if (count == 0 || (filter == "NONE" ? !of_vertices && !of_indices : !of_vertices || unfilter == nullptr)) {
        extension.fail(fmt::format("cannot hold {} elements of {} bytes in the mode \"{}\" with the filter \"{}\"",
                                   count, stride, mode, filter));
    }

    document.reserve(count, stride);
    Bytes bytes(count * stride);
    const int failure =
        of_vertices         ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, packed.data(), packed.size())
        : mode == "INDICES" ? meshopt_decodeIndexSequence(bytes.data(), count, stride, packed.data(), packed.size())
                            : meshopt_decodeIndexBuffer(bytes.data(), count, stride, packed.data(), packed.size());
    if (failure != 0) extension.fail("holds data that cannot be unpacked");
    if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
    return bytes;
}

}  // namespace pica200
