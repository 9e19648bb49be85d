#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "pica200/base/image.h"

namespace pica200 {

/// An image that is decoded or painted when first needed, so that a map which no preset reads costs nothing.
class LazyImage {
public:
    LazyImage(std::string name, std::function<Image()> make) : name_(std::move(name)), make_(std::move(make)) {}

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Safe from any thread. Throws Error if the image cannot be decoded.
    [[nodiscard]] const Image& pixels() const;

private:
    std::string name_;
    mutable std::function<Image()> make_;
    mutable std::mutex mutex_;
    mutable Image pixels_;
};

/// Equal pointers mean equal pixels, so this serves as a cache key.
using SharedImage = std::shared_ptr<const LazyImage>;

inline SharedImage lazy_image(std::string name, std::function<Image()> make) {
    return std::make_shared<const LazyImage>(std::move(name), std::move(make));
}

}  // namespace pica200
