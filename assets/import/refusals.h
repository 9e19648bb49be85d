// Why a model is refused. These Errors name no file; `load_model` adds it.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace pica200 {

[[noreturn]] void refuse_damaged(std::string_view cause, std::string_view place = {});

/// For a file that the model names and that is nowhere. A stand-in can replace anything but a buffer.
enum class NamedFile : unsigned char { Texture, MaterialLibrary, Buffer };
[[noreturn]] void refuse_missing(NamedFile kind, std::string_view written,
                                 const std::vector<std::filesystem::path>& tried);

void require_few_triangles(std::size_t triangles);
void require_few_vertices(std::size_t vertices);
void require_shallow(std::size_t node_depth);

}  // namespace pica200
