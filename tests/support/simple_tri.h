#pragma once

#include <string_view>

namespace pica200::test {

/// Declares and computes what the simple_tri example of devkitPro does, whose bytes and command list are known.
inline constexpr std::string_view kSimpleTriShader = R"(
.fvec projection[4]
.constf numbers(0.0, 1.0, -1.0, 0.1)
.constf spare(0.3, 0.0, 0.0, 0.0)
.alias one numbers.yyyy
.out clip position
.out tint color

.proc main
    mov r0.xyz, v0
    mov r0.w, one
    dp4 clip.x, projection[0], r0
    dp4 clip.y, projection[1], r0
    dp4 clip.z, projection[2], r0
    dp4 clip.w, projection[3], r0
    mov tint, v1
    end
.end
)";

}  // namespace pica200::test
