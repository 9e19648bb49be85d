#include "pica200/assets/import/gltf/value.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "pica200/assets/import/refusals.h"

namespace pica200 {

template <class T>
T GltfValue::as(const char* kind) const {
    if (!present_) fail("is missing");
    T value{};
    if (element_.get(value) != simdjson::SUCCESS) fail(fmt::format("must be {}", kind));
    return value;
}

GltfValue GltfValue::child(std::string_view key, simdjson::dom::element element) const {
    GltfValue value = *this;
    value.key_ = key;
    value.element_ = element;
    value.present_ = !element.is_null();
    return value;
}

std::vector<GltfValue> GltfValue::items() const {
    std::vector<GltfValue> values;
    if (!present_) return values;
    const auto array = as<simdjson::dom::array>("a list");
    values.reserve(array.size());
    for (const simdjson::dom::element item : array) {
        GltfValue& value = values.emplace_back(child(key_, item));
        if (!list_.empty()) continue;
        value.list_ = key_;
        value.item_ = static_cast<u32>(values.size() - 1);
    }
    return values;
}

std::vector<GltfValue> GltfValue::members() const {
    std::vector<GltfValue> values;
    if (!present_) return values;
    for (const auto member : as<simdjson::dom::object>("an object")) values.push_back(child(member.key, member.value));
    return values;
}

bool GltfValue::flag() const { return present_ && as<bool>("true or false"); }

double GltfValue::number(double fallback) const {
    const double value = present_ ? as<double>("a number") : fallback;
    if (std::abs(value) > std::numeric_limits<float>::max()) fail("is too large");
    return value;
}

std::size_t GltfValue::whole() const {
    if (u64 value = 0; present_ && element_.get(value) == simdjson::SUCCESS && value <= std::numeric_limits<u32>::max())
        return value;
    // JSON may write 3 as 3.0.
    const auto value = as<double>("a number");
    if (value < 0 || value > std::numeric_limits<u32>::max() || value != std::floor(value))
        fail(fmt::format("cannot be {}", value));
    return static_cast<std::size_t>(value);
}

u32 GltfValue::index_below(std::size_t count) const {
    const std::size_t index = whole();
    if (index >= count) fail(fmt::format("names number {}, which does not exist", index));
    return static_cast<u32>(index);
}

std::string_view GltfValue::text(std::string_view fallback) const {
    return present_ ? as<std::string_view>("text") : fallback;
}

std::string GltfValue::label() const { return std::string(present_ && element_.is_string() ? text() : ""); }

std::vector<float> GltfValue::numbers() const {
    std::vector<float> values;
    for (const GltfValue& item : items()) values.push_back(static_cast<float>(item.number(0)));
    return values;
}

void GltfValue::fail(const std::string& fault) const {
    refuse_damaged(fmt::format("{} {}", key_ == list_ ? "it" : fmt::format("\"{}\"", key_), fault),
                   list_.empty() ? "" : fmt::format("/{}/{}", list_, item_));
}

}  // namespace pica200
