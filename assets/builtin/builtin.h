// The models that are made from code.
#pragma once

#include "pica200/assets/model.h"

namespace pica200 {

Model make_sphere();
Model make_cube();
Model make_knot();
Model make_mascot();

}  // namespace pica200
