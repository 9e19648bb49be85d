#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <exception>

#include "pica200/scene/cache.h"

namespace pica200 {

/// The value of each key. Those that the cache lacks are made side by side, by `make(position, notes)`. If several
/// fail, the error is that of the first, whatever the threads did.
template <class T, class Make>
std::vector<std::shared_ptr<const T>> get_all(AssetCache& cache, const std::vector<CacheKey>& keys, const Make& make) {
    std::vector<std::shared_ptr<const T>> values;
    std::vector<std::size_t> missing;
    for (const CacheKey& key : keys) {
        values.push_back(cache.find<T>(key));
        if (!values.back()) missing.push_back(values.size() - 1);
    }
    std::vector<std::exception_ptr> failures(missing.size());
    const auto fetch = [&](std::size_t i) {
        const std::size_t position = missing[i];
        try {
            values[position] = cache.get<T>(keys[position], [&](CacheNotes& notes) { return make(position, notes); });
        } catch (...) {
            failures[i] = std::current_exception();
        }
    };
    if (missing.size() == 1) fetch(0);
    if (missing.size() > 1) tbb::parallel_for(std::size_t{0}, missing.size(), fetch);
    for (const std::exception_ptr& failure : failures)
        if (failure) std::rethrow_exception(failure);
    return values;
}

}  // namespace pica200
