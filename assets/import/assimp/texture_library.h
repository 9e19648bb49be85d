#pragma once

#include <map>

#include "pica200/assets/import/assimp/source.h"

namespace pica200 {

/// The images that a model's materials name, each made once.
class TextureLibrary {
public:
    TextureLibrary(const Source& source, Model& model) : source_(source), model_(model) {}

    /// Null if it is missing and a stand-in was asked for. Otherwise that is an Error.
    SharedImage find(const std::string& written);

private:
    SharedImage embedded(const std::string& written) const;

    const Source& source_;
    Model& model_;
    std::map<std::string, SharedImage> images_;
};

}  // namespace pica200
