// JSON as people type it: presets, scenes and suites. Every value remembers its file and place, also after documents
// are merged, so that each typed read can say exactly what is wrong and where.
#pragma once

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pica200/base/color.h"
#include "pica200/base/names.h"

namespace pica200 {

inline constexpr std::size_t kMaxJsonBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxJsonValues = 1'000'000;
inline constexpr std::size_t kMaxJsonKeys = 4096;  ///< in one object
inline constexpr std::size_t kMaxJsonDepth = 32;

class Json {
public:
    struct Member;
    using Array = std::vector<Json>;
    using Object = std::vector<Member>;  ///< in the order of the file

    Json() = default;
    // NOLINTBEGIN(google-explicit-constructor): documents are built from literals
    Json(bool value);
    template <class T>
    requires(std::integral<T> || std::floating_point<T>) Json(T value) : value_(from_number(value)) {}
    Json(std::string value);
    Json(std::string_view value);
    Json(const char* value);
    // NOLINTEND(google-explicit-constructor)
    static Json array();
    static Json array(Array items);
    static Json object();
    static Json object(Object members);

    /// Accepts a byte-order mark, CRLF and comments. Refuses duplicate keys. `file` names the text in errors, and is
    /// what `path()` is relative to.
    static Json parse(std::string_view text, const std::string& file);
    static Json load(const std::filesystem::path& file);
    /// With `indent` 0 all is on one line. Otherwise whatever is short stays on one line, and a newline ends the text.
    [[nodiscard]] std::string dump(int indent = 0) const;

    [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
    [[nodiscard]] bool is_boolean() const { return std::holds_alternative<bool>(value_); }
    [[nodiscard]] bool is_number() const { return std::holds_alternative<double>(value_); }
    [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(value_); }
    [[nodiscard]] bool is_array() const { return std::holds_alternative<Array>(value_); }
    [[nodiscard]] bool is_object() const { return std::holds_alternative<Object>(value_); }

    // Typed reads. Each throws an Error that names this value's file and place.

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(double min = -1e9, double max = 1e9) const;
    [[nodiscard]] int integer(int min = std::numeric_limits<int>::min(),
                              int max = std::numeric_limits<int>::max()) const;
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] Rgba8 color() const;
    /// The text as a path, relative to the folder of this value's file. Backslashes count as separators.
    [[nodiscard]] std::filesystem::path path() const;
    /// The position of the text among `names`, in any letter case. `what` names the kind of thing in the error.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> names, std::string_view what) const;
    /// The same for an enumeration that has a `names_of` table.
    template <class Enum>
    [[nodiscard]] Enum choice(std::string_view what) const {
        return static_cast<Enum>(choice(names_of(Enum{}), what));
    }
    [[nodiscard]] const Array& items() const;
    [[nodiscard]] const Array& items(std::size_t min_count, std::size_t max_count) const;
    /// The items of an array, or this value alone, for keys that take one thing or a list of them.
    [[nodiscard]] std::span<const Json> one_or_many() const;
    [[nodiscard]] const Object& members() const;
    /// The member of that name in any letter case, or null when it is absent.
    [[nodiscard]] const Json* find(std::string_view key) const;
    /// The same for a member that is required.
    [[nodiscard]] const Json& at(std::string_view key) const;

    /// Refuses any other key, suggesting the nearest known one.
    void allow_keys(std::span<const std::string_view> keys) const;
    void allow_keys(std::initializer_list<std::string_view> keys) const {
        allow_keys(std::span(keys.begin(), keys.size()));
    }
    /// Requires `"version": 1`.
    void require_version() const;

    [[noreturn]] void fail(std::string cause, std::string remedy = {}) const;
    [[nodiscard]] std::string file() const;
    /// "line 12, /passes/surface/stages/0"; empty for a value that no file held.
    [[nodiscard]] std::string place() const;

    // Editing. A null value turns into an array or an object as needed.

    void push_back(Json item);
    Array& edit_items();
    /// The member of that name in any letter case, added as null if absent.
    Json& operator[](std::string_view key) { return member(key, false); }
    /// The same, but with `exact` a name in another letter case is another member.
    Json& member(std::string_view key, bool exact);
    void erase(std::string_view key);
    /// Applies a JSON merge patch (RFC 7396): objects merge key by key, null removes, anything else replaces.
    /// `exact_inside` says of a key whether the keys of its value keep their letter case; `exact` says so of these.
    void merge(const Json& patch, bool (*exact_inside)(std::string_view) = nullptr, bool exact = false);
    /// This value, reported in errors as if it stood where `other` does.
    [[nodiscard]] Json placed_at(const Json& other) const;
    /// This value, reported in errors as coming from `source`, such as "--set ink". Paths stay as they are.
    [[nodiscard]] Json placed_at_option(std::string source) const;

    /// Compares content, not places.
    friend bool operator==(const Json& a, const Json& b);

private:
    struct Origin {
        std::shared_ptr<const Origin> parent;
        std::string name;  ///< the key or index within the parent; the file at the root
        std::size_t line = 0;
        bool is_option = false;
    };
    class Builder;
    class Writer;

    /// A float keeps its short decimal form: 0.1f is written as 0.1.
    static double from_number(float value);
    template <class T>
    static double from_number(T value) {
        return static_cast<double>(value);
    }
    [[nodiscard]] const Origin* root() const;
    [[noreturn]] void expected(std::string_view what, std::string remedy = {}) const;

    std::variant<std::monostate, bool, double, std::string, Array, Object> value_;
    std::shared_ptr<const Origin> origin_;
};

struct Json::Member {
    std::string key;
    Json value;

    friend bool operator==(const Member&, const Member&) = default;
};

}  // namespace pica200
