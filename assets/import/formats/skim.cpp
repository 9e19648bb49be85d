#include "pica200/assets/import/formats/skim.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pica200/assets/import/formats/words.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/base/integers.h"

namespace pica200 {
namespace {

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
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
        const u32 count = number_in<u32>(take_word(line)).value_or(0);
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

bool skim_collada(std::string_view text) {
    bool is_shallow = text.starts_with('<');  // it may also be a zip file
    std::size_t elements_open = 0;
    std::size_t depth = 0;
    std::size_t faces = 0;
    for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
        const std::string_view tag = text.substr(at + 1, text.find_first_of("<>", at + 1) - at - 1);
        if (tag.starts_with("!--")) at = std::min(text.find("-->", at), text.size() - 1);
        if (tag.starts_with('!') || tag.starts_with('?')) continue;
        if (tag.starts_with('/') && elements_open > 0) --elements_open;
        if (!tag.starts_with('/') && !tag.ends_with('/')) ++elements_open;
        if (elements_open > kSurelySafeDepth || tag.starts_with("instance_node")) is_shallow = false;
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
    return is_shallow;
}

}  // namespace

bool skim_model(std::string_view extension, std::string_view content) {
    if (extension == ".dae") return skim_collada(content);
    if (extension == ".ply") skim_ply(content);
    if (extension == ".stl") skim_stl(content);
    return extension == ".ply" || extension == ".stl";
}

}  // namespace pica200
