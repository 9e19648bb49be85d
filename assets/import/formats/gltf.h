// The parts of glTF 2 that Assimp gets wrong or takes long over.
//
// It knows nodes only by name, though names need not be unique; it plays stepped and spline keys as straight lines;
// and it parses the whole text several times, of which the animations can be nine tenths. So it is given a document
// with numbered nodes and no animations, and the clips are read here.
#pragma once

#include <functional>
#include <memory>

#include "pica200/assets/model.h"
#include "pica200/base/bytes.h"

namespace pica200 {

/// Gives the content of a file that the model names.
using ReadNamedFile = std::function<ByteView(std::string_view written)>;

struct GltfFile {
    Bytes reduced;  ///< for Assimp; each node's name is its number
    std::vector<std::string> node_names;
    std::vector<Clip> clips;  ///< every track, of a part too, holds the file's number of its node
};

/// Nothing for glTF 1. Throws an Error that names no file if it is damaged or past a limit.
std::optional<GltfFile> read_gltf(ByteView file, bool binary, const ReadNamedFile& read_named);

}  // namespace pica200
