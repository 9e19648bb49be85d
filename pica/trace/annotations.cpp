#include "pica200/pica/trace/annotations.h"

#include <algorithm>
#include <type_traits>

namespace pica200 {
namespace {

constexpr std::string_view kAnnotationMagic = "pica200\1";
constexpr u32 kMaxPictures = 16;
constexpr u32 kMaxSurfaceSide = 2048;

/// Each field is one word of the file.
template <class Location, class Visitor>
void visit_location_fields(Location& location, Visitor visit) {
    for (auto* surface : {&location.output, &location.target})
        visit(surface->address, surface->width, surface->height, surface->format, surface->tile_side);
    visit(location.samples_x, location.samples_y, location.depth_address, location.depth_format);
    visit(location.crop_x, location.crop_y, location.crop_width, location.crop_height);
    visit(location.sideways, location.premultiplied);
}

bool is_sound(const Surface& surface) {
    const u32 side = surface.tile_side;
    return surface.format <= ColorFormat::Rgba4 && surface.width <= kMaxSurfaceSide &&
           surface.height <= kMaxSurfaceSide &&
           (side == 0 || ((side == 8 || side == 32) && surface.width % side == 0 && surface.height % side == 0));
}

bool is_sound(const PictureLocation& location) {
    const auto fits = [](u64 start, u64 length, u32 samples, u32 output, u32 target) {
        return length > 0 && (samples == 1 || samples == 2) && start + length <= std::min(output, target / samples);
    };
    const DepthFormat depth = location.depth_format;
    return is_sound(location.output) && is_sound(location.target) &&
           (depth == DepthFormat::D16 || depth == DepthFormat::D24 || depth == DepthFormat::D24S8) &&
           fits(location.crop_x, location.crop_width, location.samples_x, location.output.width,
                location.target.width) &&
           fits(location.crop_y, location.crop_height, location.samples_y, location.output.height,
                location.target.height);
}

PictureLocation read_location(ByteReader& reader) {
    PictureLocation location;
    visit_location_fields(location, [&](auto&... fields) {
        ((fields = static_cast<std::remove_reference_t<decltype(fields)>>(reader.read<u32>())), ...);
    });
    if (!is_sound(location)) reader.fail("the annotations are damaged: they describe an impossible picture");
    return location;
}

}  // namespace

Annotations read_annotations(const ByteReader& rest) {
    ByteReader reader = rest.part("annotations", rest.offset(), 0);
    const ByteView start = ByteReader(reader).bytes(std::min(reader.remaining(), kAnnotationMagic.size()));
    if (start.empty() || !kAnnotationMagic.starts_with(text_of(start))) return {};
    reader.bytes(kAnnotationMagic.size());

    Annotations annotations;
    const u32 pictures = reader.read<u32>();
    if (pictures > kMaxPictures) reader.fail("the annotations are damaged: they list too many pictures");
    for (u32 i = 0; i < pictures; ++i) annotations.pictures.push_back(read_location(reader));
    const auto read_text = [&] { return std::string(text_of(reader.bytes(reader.read<u32>()))); };
    for (u32 count = reader.read<u32>(); count > 0; --count) {
        DrawLabel label{reader.read<u32>(), read_text(), read_text()};
        if (!annotations.labels.empty() && label.first_draw < annotations.labels.back().first_draw)
            reader.fail("the annotations are damaged: their labels are out of order");
        annotations.labels.push_back(std::move(label));
    }
    return annotations;
}

void append_annotations(Bytes& file, const Annotations& annotations) {
    if (annotations.pictures.empty() && annotations.labels.empty()) return;
    append_bytes(file, bytes_of(kAnnotationMagic));
    append_le<u32>(file, annotations.pictures.size());
    for (const PictureLocation& location : annotations.pictures)
        visit_location_fields(location, [&](auto... fields) { append_le<u32>(file, fields...); });
    append_le<u32>(file, annotations.labels.size());
    for (const DrawLabel& label : annotations.labels) {
        append_le<u32>(file, label.first_draw);
        for (const std::string* text : {&label.pass, &label.material}) {
            append_le<u32>(file, text->size());
            append_bytes(file, bytes_of(*text));
        }
    }
}

const DrawLabel* label_of_draw(const Annotations& annotations, u32 draw) {
    const auto after = std::upper_bound(annotations.labels.begin(), annotations.labels.end(), draw,
                                        [](u32 number, const DrawLabel& label) { return number < label.first_draw; });
    return after == annotations.labels.begin() ? nullptr : &*std::prev(after);
}

}  // namespace pica200
