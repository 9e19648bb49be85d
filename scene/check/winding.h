#pragma once

#include "pica200/assets/model.h"

namespace pica200 {

/// The triangles of the part's closed surfaces that wind against most of their surface. Their normals need not show
/// it, since a file without normals gets them from the winding.
std::size_t miswound_triangles(const Part& part);

}  // namespace pica200
