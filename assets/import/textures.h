#pragma once

#include <map>

#include "pica200/assets/import/source.h"

namespace pica200 {

/// The images that a model's materials name, each made once.
class TextureLibrary {
public:
    TextureLibrary(const Source& source, Model& model) : source_(source), model_(model) {}

    /// Null if it is missing and a stand-in was asked for. Otherwise that is an Error.
    SharedImage find(const std::string& written);

private:
    SharedImage embedded(const std::string& written) const;
    SharedImage on_disk(const std::string& written);

    const Source& source_;
    Model& model_;
    std::map<std::string, SharedImage> images_;
};

/// A chequerboard that nobody could take for the real texture.
SharedImage stand_in_image();

/// `color` with its alpha taken from `opacity`: from that image's alpha if it has any, else from its grey.
SharedImage with_opacity(const SharedImage& color, const SharedImage& opacity);

/// Exporters put both height maps and normal maps in the bump slot, so the pixels decide.
SharedImage bump_as_normal_map(const SharedImage& bump);

}  // namespace pica200
