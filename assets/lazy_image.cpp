#include "pica200/assets/lazy_image.h"

#include "pica200/base/workers.h"

namespace pica200 {

Image LazyImage::make() const {
    Image image;
    run_independently([&] { image = make_(); });
    size_ = {image.width, image.height};
    return image;
}

Image LazyImage::pixels() const {
    const std::scoped_lock lock(mutex_);
    if (const auto shared = in_use_.lock()) return *shared;
    return make();
}

std::shared_ptr<const Image> LazyImage::shared_pixels() const {
    const std::scoped_lock lock(mutex_);
    auto shared = in_use_.lock();
    if (!shared) in_use_ = shared = std::make_shared<const Image>(make());
    return shared;
}

ImageSize LazyImage::size() const {
    const std::scoped_lock lock(mutex_);
    if (size_) return *size_;
    const Image image = make();
    return {image.width, image.height};
}

void LazyImage::keep() const {
    auto shared = shared_pixels();
    const std::scoped_lock lock(mutex_);
    kept_ = std::move(shared);
}

void LazyImage::release() const {
    const std::scoped_lock lock(mutex_);
    kept_ = nullptr;
}

std::size_t LazyImage::bytes_held() const {
    const std::scoped_lock lock(mutex_);
    return source_bytes_ + (kept_ ? kept_->pixels.size() * sizeof(Rgba8) : 0);
}

}  // namespace pica200
