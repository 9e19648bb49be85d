#include "pica200/assets/import/textures.h"

#include <algorithm>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/assets/texture/resize.h"
#include "pica200/base/image_file.h"

namespace pica200 {

SharedImage texture_on_disk(const Path& path, const std::string& written, const LoadOptions& options, Model& model) {
    const FileSearch search = search_beside(path, written, model.name);
    if (!search.found) {
        if (!options.stand_in_textures) refuse_missing(NamedFile::Texture, written, search.tried);
        model.notes.missing_textures.push_back(as_utf8(written));
        return nullptr;
    }
    model.files.push_back(search.found->string());
    const Path& file = *search.found;
    if (search.is_guess) remark_on_guess("texture-namesake", written, file.lexically_normal().string(), model);
    // With its folders, because two maps may share their last name.
    const Path name = file.lexically_normal().lexically_proximate(Path(model.name).parent_path().lexically_normal());
    SharedImage image = lazy_image(as_utf8(name.string()), [file] { return read_image(file); });
    model.image_files.push_back({image, [file] { return SharedBytes(read_file(file)); }});
    return image;
}

SharedImage embedded_texture(const std::string& name, const SharedBytes& file, Model& model) {
    const std::string label = as_utf8(name) + " (embedded)";
    SharedImage image = lazy_image(
        label, [file, place = model.name + ": " + label] { return decode_image(file.view(), place); }, file.size());
    model.image_files.push_back({image, [file] { return file; }});
    return image;
}

SharedImage stand_in_image() {
    return lazy_image("stand-in", [] {
        constexpr int kSide = 64;
        constexpr int kSquare = 8;
        Image image(kSide, kSide, {235, 235, 235, 255});
        for (int y = 0; y < kSide; ++y)
            for (int x = 0; x < kSide; ++x)
                if ((x / kSquare + y / kSquare) % 2 == 0) image.at(x, y) = {230, 60, 200, 255};
        return image;
    });
}

SharedImage with_opacity(const SharedImage& color, const SharedImage& opacity) {
    if (color == opacity) return color;
    const auto merge = [color, opacity] {
        const Image mask = opacity->pixels();
        const bool has_alpha = std::any_of(mask.pixels.begin(), mask.pixels.end(), [](Rgba8 c) { return c.a < 255; });
        Image image = color ? color->pixels() : Image(mask.width, mask.height, {255, 255, 255, 255});
        image = resized(image, std::max(image.width, mask.width), std::max(image.height, mask.height), false,
                        Resampling::Palette);
        const Image fitted = resized(mask, image.width, image.height);
        for (std::size_t i = 0; i < image.pixels.size(); ++i)
            image.pixels[i].a = has_alpha ? fitted.pixels[i].a : static_cast<u8>(luma(fitted.pixels[i]));
        return image;
    };
    return lazy_image((color ? color : opacity)->name(), merge,
                      opacity->bytes_held() + (color ? color->bytes_held() : 0));
}

SharedImage bump_as_normal_map(const SharedImage& bump) {
    const auto convert = [bump] {
        constexpr i64 kLeastBlueLead = 48;  // a normal map is far more blue than red or green
        constexpr float kDepthPerWidth = 0.008F;
        Image image = bump->pixels();
        i64 lead = 0;
        for (const Rgba8 texel : image.pixels) lead += texel.b - std::max(texel.r, texel.g);
        if (lead > kLeastBlueLead * std::ssize(image.pixels)) return image;
        return normals_from_heights(image, kDepthPerWidth * static_cast<float>(image.width));
    };
    return lazy_image(bump->name(), convert, bump->bytes_held());
}

}  // namespace pica200
