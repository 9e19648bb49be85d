#pragma once

#include <map>

#include "pica200/assets/import/assimp/source.h"
#include "pica200/assets/import/file_names.h"

struct aiTexture;

namespace pica200 {

/// The images that a model's materials name, each made once.
class TextureLibrary {
public:
    TextureLibrary(const Source& source, Model& model) : source_(source), model_(model) {}

    /// Null if it is missing and a stand-in was asked for. Otherwise that is an Error.
    SharedImage find(const MapSpec& map);

private:
    const aiTexture* embedded_as(const std::string& written);
    SharedImage image_of(const aiTexture& texture, const std::string& written);

    const Source& source_;
    Model& model_;
    std::map<std::pair<Path, std::string>, SharedImage>
        images_;  ///< by the folder that a path starts from, and the path
    std::map<const aiTexture*, SharedImage> embedded_;
    UniqueNames embedded_names_;
};

}  // namespace pica200
