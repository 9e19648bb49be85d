#include "pica200/scene/cache.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <unordered_map>

#include "pica200/base/workers.h"

namespace pica200 {

struct AssetCache::Store {
    struct Entry {
        std::string key;
        std::mutex making;
        Value value;  ///< written under both locks, so either is enough to read it and `notes`
        CacheNotes notes;
    };
    using Order = std::list<std::shared_ptr<Entry>>;
    static constexpr std::size_t kEntryOverhead = 512;

    std::size_t budget = 0;
    std::mutex mutex;
    std::size_t bytes = 0;
    Order order;  ///< most recently used first
    std::unordered_map<std::string_view, Order::iterator> index;

    std::shared_ptr<Entry> touch(const std::string& key) {
        const auto found = index.find(key);
        if (found == index.end()) return nullptr;
        order.splice(order.begin(), order, found->second);
        return order.front();
    }

    std::shared_ptr<Entry> reserve(const std::string& key) {
        const std::scoped_lock lock(mutex);
        if (auto entry = touch(key)) return entry;
        order.push_front(std::make_shared<Entry>());
        order.front()->key = key;
        index.emplace(order.front()->key, order.begin());
        bytes += kEntryOverhead;
        return order.front();
    }

    Order::iterator drop(Order::iterator entry) {
        bytes -= kEntryOverhead + (*entry)->notes.bytes;
        index.erase((*entry)->key);
        return order.erase(entry);
    }

    void fill(Entry& entry, Value value, CacheNotes notes) {
        const std::scoped_lock lock(mutex);
        entry.value = std::move(value);
        entry.notes = std::move(notes);
        if (touch(entry.key).get() != &entry) return;  // dropped while it was being made
        bytes += entry.notes.bytes;
        while (bytes > budget && order.size() > 1) drop(std::prev(order.end()));
    }
};

AssetCache::AssetCache(std::size_t budget_bytes) : store_(std::make_unique<Store>()) { store_->budget = budget_bytes; }

AssetCache::~AssetCache() = default;

AssetCache::Value AssetCache::get_erased(const CacheKey& key, const std::function<Value(CacheNotes&)>& make,
                                         std::vector<Path>* files) {
    const auto report = [&](const CacheNotes& notes) {
        if (files != nullptr) files->insert(files->end(), notes.files.begin(), notes.files.end());
    };
    const auto entry = store_->reserve(key.bytes());
    const std::scoped_lock lock(entry->making);
    if (!entry->value) {
        CacheNotes notes;
        try {
            Value value;
            run_independently([&] { value = make(notes); });
            store_->fill(*entry, std::move(value), notes);
        } catch (...) {
            report(notes);
            throw;
        }
    }
    report(entry->notes);
    return entry->value;
}

AssetCache::Value AssetCache::find_erased(const CacheKey& key) {
    const std::scoped_lock lock(store_->mutex);
    const auto entry = store_->touch(key.bytes());
    return entry ? entry->value : nullptr;
}

void AssetCache::forget(const Path& file) {
    const auto resolved = [](const Path& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    };
    const Path changed = resolved(file);
    const std::scoped_lock lock(store_->mutex);
    for (auto entry = store_->order.begin(); entry != store_->order.end();) {
        const bool stale =
            std::ranges::any_of((*entry)->notes.files, [&](const Path& path) { return resolved(path) == changed; });
        entry = stale ? store_->drop(entry) : std::next(entry);
    }
}

std::size_t AssetCache::bytes() const {
    const std::scoped_lock lock(store_->mutex);
    return store_->bytes;
}

}  // namespace pica200
