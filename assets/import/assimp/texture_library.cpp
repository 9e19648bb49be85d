#include "pica200/assets/import/assimp/texture_library.h"

#include <assimp/scene.h>

#include <algorithm>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/textures.h"

namespace pica200 {

SharedImage TextureLibrary::find(const std::string& written) {
    const auto [place, fresh] = images_.try_emplace(written);
    if (fresh) place->second = embedded(written);
    if (fresh && !place->second) place->second = texture_on_disk(source_.path, written, source_.options, model_);
    return place->second;
}

SharedImage TextureLibrary::embedded(const std::string& written) const {
    const aiTexture* texture = source_.scene->GetEmbeddedTexture(written.c_str());
    if (texture == nullptr || texture->pcData == nullptr) return nullptr;
    const std::string given = texture->mFilename.length > 0 ? texture->mFilename.C_Str() : written;
    const std::string name = given.starts_with('*') ? "image " + given.substr(1) : given;
    if (texture->mHeight == 0) {  // a whole image file of mWidth bytes
        const auto* first = reinterpret_cast<const u8*>(texture->pcData);
        return embedded_texture(name, SharedBytes::copy_of({first, texture->mWidth}), model_);
    }
    if (texture->mWidth == 0) refuse_damaged(name + " has no pixels");
    Image image(static_cast<int>(texture->mWidth), static_cast<int>(texture->mHeight));
    std::transform(texture->pcData, texture->pcData + image.pixels.size(), image.pixels.begin(),
                   [](const aiTexel& texel) {
                       return Rgba8{texel.r, texel.g, texel.b, texel.a};
                   });
    return lazy_image(as_utf8(name) + " (embedded)", [image = std::move(image)] { return image; });
}

}  // namespace pica200
