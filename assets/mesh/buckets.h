#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace pica200 {

/// A list of items for each number below a count, such as each vertex of a mesh, all in one allocation.
template <class Item>
class Buckets {
public:
    /// `fill(add)` calls `add(bucket, item)` for every item. It runs twice, first to count, and must do the same both
    /// times. The items of a bucket keep their order.
    template <class Fill>
    Buckets(std::size_t count, const Fill& fill) : starts_(count + 2) {
        // Each start lies one place late until its bucket is filled, which moves it on to where the next one starts.
        fill([&](std::size_t bucket, const Item& /*item*/) { ++starts_[bucket + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        fill([&](std::size_t bucket, const Item& item) { items_[starts_[bucket + 1]++] = item; });
    }

    std::span<Item> operator[](std::size_t bucket) { return slice(std::span(items_), bucket); }
    std::span<const Item> operator[](std::size_t bucket) const { return slice(std::span(items_), bucket); }

private:
    template <class Span>
    [[nodiscard]] Span slice(Span all, std::size_t bucket) const {
        return all.subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
    }

    std::vector<std::size_t> starts_;
    std::vector<Item> items_;
};

}  // namespace pica200
