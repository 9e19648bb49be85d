#include "pica200/studio/saving/json_edit.h"

#include <algorithm>
#include <utility>

namespace pica200::studio {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::size_t kLongestInlineValue = 90;

std::string_view without_end_blanks(std::string_view text) {
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Walks text that is known to be valid, beside the values that were parsed from it.
class TextEditor {
public:
    explicit TextEditor(std::string_view text)
        : text_(text), newline_(text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n") {}

    std::string edit(const Json& old, const Json& wanted) {
        constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
        if (text_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
        take_gap();
        std::string result(text_.substr(0, at_));
        result += edit_value(old, wanted);
        return result += text_.substr(at_);
    }

private:
    [[nodiscard]] std::string_view since(std::size_t start) const { return text_.substr(start, at_ - start); }

    /// Blanks and comments.
    std::string_view take_gap() {
        const std::size_t start = at_;
        while (text_[at_ = text_.find_first_not_of(kBlanks, at_)] == '/')
            at_ = text_[at_ + 1] == '/' ? text_.find_first_of("\r\n", at_) : text_.find("*/", at_ + 2) + 2;
        return since(start);
    }

    std::string_view take_value() {
        const std::size_t start = at_;
        const char first = text_[at_++];
        if (first == '"') {
            while (text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
            ++at_;
        } else if (first == '{' || first == '[') {
            for (take_gap(); text_[at_] != '}' && text_[at_] != ']'; take_gap()) take_value();
            ++at_;
        } else if (first != ',' && first != ':') {
            at_ = std::min(text_.find_first_of(" \t\r\n,]}/", at_), text_.size());
        }
        return since(start);
    }

    /// The blanks that start the present line.
    [[nodiscard]] std::string indent() const {
        const std::size_t line = text_.rfind('\n', at_) + 1;
        return std::string(text_.substr(line, text_.find_first_not_of(" \t", line) - line));
    }

    [[nodiscard]] std::string written(const Json& value, const std::string& margin) const {
        std::string text = value.dump();
        if (text.size() <= kLongestInlineValue) return text;
        const std::string lines = value.dump(4);
        text.clear();
        for (const char c : without_end_blanks(lines)) text += c == '\n' ? newline_ + margin : std::string(1, c);
        return text;
    }

    std::string edit_value(const Json& old, const Json& wanted) {
        if (old == wanted) return std::string(take_value());
        if ((old.is_object() && wanted.is_object()) || (old.is_array() && wanted.is_array()))
            return edit_container(old, wanted);
        std::string text = written(wanted, indent());
        take_value();
        return text;
    }

    /// What the old container's entry should become; null if it goes.
    static const Json* counterpart(const Json& old, std::size_t index, const Json& wanted) {
        if (old.is_object()) return wanted.find(old.members()[index].key);
        return index < wanted.items().size() ? &wanted.items()[index] : nullptr;
    }

    [[nodiscard]] std::vector<std::string> additions(const Json& old, const Json& wanted,
                                                     const std::string& margin) const {
        std::vector<std::string> added;
        if (old.is_array()) {
            for (std::size_t i = old.items().size(); i < wanted.items().size(); ++i)
                added.push_back(written(wanted.items()[i], margin));
            return added;
        }
        for (const auto& [key, value] : wanted.members()) {
            if (old.find(key) == nullptr) added.push_back(Json(key).dump() + ": " + written(value, margin));
        }
        return added;
    }

    std::string edit_container(const Json& old, const Json& wanted) {
        const std::size_t count = old.is_object() ? old.members().size() : old.items().size();
        std::string margin = indent() + "    ";
        std::string result(1, text_[at_++]);
        bool is_empty = true;
        bool is_broken = false;  // into lines
        std::string gap(take_gap());
        if (count == 0) is_broken = gap.find('\n') != std::string::npos;
        for (std::size_t i = 0; i < count; ++i) {
            if (gap.find('\n') != std::string::npos) {
                is_broken = true;
                margin = indent();
            }
            const std::size_t start = at_;
            for (int part = 0; part < 2 && old.is_object(); ++part) {  // the key and its colon
                take_value();
                take_gap();
            }
            if (const Json* value = counterpart(old, i, wanted)) {
                if (!std::exchange(is_empty, false)) result += ',';
                (result += std::exchange(gap, {})) += since(start);
                result += edit_value(old.is_object() ? old.members()[i].value : old.items()[i], *value);
            } else {
                take_value();
                if (gap.find('/') == std::string::npos) gap.clear();
            }
            gap += take_gap();
            if (text_[at_] == ',') {
                ++at_;
                gap += take_gap();
            }
        }
        const std::vector<std::string> added = additions(old, wanted, margin);
        // A comment after the last entry stays on its line.
        const std::size_t comments = added.empty() ? 0 : without_end_blanks(gap).size();
        const std::string separator = is_broken || comments > 0 ? newline_ + margin : " ";
        for (std::size_t i = 0; i < added.size(); ++i) {
            const bool is_first = std::exchange(is_empty, false);
            if (!is_first) result += ',';
            if (i == 0) result += gap.substr(0, comments);
            if (!is_first || separator != " ") result += separator;
            result += added[i];
        }
        return (result += gap.substr(comments)) += text_[at_++];
    }

    std::string_view text_;
    std::string newline_;
    std::size_t at_ = 0;
};

}  // namespace

std::string edit_json_text(std::string_view text, const Json& wanted) {
    return TextEditor(text).edit(Json::parse(text, ""), wanted);
}

}  // namespace pica200::studio
