// Files built into the program by the CMake function pica200_embed.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace pica200 {

struct EmbeddedFile {
    std::string_view name;  ///< the path below the embedded folder: "shaders/skin.pica"
    std::string_view content;
};

/// Sorted by name.
using EmbeddedFiles = std::span<const EmbeddedFile>;

constexpr std::optional<std::string_view> find_embedded(EmbeddedFiles files, std::string_view name) {
    for (const EmbeddedFile& file : files)
        if (file.name == name) return file.content;
    return std::nullopt;
}

}  // namespace pica200
