#include "pica200/assets/import/formats/skim.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pica200/assets/import/refusals.h"
#include "pica200/base/integers.h"

namespace pica200 {
namespace {

constexpr std::string_view kBlanks = " \t\r";

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::string_view take_word(std::string_view& line) {
    line = without_blanks(line);
    const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
    line.remove_prefix(word.size());
    return word;
}

/// Leaves the line and the value as they are if no number comes next.
template <class Number>
void take_number(std::string_view& line, Number& value) {
    std::string_view rest = line;
    const std::string_view word = take_word(rest);
    Number read{};
    if (word.empty() || std::from_chars(word.begin(), word.end(), read).ptr != word.end()) return;
    value = read;
    line = rest;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

void skim_obj(std::string_view text) {
    std::size_t triangles = 0;
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        if (!line.starts_with('f')) continue;
        std::size_t corners = 0;
        for (std::size_t i = 1; i < line.size(); ++i) corners += line[i - 1] <= ' ' && line[i] > ' ' ? 1 : 0;
        require_few_triangles(triangles += std::max<std::size_t>(corners, 2) - 2);
    }
}

void skim_ply(std::string_view text) {
    bool ascii = false;
    std::size_t elements = 0;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string_view keyword = take_word(line);
        const std::string_view kind = take_word(line);
        if (keyword == "end_header") break;
        if (keyword == "format") ascii = kind == "ascii";
        if (keyword != "element") continue;
        u32 count = 0;
        take_number(line, count);
        if (kind == "face") require_few_triangles(count);
        elements += count;
    }
    // Assimp repeats the last line to make up the number.
    const std::size_t present = ascii ? occurrences(text, "\n") : text.size();
    if (present < elements)
        refuse_damaged(
            fmt::format("the file is truncated: it is too short for the {} elements that it declares", elements));
}

void skim_stl(std::string_view content) {
    constexpr std::size_t kHeaderBytes = 84;
    constexpr std::size_t kFacetBytes = 50;
    if (content.size() < kHeaderBytes) return;
    const bool binary = content.substr(0, kHeaderBytes).find('\0') != std::string_view::npos;
    require_few_triangles(binary ? (content.size() - kHeaderBytes) / kFacetBytes : occurrences(content, "facet n"));
}

void skim_collada(std::string_view text) {
    std::size_t depth = 0;
    std::size_t faces = 0;
    for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
        const std::string_view tag = text.substr(at + 1, text.find_first_of("<>", at + 1) - at - 1);
        if (tag == "/node" && depth > 0) --depth;
        if ((tag == "node" || tag.starts_with("node ")) && !tag.ends_with('/')) require_shallow(++depth);
        constexpr std::string_view kCount = " count=\"";
        if ((tag.starts_with("triangles ") || tag.starts_with("polylist ")) &&
            tag.find(kCount) != std::string_view::npos) {
            u32 count = 0;
            std::from_chars(tag.begin() + tag.find(kCount) + kCount.size(), tag.end(), count);
            require_few_triangles(faces += count);
        }
    }
}

void skim_fbx(std::string_view text) {
    if (text.starts_with("Kaydara FBX Binary")) return;
    std::size_t depth = 0;
    for (const char letter : text) {
        if (letter == '{') require_shallow(++depth);
        if (letter == '}' && depth > 0) --depth;
    }
}

}  // namespace

void skim_model(std::string_view extension, std::string_view content) {
    if (extension == ".obj") skim_obj(content);
    if (extension == ".ply") skim_ply(content);
    if (extension == ".stl") skim_stl(content);
    if (extension == ".dae") skim_collada(content);
    if (extension == ".fbx") skim_fbx(content);
}

void MtlTransforms::read(std::string_view library) {
    std::string material;
    while (!library.empty()) {
        const std::string_view whole = without_blanks(take_line(library));
        std::string_view line = whole;
        if (take_word(line) == "newmtl") material = without_blanks(line);
        glm::mat3x2 transform(1);
        while (!line.empty()) {
            const std::string_view option = take_word(line);
            if (option != "-s" && option != "-o") continue;
            take_number(line, option == "-s" ? transform[0].x : transform[2].x);
            take_number(line, option == "-s" ? transform[1].y : transform[2].y);
        }
        if (transform != glm::mat3x2(1)) by_material_[material].push_back({std::string(whole), transform});
    }
}

glm::mat3x2 MtlTransforms::find(const std::string& material, std::string_view texture) const {
    if (const auto lines = by_material_.find(material); lines != by_material_.end()) {
        for (const Line& line : lines->second)
            if (line.text.ends_with(without_blanks(texture))) return line.transform;
    }
    return glm::mat3x2(1);
}

}  // namespace pica200
