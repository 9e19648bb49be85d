#include "pica200/assets/import/formats/obj_text.h"

#include <map>

#include "pica200/assets/import/formats/words.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/base/byte_stream.h"

namespace pica200 {
namespace {

constexpr std::size_t kColoredVertexWords = 6;

/// For the rest of a line, which starts with a blank.
std::size_t count_words(std::string_view rest) {
    std::size_t words = 0;
    for (std::size_t i = 1; i < rest.size(); ++i) words += rest[i - 1] <= ' ' && rest[i] > ' ' ? 1 : 0;
    return words;
}

class ObjSplitter {
public:
    explicit ObjSplitter(bool whiten_plain_vertices) : whiten_plain_vertices_(whiten_plain_vertices) {}

    ObjText split(std::string_view text) {
        result_.geometry.reserve(text.size());
        write("usemtl 0\n");
        std::string joined;
        while (!text.empty()) {
            const std::string_view line = without_blanks(take_line(text));
            if (line.starts_with('#')) continue;
            if (line.ends_with('\\')) {
                joined.append(line).back() = ' ';
                continue;
            }
            read_line(joined.empty() ? line : joined.append(line));
            joined.clear();
        }
        read_line(joined);
        return std::move(result_);
    }

    [[nodiscard]] bool colors_only_some_vertices() const { return has_colored_vertex_ && has_plain_vertex_; }

private:
    void write(std::string_view text) { append_bytes(result_.geometry, bytes_of(text)); }

    void read_line(std::string_view line) {
        std::string_view rest = line;
        const std::string_view keyword = take_word(rest);
        if (keyword == "mtllib") {
            result_.library_lines.emplace_back(rest);
            return;
        }
        if (keyword == "usemtl") {
            const ObjMaterialUse use{std::string(without_blanks(rest)), result_.library_lines.size()};
            const auto [known, fresh] = numbers_.try_emplace({use.name, use.libraries_before}, numbers_.size() + 1);
            if (fresh) result_.uses.push_back(use);
            write("usemtl " + std::to_string(known->second));
        } else if (keyword == "v") {
            write_vertex(rest.substr(0, rest.find('#')));
        } else if (keyword == "f") {
            rest = rest.substr(0, rest.find('#'));
            require_few_triangles(triangles_ += std::max<std::size_t>(count_words(rest), 2) - 2);
            write(keyword);
            write(rest);
        } else {
            write(line);
        }
        result_.geometry.push_back('\n');
    }

    void write_vertex(std::string_view numbers) {
        const std::size_t words = count_words(numbers);
        (words >= kColoredVertexWords ? has_colored_vertex_ : has_plain_vertex_) = true;
        if (words > kColoredVertexWords) {  // Assimp would drop a vertex whose colour has alpha
            std::string_view extra = numbers;
            for (std::size_t i = 0; i < kColoredVertexWords; ++i) take_word(extra);
            numbers = {numbers.data(), extra.data()};
        }
        write("v");
        write(numbers);
        if (words == 3 && whiten_plain_vertices_) write(" 1 1 1");
    }

    bool whiten_plain_vertices_;
    bool has_colored_vertex_ = false;
    bool has_plain_vertex_ = false;
    std::size_t triangles_ = 0;
    std::map<std::pair<std::string, std::size_t>, std::size_t> numbers_;
    ObjText result_;
};

}  // namespace

ObjText split_obj_text(std::string_view text) {
    ObjSplitter splitter(false);
    ObjText result = splitter.split(text);
    // Assimp would hand the colours to the first vertices of the file, whichever they were written on.
    if (splitter.colors_only_some_vertices()) result = ObjSplitter(true).split(text);
    return result;
}

}  // namespace pica200
