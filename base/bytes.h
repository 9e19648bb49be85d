#pragma once

#include <bit>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "pica200/base/integers.h"

namespace pica200 {

using Bytes = std::vector<u8>;
using ByteView = std::span<const u8>;

static_assert(std::endian::native == std::endian::little, "host values are copied into the chip's memory as they are");

/// The memory of a vector, array or span of plain values.
template <class Range>
ByteView raw_bytes(const Range& values) {
    return {reinterpret_cast<const u8*>(std::data(values)), std::size(values) * sizeof(*std::data(values))};
}

inline ByteView bytes_of(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
inline std::string_view text_of(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Immutable bytes with shared ownership. Copies and slices point at the same storage, so while one is held, an equal
/// `data()` and `size()` mean equal content.
class SharedBytes {
public:
    /// This many bytes past the end can be read, so that a vector load of the last element is safe.
    static constexpr std::size_t kSlack = 16;

    SharedBytes() = default;
    explicit SharedBytes(Bytes bytes) {
        const std::size_t size = bytes.size();
        bytes.reserve(size + kSlack);
        bytes.resize(size + kSlack);
        owner_ = std::make_shared<const Bytes>(std::move(bytes));
        view_ = ByteView(*owner_).first(size);
    }
    static SharedBytes copy_of(ByteView bytes) { return SharedBytes(Bytes(bytes.begin(), bytes.end())); }

    [[nodiscard]] const u8* data() const { return view_.data(); }
    [[nodiscard]] std::size_t size() const { return view_.size(); }
    [[nodiscard]] bool empty() const { return view_.empty(); }
    [[nodiscard]] ByteView view() const { return view_; }

    /// The range must lie inside these bytes.
    [[nodiscard]] SharedBytes slice(std::size_t offset, std::size_t size) const {
        SharedBytes part = *this;
        part.view_ = view_.subspan(offset, size);
        return part;
    }

private:
    std::shared_ptr<const Bytes> owner_;
    ByteView view_;
};

}  // namespace pica200
