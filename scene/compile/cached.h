#pragma once

#include "pica200/assets/parallel.h"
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
    for_each_in_parallel(missing.size(), [&](std::size_t i) {
        const std::size_t position = missing[i];
        values[position] = cache.get<T>(keys[position], [&](CacheNotes& notes) { return make(position, notes); });
    });
    return values;
}

}  // namespace pica200
