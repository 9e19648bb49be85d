// Between register values and state structs. Decoding, encoding and printing all follow one description of each
// register's fields.
//
// A State is one of RasterState, MergerState, Framebuffer, TextureState, ProceduralState, LightingState, CombinerState,
// VertexArrayState, DrawRange, OutputMap, GeometryState, VertexShaderSettings and GeometryShaderSettings.
// No register belongs to two of them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "pica200/combiners/state.h"
#include "pica200/lut/state.h"
#include "pica200/pica/registers/geometry_state.h"
#include "pica200/pica/registers/ids.h"
#include "pica200/raster/state.h"
#include "pica200/texture/state.h"

namespace pica200 {

using RegisterFile = std::array<u32, reg::kCount>;

struct RegisterValue {
    u32 id = 0;
    u32 value = 0;
};

template <class State>
State decode_registers(const RegisterFile& registers);

/// Every register of the state, as whole words, by ascending id.
template <class State>
std::vector<RegisterValue> encode_registers(const State& state);

/// libctru's name without its GPUREG_ prefix, or the id in hexadecimal.
std::string register_name(u32 id);

/// The fields of a value, as "alpha_test=1 function=greater reference=128". Empty for ports and triggers.
std::string register_fields(u32 id, u32 value);

/// Whether the register has a floating-point field that holds a NaN.
bool holds_nan(u32 id, u32 value);

}  // namespace pica200
