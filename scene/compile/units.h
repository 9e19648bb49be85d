// A job's texture units, and the coordinates that its vertex shader gives them.
#pragma once

#include "pica200/scene/compile/picture.h"
#include "pica200/scene/compile/uniforms.h"

namespace pica200 {

/// `mirrored` binds the normal map for mirrored UV islands.
void send_textures(const PictureContext& picture, const Job& job, bool mirrored);

/// `quad` is where a quad is drawn.
void send_coordinates(const PictureContext& picture, const Job& job, const Uniforms& uniforms, const SampleRect& quad);

}  // namespace pica200
