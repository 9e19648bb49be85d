// Random models in random encodings. All their numbers are ones that every encoding holds exactly.
#pragma once

#include <map>
#include <set>
#include <string>

#include "pica200/base/bytes.h"

namespace pica200::test {

struct GltfFiles {
    std::string model;                   ///< the name of the main file
    std::map<std::string, Bytes> files;  ///< by name
    std::set<std::string> choices;       ///< the ways of encoding that were taken
    std::set<std::string> offered;       ///< and those that could have been
};

/// A textured and painted "sheet" with a skin, morph targets and the clip "move", beside three copies of a tile.
/// `model_seed` decides what it looks like, and `encoding_seed` how it is written.
GltfFiles random_gltf(u32 model_seed, u32 encoding_seed, bool in_one_file = false);

}  // namespace pica200::test
