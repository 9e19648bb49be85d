#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "pica200/base/image_file.h"

namespace pica200 {

/// An image that is decoded or painted when needed, so that a map which no preset reads costs nothing. Its pixels last
/// only while someone uses them, because a map at full size can be hundreds of times as large as its texture.
/// Safe from any thread. Whatever makes the pixels throws Error if the image cannot be decoded.
class LazyImage {
public:
    /// `source_bytes` is the memory that `make` holds, such as an embedded file.
    LazyImage(std::string name, std::function<Image()> make, std::size_t source_bytes = 0)
        : name_(std::move(name)), make_(std::move(make)), source_bytes_(source_bytes) {}

    [[nodiscard]] const std::string& name() const { return name_; }

    /// The caller's own copy.
    [[nodiscard]] Image pixels() const;
    /// One copy for all who hold it at the same time.
    [[nodiscard]] std::shared_ptr<const Image> shared_pixels() const;
    /// Makes the pixels only if they have never been made.
    [[nodiscard]] ImageSize size() const;

    /// Holds the pixels until `release`, for a user who is known to come later.
    void keep() const;
    void release() const;

    /// The source and any kept pixels, for a cache's budget.
    [[nodiscard]] std::size_t bytes_held() const;

    /// Stands for the image in a cache key. Holding it keeps the address unique, and keeps nothing else in memory.
    [[nodiscard]] const std::shared_ptr<const void>& identity() const { return identity_; }

private:
    Image make() const;

    std::string name_;
    std::function<Image()> make_;
    std::size_t source_bytes_;
    std::shared_ptr<const void> identity_ = std::make_shared<char>();
    mutable std::mutex mutex_;
    mutable std::weak_ptr<const Image> in_use_;
    mutable std::shared_ptr<const Image> kept_;
    mutable std::optional<ImageSize> size_;
};

/// Equal pointers mean equal pixels.
using SharedImage = std::shared_ptr<const LazyImage>;

inline SharedImage lazy_image(std::string name, std::function<Image()> make, std::size_t source_bytes = 0) {
    return std::make_shared<const LazyImage>(std::move(name), std::move(make), source_bytes);
}

}  // namespace pica200
