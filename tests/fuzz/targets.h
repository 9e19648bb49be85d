// Readers of untrusted input. Each must return or throw Error, whatever it is given.
#pragma once

#include <functional>

#include "pica200/base/bytes.h"

namespace pica200::test {

struct FuzzTarget {
    std::string_view name;
    std::function<void(ByteView)> run;
    std::function<std::vector<Bytes>()> seeds;  ///< inputs that it accepts
};

FuzzTarget gltf_fuzz_target();
std::vector<FuzzTarget> fuzz_targets();

}  // namespace pica200::test
