// Typed reads and editing of JSON values.
#include "pica200/base/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "pica200/base/error.h"

namespace pica200 {
namespace {

template <class Members>
auto find_member(Members& members, std::string_view key) {
    const auto exact = std::ranges::find(members, key, &Json::Member::key);
    if (exact != members.end()) return exact;
    return std::ranges::find_if(members, [&](const Json::Member& member) { return same_name(member.key, key); });
}

std::string describe_value(const Json& value) {
    constexpr std::size_t kMaxQuoted = 60;
    if (value.is_object()) return "an object";
    if (value.is_array()) return fmt::format("a list of {}", value.items().size());
    return value.is_text() && value.text().size() > kMaxQuoted ? "a long text" : value.dump();
}

}  // namespace

Json::Json(bool value) : value_(value) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}

Json Json::array() { return array({}); }

Json Json::array(Array items) {
    Json result;
    result.value_ = std::move(items);
    return result;
}

Json Json::object() { return object({}); }

Json Json::object(Object members) {
    Json result;
    result.value_ = std::move(members);
    return result;
}

double Json::from_number(float value) {
    const std::string shortest = fmt::format("{}", value);
    double wide = value;
    std::from_chars(shortest.data(), shortest.data() + shortest.size(), wide);
    return wide;
}

bool Json::boolean() const {
    if (!is_boolean()) expected("true or false", "write one of the two, without quotes");
    return std::get<bool>(value_);
}

double Json::number(double min, double max) const {
    if (!is_number()) expected("a number", "write digits with a decimal point, without quotes or units");
    const double value = std::get<double>(value_);
    if (!(value >= min && value <= max)) {
        fail(fmt::format("{} is out of range", value), fmt::format("use a number from {:.10g} to {:.10g}", min, max));
    }
    return value;
}

int Json::integer(int min, int max) const {
    const double value = number(min, max);
    if (value != std::floor(value)) expected("a whole number", "leave out the fraction");
    return static_cast<int>(value);
}

const std::string& Json::text() const {
    if (!is_text()) expected("text", "write it in double quotes");
    return std::get<std::string>(value_);
}

Rgba8 Json::color() const {
    const auto parsed = is_text() ? parse_hex_color(text()) : std::nullopt;
    if (!parsed) expected("a colour", R"(write "#RRGGBB" or "#RRGGBBAA" in hexadecimal, such as "#ff8800")");
    return *parsed;
}

std::filesystem::path Json::path() const {
    std::string name = text();
    if (name.empty() || name.find('\0') != std::string::npos) expected("the name of a file", "name one that exists");
    std::ranges::replace(name, '\\', '/');
    const Origin* source = root();
    if (source == nullptr || source->is_option) return name;
    return std::filesystem::path(source->name).parent_path() / name;
}

std::size_t Json::choice(std::span<const std::string_view> names, std::string_view what) const {
    if (!is_text()) expected(fmt::format("the name of a {}", what), list_choices(names, ""));
    const auto position = find_name(names, text());
    if (!position) fail(fmt::format("unknown {} {}", what, describe_value(*this)), list_choices(names, text()));
    return *position;
}

const Json::Array& Json::items() const {
    if (!is_array()) expected("a list", "write it in square brackets");
    return std::get<Array>(value_);
}

const Json::Array& Json::items(std::size_t min_count, std::size_t max_count) const {
    const Array& all = items();
    if (all.size() < min_count || all.size() > max_count) {
        expected(min_count == max_count ? fmt::format("a list of {}", min_count)
                                        : fmt::format("a list of {} to {}", min_count, max_count),
                 all.size() < min_count ? "add the missing items" : "remove some items");
    }
    return all;
}

std::span<const Json> Json::one_or_many() const {
    return is_array() ? std::span<const Json>(items()) : std::span<const Json>(this, 1);
}

const Json::Object& Json::members() const {
    if (!is_object()) expected("an object", R"(write it as {"key": value})");
    return std::get<Object>(value_);
}

const Json* Json::find(std::string_view key) const {
    const Object& all = members();
    const auto found = find_member(all, key);
    return found == all.end() ? nullptr : &found->value;
}

const Json& Json::at(std::string_view key) const {
    const Json* found = find(key);
    if (found == nullptr) fail(fmt::format("the key \"{}\" is missing", key), "add it");
    return *found;
}

void Json::allow_keys(std::span<const std::string_view> keys) const {
    std::vector<bool> seen(keys.size());
    for (const Member& member : members()) {
        const auto position = find_name(keys, member.key);
        if (!position) member.value.fail("unknown key " + describe_value(member.key), list_choices(keys, member.key));
        if (seen[*position]) {
            member.value.fail(fmt::format("the key \"{}\" appears twice", keys[*position]), "remove one of them");
        }
        seen[*position] = true;
    }
}

void Json::require_version() const {
    const Json* version = find("version");
    if (version == nullptr) fail("the key \"version\" is missing", "add \"version\": 1");
    if (*version != Json(1)) version->fail("unknown version " + describe_value(*version), "write \"version\": 1");
}

void Json::fail(std::string cause, std::string remedy) const {
    throw Error({.file = file(), .place = place(), .cause = std::move(cause), .remedy = std::move(remedy)});
}

void Json::expected(std::string_view what, std::string remedy) const {
    fail(fmt::format("expected {}, found {}", what, describe_value(*this)), std::move(remedy));
}

const Json::Origin* Json::root() const {
    const Origin* origin = origin_.get();
    while (origin != nullptr && origin->parent) origin = origin->parent.get();
    return origin;
}

std::string Json::file() const { return origin_ ? root()->name : std::string(); }

std::string Json::place() const {
    if (!origin_ || origin_->is_option) return {};
    std::string pointer;
    for (const Origin* step = origin_.get(); step->parent; step = step->parent.get()) {
        pointer.insert(0, "/" + step->name);
    }
    return fmt::format("line {}{}{}", origin_->line, pointer.empty() ? "" : ", ", pointer);
}

Json::Array& Json::edit_items() {
    if (is_null()) value_ = Array{};
    (void)items();
    return std::get<Array>(value_);
}

void Json::push_back(Json item) { edit_items().push_back(std::move(item)); }

Json& Json::member(std::string_view key, bool exact) {
    if (is_null()) value_ = Object{};
    (void)members();
    auto& all = std::get<Object>(value_);
    const auto found = exact ? std::ranges::find(all, key, &Member::key) : find_member(all, key);
    return found != all.end() ? found->value : all.emplace_back(Member{std::string(key), {}}).value;
}

void Json::erase(std::string_view key) {
    if (find(key) == nullptr) return;
    auto& all = std::get<Object>(value_);
    all.erase(find_member(all, key));
}

void Json::merge(const Json& patch, bool (*exact_inside)(std::string_view), bool exact) {
    if (!patch.is_object()) {
        *this = patch;
        return;
    }
    if (!is_object()) value_ = Object{};
    if (patch.origin_) origin_ = patch.origin_;
    for (const auto& [key, value] : patch.members()) {
        if (value.is_null()) {
            erase(key);
        } else {
            member(key, exact).merge(value, exact_inside, exact_inside != nullptr && exact_inside(key));
        }
    }
}

Json Json::placed_at(const Json& other) const {
    Json result = *this;
    result.origin_ = other.origin_;
    if (auto* all = std::get_if<Array>(&result.value_)) {
        for (Json& item : *all) item = item.placed_at(other);
    } else if (auto* object = std::get_if<Object>(&result.value_)) {
        for (Member& member : *object) member.value = member.value.placed_at(other);
    }
    return result;
}

Json Json::placed_at_option(std::string source) const {
    Json option;
    option.origin_ = std::make_shared<const Origin>(Origin{.name = std::move(source), .is_option = true});
    return placed_at(option);
}

bool operator==(const Json& a, const Json& b) { return a.value_ == b.value_; }

}  // namespace pica200
