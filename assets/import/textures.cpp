#include "pica200/assets/import/textures.h"

#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/texture/maps.h"
#include "pica200/assets/texture/prepare.h"
#include "pica200/base/image_file.h"

namespace pica200 {

SharedImage TextureLibrary::find(const std::string& written) {
    const auto [place, fresh] = images_.try_emplace(written);
    if (fresh) place->second = embedded(written);
    if (fresh && !place->second) place->second = on_disk(written);
    return place->second;
}

SharedImage TextureLibrary::embedded(const std::string& written) const {
    const aiTexture* texture = source_.scene->GetEmbeddedTexture(written.c_str());
    if (texture == nullptr || texture->pcData == nullptr) return nullptr;
    const std::string given = texture->mFilename.length > 0 ? texture->mFilename.C_Str() : written;
    const std::string name = as_utf8(given.starts_with('*') ? "image " + given.substr(1) : given) + " (embedded)";
    if (texture->mHeight == 0) {  // a whole image file of mWidth bytes
        const auto* first = reinterpret_cast<const u8*>(texture->pcData);
        const SharedBytes file(Bytes(first, first + texture->mWidth));
        return lazy_image(name, [file, place = model_.name + ": " + name] { return decode_image(file.view(), place); });
    }
    if (texture->mWidth == 0) refuse_damaged(name + " has no pixels");
    Image image(static_cast<int>(texture->mWidth), static_cast<int>(texture->mHeight));
    std::transform(texture->pcData, texture->pcData + image.pixels.size(), image.pixels.begin(),
                   [](const aiTexel& texel) {
                       return Rgba8{texel.r, texel.g, texel.b, texel.a};
                   });
    return lazy_image(name, [image = std::move(image)] { return image; });
}

SharedImage TextureLibrary::on_disk(const std::string& written) {
    const FileSearch search = search_beside(source_.path, written);
    if (!search.found) {
        if (!source_.options.stand_in_textures) refuse_missing(NamedFile::Texture, written, search.tried);
        model_.notes.missing_textures.push_back(as_utf8(written));
        return nullptr;
    }
    model_.files.push_back(search.found->string());
    return lazy_image(as_utf8(search.found->filename().string()), [path = *search.found] { return read_image(path); });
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
    return lazy_image((color ? color : opacity)->name(), [color, opacity] {
        const Image& mask = opacity->pixels();
        const bool has_alpha = std::any_of(mask.pixels.begin(), mask.pixels.end(), [](Rgba8 c) { return c.a < 255; });
        Image image = color ? color->pixels() : Image(mask.width, mask.height, {255, 255, 255, 255});
        if (color == opacity) return image;
        image = resized(image, std::max(image.width, mask.width), std::max(image.height, mask.height));
        const Image fitted = resized(mask, image.width, image.height);
        for (std::size_t i = 0; i < image.pixels.size(); ++i)
            image.pixels[i].a = has_alpha ? fitted.pixels[i].a : static_cast<u8>(luma(fitted.pixels[i]));
        return image;
    });
}

SharedImage bump_as_normal_map(const SharedImage& bump) {
    return lazy_image(bump->name(), [bump] {
        constexpr i64 kLeastBlueLead = 48;  // a normal map is far more blue than red or green
        constexpr float kDepthPerWidth = 0.008F;
        const Image& image = bump->pixels();
        i64 lead = 0;
        for (const Rgba8 texel : image.pixels) lead += texel.b - std::max(texel.r, texel.g);
        if (lead > kLeastBlueLead * std::ssize(image.pixels)) return image;
        return normals_from_heights(image, kDepthPerWidth * static_cast<float>(image.width));
    });
}

}  // namespace pica200
