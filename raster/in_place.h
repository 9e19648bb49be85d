// A screen-space pass reads a picture that an earlier pass drew, one texel for each pixel. Decoding that picture and
// interpolating coordinates into it would take most of the pass's time, and neither is needed.
#pragma once

#include <optional>

#include "pica200/raster/mesh.h"

namespace pica200 {

struct DrawPlan;

/// A pixel's texel is this far from the pixel's own column and row of memory, or else at the nearest border.
struct TexelShift {
    i32 columns = 0;
    i32 rows = 0;
};

/// Tiles of RGBA8 in GPU memory.
struct InPlaceTexture {
    const i32* texels = nullptr;
    TexelShift shift;
};

/// The shift, if it provably picks the texel that sampling the unit would, at every pixel of the clipped mesh.
std::optional<TexelShift> find_texel_shift(const DrawPlan& plan, u32 unit, const ShadedMesh& mesh);

}  // namespace pica200
