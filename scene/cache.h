// What is costly to load or prepare, kept between frames, scenes and threads.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "pica200/base/files.h"

namespace pica200 {

/// Names a cached value by its kind and all that it is made from.
class CacheKey {
public:
    explicit CacheKey(std::string_view kind) { add_text(kind); }

    /// An address may stand for an object only if the cached value keeps that object alive.
    template <class... Scalars>
    requires(std::is_scalar_v<Scalars>&&...) CacheKey& add(Scalars... values) {
        (bytes_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);  // NOLINT(bugprone-sizeof-*)
        return *this;
    }
    CacheKey& add_text(std::string_view text) {
        add(text.size()).bytes_ += text;
        return *this;
    }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

/// Filled in by the function that makes a value.
struct CacheNotes {
    std::size_t bytes = 0;
    std::vector<Path> files;                         ///< what it was read from
    std::vector<std::shared_ptr<const void>> holds;  ///< objects whose addresses are in its key
};

/// Models, images, prepared textures, meshes, programs, tables and presets. Safe to share between threads; each value
/// is made once however many ask for it. Past its budget it drops what has been unused for longest.
class AssetCache {
public:
    explicit AssetCache(std::size_t budget_bytes = 256 * kMebibyte);
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache();

    /// `make(CacheNotes&)` returns a T. The files behind the value are appended to `files`, also when `make` throws.
    template <class T, class Make>
    std::shared_ptr<const T> get(const CacheKey& key, const Make& make, std::vector<Path>* files = nullptr) {
        const auto erased = [&](CacheNotes& notes) { return Value(std::make_shared<const T>(make(notes))); };
        return std::static_pointer_cast<const T>(get_erased(key, erased, files));
    }

    /// Null unless the value is ready.
    template <class T>
    std::shared_ptr<const T> find(const CacheKey& key) {
        return std::static_pointer_cast<const T>(find_erased(key));
    }

    /// Drops whatever was read from the file. Scenes opened afterwards read it again; open ones keep what they hold.
    void forget(const Path& file);

    [[nodiscard]] std::size_t bytes() const;

private:
    using Value = std::shared_ptr<const void>;
    struct Store;

    Value get_erased(const CacheKey& key, const std::function<Value(CacheNotes&)>& make, std::vector<Path>* files);
    Value find_erased(const CacheKey& key);

    std::unique_ptr<Store> store_;
};

}  // namespace pica200
