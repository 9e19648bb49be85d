#include "pica200/assets/import/formats/tidy.h"

#include <algorithm>
#include <array>

#include "pica200/assets/import/model_file.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

/// Moves the blanks that start a colour into its tag.
void tidy_collada_colors(Bytes& content) {
    const std::string_view text = text_of(content);
    for (std::size_t at = text.find("<color"); at != std::string_view::npos; at = text.find("<color", at + 1)) {
        at = text.find('>', at);
        const std::size_t first = text.find_first_not_of(" \t\r\n", at + 1);
        if (at == std::string_view::npos || first == std::string_view::npos) return;
        if (text[at - 1] != '/') std::swap(content[at], content[first - 1]);
    }
}

/// Assimp skips a line feed after the header's, though in a binary file it is the first byte of a number. It does not
/// after CR LF.
void tidy_ply_header(Bytes& content) {
    constexpr std::string_view kEnd = "\nend_header";
    const std::string_view text = text_of(content);
    const std::size_t end = text.find(kEnd);
    if (end != std::string_view::npos && text.substr(end + kEnd.size(), 2) == "\n\n" &&
        text.substr(0, end).find("format binary") != std::string_view::npos)
        content.insert(content.begin() + static_cast<std::ptrdiff_t>(end + kEnd.size()), '\r');
}

void tidy_model_text(std::string_view extension, Bytes& content) {
    constexpr std::array<std::string_view, 10> kTextFormats{".obj", ".mtl", ".gltf", ".ply", ".fbx",
                                                            ".dae", ".ase", ".ac",   ".irr", ".irrmesh"};
    if (!find_name(kTextFormats, extension)) return;
    content.erase(content.begin(), content.end() - std::ssize(utf8_text(text_of(content))));
    const bool is_wavefront = extension == ".obj" || extension == ".mtl";
    if (is_wavefront && text_of(content).find('\n') == std::string_view::npos)
        std::ranges::replace(content, '\r', '\n');
    if (!text_of(content).ends_with('\n')) content.push_back('\n');
    if (extension == ".dae") tidy_collada_colors(content);
    if (extension == ".ply") tidy_ply_header(content);
}

}  // namespace

Bytes read_tidy_model_file(const Path& path, std::string_view extension) {
    Bytes content = read_model_file(path);
    naming_file(path.string(), [&] { tidy_model_text(extension, content); });
    return content;
}

}  // namespace pica200
