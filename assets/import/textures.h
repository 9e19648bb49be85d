#pragma once

#include "pica200/assets/load.h"
#include "pica200/base/files.h"

namespace pica200 {

/// The image file that the model or material library at `path` names, which joins `model.files`. Null if it is missing
/// and a stand-in was asked for. Otherwise that is an Error.
SharedImage texture_on_disk(const Path& path, const std::string& written, const LoadOptions& options, Model& model);

/// An image file that lies within the model's own.
SharedImage embedded_texture(const std::string& name, const SharedBytes& file, Model& model);

/// A chequerboard that nobody could take for the real texture.
SharedImage stand_in_image();

/// `color` with its alpha taken from `opacity`: from that image's alpha if it has any, else from its grey.
SharedImage with_opacity(const SharedImage& color, const SharedImage& opacity);

/// Exporters put both height maps and normal maps in the bump slot, so the pixels decide.
SharedImage bump_as_normal_map(const SharedImage& bump);

}  // namespace pica200
