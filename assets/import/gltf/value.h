#pragma once

#include <simdjson.h>

#include <glm/vec4.hpp>
#include <string>
#include <vector>

#include "pica200/base/integers.h"

namespace pica200 {

/// A value in a glTF document, which may be absent. Each read of the wrong type throws an Error with the place.
class GltfValue {
public:
    GltfValue() = default;
    explicit GltfValue(simdjson::dom::element root) : element_(root), present_(true) {}

    explicit operator bool() const { return present_; }

    /// Absent unless this is an object with such a member.
    GltfValue operator[](std::string_view key) const {
        GltfValue member = *this;
        member.key_ = key;
        member.present_ =
            present_ && element_[key].get(member.element_) == simdjson::SUCCESS && !member.element_.is_null();
        return member;
    }
    [[nodiscard]] GltfValue extension(std::string_view name) const { return (*this)["extensions"][name]; }

    /// Both are empty if the value is absent.
    [[nodiscard]] std::vector<GltfValue> items() const;
    [[nodiscard]] std::vector<GltfValue> members() const;
    [[nodiscard]] bool is_list() const { return present_ && element_.is_array(); }
    [[nodiscard]] std::string_view key() const { return key_; }

    // A read with a fallback gives that for an absent value. One without refuses it.

    [[nodiscard]] bool flag() const;
    [[nodiscard]] double number(double fallback) const;
    [[nodiscard]] std::size_t whole() const;
    [[nodiscard]] std::size_t whole(std::size_t fallback) const { return present_ ? whole() : fallback; }
    /// A position in a list of this length.
    [[nodiscard]] u32 index_below(std::size_t count) const;
    [[nodiscard]] std::string_view text(std::string_view fallback = "") const;
    /// For text that only labels something: empty if it is anything else.
    [[nodiscard]] std::string label() const;
    [[nodiscard]] std::vector<float> numbers() const;

    template <int N>
    [[nodiscard]] glm::vec<N, float> numbers(glm::vec<N, float> fallback) const {
        const std::vector<float> given = numbers();
        if (!given.empty() && given.size() != N) fail("must have " + std::to_string(N) + " numbers");
        for (int i = 0; i < std::ssize(given); ++i) fallback[i] = given[i];
        return fallback;
    }

    /// The message is the value's name followed by `fault`, such as "is missing".
    [[noreturn]] void fail(const std::string& fault) const;

private:
    [[nodiscard]] GltfValue child(std::string_view key, simdjson::dom::element element) const;
    template <class T>
    T as(const char* kind) const;

    simdjson::dom::element element_;
    std::string_view key_;
    // The item of a top-level list that the value lies in, such as accessor 3.
    std::string_view list_;
    u32 item_ = 0;
    bool present_ = false;
};

}  // namespace pica200
