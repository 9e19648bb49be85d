#include "pica200/assets/import/gltf/compression.h"

#ifdef PICA200_DRACO

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "pica200/assets/import/refusals.h"

namespace pica200 {
namespace {

/// Draco takes memory for whatever its stream declares, so the counts at its start are checked first.
void reserve_for_draco(const GltfDocument& document, const GltfValue& extension, draco::DecoderBuffer stream) {
    constexpr std::size_t kWorkingBytes = 64;  // for each face or vertex
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 || header.version_minor < 2)
        extension.fail("holds no mesh of Draco's version 2.2");
    draco::GeometryMetadata metadata;
    bool whole =
        (header.flags & METADATA_FLAG_MASK) == 0 || draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata);
    u32 faces = 0;
    u32 vertices = 0;
    if (u8 traversal = 0; header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
        whole = whole && stream.Decode(&traversal) && draco::DecodeVarint(&vertices, &stream) &&
                draco::DecodeVarint(&faces, &stream);
    } else {
        whole = whole && draco::DecodeVarint(&faces, &stream) && draco::DecodeVarint(&vertices, &stream);
    }
    if (!whole) extension.fail("is truncated");
    require_few_triangles(faces);
    document.reserve(std::size_t{faces} + vertices, kWorkingBytes);
}

GltfNumbers draco_attribute(const GltfDocument& document, draco::Mesh& mesh, const GltfValue& id) {
    const int index = mesh.GetAttributeIdByUniqueId(static_cast<u32>(id.whole()));
    if (index < 0) id.fail("names a Draco attribute that does not exist");
    draco::PointAttribute& attribute = *mesh.attribute(index);
    attribute.set_normalized(false);  // the accessor decides
    GltfNumbers numbers{.width = static_cast<u8>(attribute.num_components())};
    if (numbers.width < 1 || numbers.width > 4) id.fail("names a Draco attribute that is no vector");
    document.reserve(mesh.num_points(), numbers.width * sizeof(float));
    numbers.values.resize(mesh.num_points() * numbers.width);
    for (u32 point = 0; point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute.size() || !attribute.ConvertValue(value, &numbers.values[point * numbers.width]))
            id.fail("names a Draco attribute that lacks values");
    }
    return numbers;
}

}  // namespace

bool has_draco() { return true; }

std::optional<DracoPrimitive> unpack_draco(const GltfDocument& document, const GltfValue& extension) {
    const std::string_view packed = text_of(document.view(extension["bufferView"]));
    draco::DecoderBuffer stream;
    stream.Init(packed.data(), packed.size());
    reserve_for_draco(document, extension, stream);
    draco::Mesh mesh;
    const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&stream, &mesh);
    if (!status.ok()) extension.fail("cannot be unpacked: " + status.error_msg_string());

    DracoPrimitive primitive;
    for (u32 face = 0; face < mesh.num_faces(); ++face)
        for (const draco::PointIndex& point : mesh.face(draco::FaceIndex(face)))
            primitive.indices.values.push_back(static_cast<float>(point.value()));
    for (const GltfValue& id : extension["attributes"].members())
        primitive.attributes[id.key()] = draco_attribute(document, mesh, id);
    return primitive;
}

}  // namespace pica200

#else

namespace pica200 {

bool has_draco() { return false; }

std::optional<DracoPrimitive> unpack_draco(const GltfDocument& /*document*/, const GltfValue& /*extension*/) {
    return std::nullopt;
}

}  // namespace pica200

#endif
