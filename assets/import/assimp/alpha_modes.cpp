#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "pica200/assets/import/assimp/source.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

/// What a texture's alpha looks like: all solid, solid or clear but for edges, or truly see-through.
AlphaMode alpha_mode_of(const Image& image) {
    constexpr u8 kMargin = 16;
    std::size_t clear = 0;
    std::size_t partial = 0;
    for (const Rgba8 texel : image.pixels) {
        clear += texel.a < kMargin ? 1 : 0;
        partial += texel.a >= kMargin && texel.a <= 255 - kMargin ? 1 : 0;
    }
    if (clear + partial == 0 || clear == image.pixels.size()) return AlphaMode::Opaque;
    return partial <= std::min(clear, image.pixels.size() / 8) ? AlphaMode::Cutout : AlphaMode::Blend;
}

}  // namespace

void settle_alpha_modes(const std::vector<ImageFile>& files, std::vector<Material>& materials) {
    // Pixels are kept for the first render, which would otherwise decode them again, up to half a cache's usual budget.
    constexpr std::size_t kMostBytesKept = 128 * kMebibyte;
    struct Question {
        const ImageFile* file = nullptr;
        std::vector<Material*> materials;
    };
    std::map<const LazyImage*, Question> questions;
    for (Material& material : materials) {
        const Map& map = material.map(MapRole::Color);
        if (map && material.color.a == 255) questions[map.image.get()].materials.push_back(&material);
    }
    for (const ImageFile& file : files)
        if (const auto asked = questions.find(file.image.get()); asked != questions.end()) asked->second.file = &file;

    std::atomic<std::size_t> bytes_decoded = 0;
    tbb::parallel_for_each(questions, [&](const auto& entry) {
        const auto& [image, question] = entry;
        AlphaMode mode = AlphaMode::Opaque;
        try {
            if (question.file == nullptr || may_have_alpha(question.file->read().view())) {
                const std::shared_ptr<const Image> pixels = image->shared_pixels();
                mode = alpha_mode_of(*pixels);
                if ((bytes_decoded += pixels->pixels.size() * sizeof(Rgba8)) <= kMostBytesKept) image->keep();
            }
        } catch (const Error&) {
            // A damaged map fails whatever draws it, and not the whole model.
        }
        // Unless the file asks for transparency, a smooth alpha is more likely a specular mask.
        for (Material* material : question.materials)
            if (material->alpha_mode == AlphaMode::Blend || mode == AlphaMode::Cutout) material->alpha_mode = mode;
    });
}

}  // namespace pica200
