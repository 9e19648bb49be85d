#include "pica200/assets/import/assimp/texture_library.h"

#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/assimp/conversions.h"
#include "pica200/assets/import/file_search.h"
#include "pica200/assets/import/formats/words.h"
#include "pica200/assets/import/textures.h"

namespace pica200 {

namespace {

/// Some of Assimp's readers put a star and a slash before the path of an embedded file.
Path embedded_path(std::string_view written) {
    if (written.starts_with('*')) written.remove_prefix(1);
    return portable_path(written).relative_path();
}

}  // namespace

SharedImage TextureLibrary::find(const MapSpec& map) {
    const auto [place, fresh] = images_.try_emplace({map.named_in.parent_path(), map.file});
    if (!fresh) return place->second;
    const aiTexture* texture = embedded_as(map.file);
    if (texture == nullptr || texture->pcData == nullptr)
        return place->second = texture_on_disk(map.named_in, map.file, source_.options, model_);
    SharedImage& image = embedded_[texture];
    if (!image) image = image_of(*texture, map.file);
    return place->second = image;
}

/// Assimp's own look-up compares only the last names of paths, and so gives one image for all that share it.
const aiTexture* TextureLibrary::embedded_as(const std::string& written) {
    const auto textures = items_of(source_.scene->mTextures, source_.scene->mNumTextures);
    if (const auto number = written.starts_with('*') ? number_in<u32>(written.substr(1)) : std::nullopt)
        return *number < textures.size() ? textures[*number] : nullptr;
    const Path wanted = embedded_path(written);
    const aiTexture* namesake = nullptr;
    for (const aiTexture* texture : textures) {
        const Path path = embedded_path(texture->mFilename.C_Str());
        if (path == wanted) return texture;
        if (namesake == nullptr && path.filename() == wanted.filename()) namesake = texture;
    }
    if (namesake == nullptr) return nullptr;
    if (const FileSearch search = search_beside(source_.path, written); search.found && !search.is_guess)
        return nullptr;
    remark_on_guess("texture-namesake", written, std::string("the embedded ") + namesake->mFilename.C_Str(), model_);
    return namesake;
}

SharedImage TextureLibrary::image_of(const aiTexture& texture, const std::string& written) {
    const std::string given = texture.mFilename.length > 0 ? texture.mFilename.C_Str() : written;
    const std::string name = embedded_names_.claim(given.starts_with('*') ? "image " + given.substr(1) : given);
    if (texture.mHeight == 0) {  // a whole image file of mWidth bytes
        const auto* first = reinterpret_cast<const u8*>(texture.pcData);
        return embedded_texture(name, SharedBytes::copy_of({first, texture.mWidth}), model_);
    }
    if (texture.mWidth == 0) refuse_damaged(name + " has no pixels");
    Image image(static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight));
    std::transform(texture.pcData, texture.pcData + image.pixels.size(), image.pixels.begin(),
                   [](const aiTexel& texel) {
                       return Rgba8{texel.r, texel.g, texel.b, texel.a};
                   });
    const std::size_t bytes = image.pixels.size() * sizeof(Rgba8);
    return lazy_image(
        name + " (embedded)", [image = std::move(image)] { return image; }, bytes);
}

}  // namespace pica200
