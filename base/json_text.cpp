// JSON values from text and to text.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "pica200/base/error.h"
#include "pica200/base/files.h"
#include "pica200/base/json.h"

namespace pica200 {
namespace {

/// The parser does not say where a value stands, so it reads through an iterator that shows how far it has come.
struct WatchedCursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    const char** progress;

    reference operator*() const { return *at; }
    WatchedCursor& operator++() {
        *progress = at++;
        return *this;
    }
    bool operator==(const WatchedCursor& other) const { return at == other.at; }
};

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_scalar(const Json& value) {
    if (value.is_text()) return json_string(value.text());
    if (value.is_boolean()) return value.boolean() ? "true" : "false";
    return "null";
}

}  // namespace

/// Receives nlohmann's SAX events.
class Json::Builder {
public:
    Builder(std::string_view text, const std::string& file) : text_(text), file_(file) {}

    Json build() {
        const WatchedCursor first{text_.data(), &progress_};
        const WatchedCursor last{text_.data() + text_.size(), &progress_};
        nlohmann::json::sax_parse(first, last, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                                  /*ignore_comments=*/true);
        return std::move(document_);
    }

    bool null() { return add({}); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(i64 value) { return add(value); }
    bool number_unsigned(u64 value) { return add(value); }
    bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
    bool string(std::string& value) { return add(std::move(value)); }
    static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(object()); }
    bool start_array(std::size_t /*size*/) { return open(array()); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& name) {
        Level& level = levels_.back();
        if (!level.keys.insert(name).second)
            refuse("the key " + json_string(name) + " appears twice", "remove one of them");
        if (level.keys.size() > kMaxJsonKeys)
            refuse(fmt::format("an object has over {} keys", kMaxJsonKeys), "split it");
        level.key = std::move(name);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
        // The library's text starts with its own code and position, and ends with all that it last read.
        std::string cause = error.what();
        const std::size_t detail = cause.find(" - ");
        cause.erase(0, detail != std::string::npos ? detail + 3 : cause.find(' ') + 1);
        cause.erase(std::min(cause.find("; last read"), cause.size()));
        refuse("not valid JSON: " + cause,
               "look here for a missing or extra comma or bracket; text needs straight double quotes, with any "
               "backslash doubled, and the file must be saved as UTF-8");
    }

private:
    struct Level {
        Json container;
        std::string key{};
        std::set<std::string> keys{};
    };

    /// The line of the character read last.
    std::size_t line() {
        line_ += static_cast<std::size_t>(std::count(counted_, progress_, '\n'));
        counted_ = progress_;
        return line_;
    }

    [[noreturn]] void refuse(std::string cause, std::string remedy) {
        const std::string_view before(text_.data(), progress_);
        const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
        throw Error({file_, fmt::format("line {}, column {}", line(), column), std::move(cause), std::move(remedy)});
    }

    void locate(Json& value) {
        if (++values_ > kMaxJsonValues) refuse(fmt::format("over {} values", kMaxJsonValues), "split the file");
        Origin origin{.name = file_, .line = line()};
        if (!levels_.empty()) {
            const Level& level = levels_.back();
            origin.parent = level.container.origin_;
            origin.name = level.container.is_array() ? std::to_string(level.container.items().size()) : level.key;
        }
        value.origin_ = std::make_shared<const Origin>(std::move(origin));
    }

    bool store(Json value) {
        if (levels_.empty()) {
            document_ = std::move(value);
        } else if (Level& level = levels_.back(); level.container.is_array()) {
            level.container.push_back(std::move(value));
        } else {
            std::get<Object>(level.container.value_).push_back({level.key, std::move(value)});
        }
        return true;
    }

    bool add(Json value) {
        locate(value);
        return store(std::move(value));
    }

    bool open(Json container) {
        if (levels_.size() == kMaxJsonDepth) refuse(fmt::format("nested over {} deep", kMaxJsonDepth), "flatten it");
        locate(container);
        levels_.push_back({std::move(container)});
        return true;
    }

    bool close() {
        Json container = std::move(levels_.back().container);
        levels_.pop_back();
        return store(std::move(container));
    }

    std::string_view text_;
    const std::string& file_;
    const char* progress_ = text_.data();
    const char* counted_ = text_.data();
    std::size_t line_ = 1;
    std::size_t values_ = 0;
    std::vector<Level> levels_;
    Json document_;
};

/// Writes text, breaking a list or an object into lines only when it does not fit on one.
class Json::Writer {
public:
    explicit Writer(int indent) : indent_(static_cast<std::size_t>(indent)) {}

    std::string write(const Json& value, std::size_t depth = 0) {
        if (const double* number = std::get_if<double>(&value.value_)) {
            return std::isfinite(*number) ? fmt::format("{}", *number) : "null";
        }
        std::vector<std::string> parts;
        if (value.is_array()) {
            for (const Json& item : value.items()) parts.push_back(write(item, depth + 1));
            return enclose('[', parts, ']', depth);
        }
        if (!value.is_object()) return json_scalar(value);
        for (const Member& member : value.members()) {
            parts.push_back(json_string(member.key) + ": " + write(member.value, depth + 1));
        }
        return enclose('{', parts, '}', depth);
    }

private:
    static constexpr std::size_t kShortLine = 90;

    [[nodiscard]] std::string enclose(char open, std::span<const std::string> parts, char close,
                                      std::size_t depth) const {
        std::size_t length = depth * indent_;
        for (const std::string& part : parts) length += part.size() + 2;
        const bool broken = indent_ > 0 && !parts.empty() && (length > kShortLine || depth == 0);
        const std::string start = broken ? "\n" + std::string((depth + 1) * indent_, ' ') : "";
        std::string text(1, open);
        for (const std::string& part : parts) {
            if (text.size() > 1) text += broken ? "," : ", ";
            text += start + part;
        }
        if (broken) text += "\n" + std::string(depth * indent_, ' ');
        return text + close;
    }

    std::size_t indent_;
};

Json Json::parse(std::string_view text, const std::string& file) {
    if (text.size() > kMaxJsonBytes) {
        throw Error(
            {.file = file, .cause = fmt::format("larger than {} MiB", kMaxJsonBytes >> 20), .remedy = "split it"});
    }
    // The parser would take a zero byte for the end of the text.
    if (text.find('\0') != std::string_view::npos) {
        throw Error(
            {.file = file, .cause = "holds zero bytes, so it is UTF-16 or not text", .remedy = "save it as UTF-8"});
    }
    return Builder(text, file).build();
}

Json Json::load(const std::filesystem::path& file) { return parse(read_text_file(file, kMaxJsonBytes), file.string()); }

std::string Json::dump(int indent) const { return Writer(indent).write(*this) + (indent > 0 ? "\n" : ""); }

}  // namespace pica200
