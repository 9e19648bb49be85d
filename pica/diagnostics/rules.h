// What works on a PC and fails on a console. Only documented hangs have the severity Hang.
#pragma once

#include "pica200/pica/diagnostic.h"

namespace pica200 {

struct Rule {
    std::string_view name;
    std::string_view remedy;
    Severity severity = Severity::Warning;
};

namespace rules {

// Command lists and registers.
inline constexpr Rule kMissingFinalize{
    "missing-finalize",
    "end the list with 0x12345678 written to FINALIZE, twice if that makes its size a multiple of 16 bytes",
    Severity::Hang};
inline constexpr Rule kNanRegister{"nan-register", "check the value for NaN before converting it", Severity::Hang};
inline constexpr Rule kUniformOverflow{"uniform-overflow", "keep uniforms below 1.8e19, the range of float24"};
inline constexpr Rule kMissingFlush{"missing-flush", "write FRAMEBUFFER_FLUSH after the last draw into a target"};

// Memory fills and transfers.
inline constexpr Rule kFillOutsideVram{"fill-outside-vram", "clear main memory with the CPU"};
inline constexpr Rule kTransferFormats{
    "transfer-formats", "convert RGBA8 to anything, RGB8 to RGB8, or 16 bits to 16 bits", Severity::Hang};
inline constexpr Rule kSmallTransfer{"small-transfer", "transfer at least 64x16 pixels, or 64x32 between tiled images"};
inline constexpr Rule kTransferScaling{
    "transfer-scaling", "scale only a tiled source, in mode 1 or 2; copy tiled images with a texture copy"};
inline constexpr Rule kTransferWithoutCrop{"transfer-without-crop",
                                           "set flag bit 2, or give both size registers the size before scaling"};
inline constexpr Rule kTransferFlipWithCrop{"transfer-flip-with-crop", "flip and crop in separate transfers"};
inline constexpr Rule kTextureCopySize{
    "texture-copy-size", "copy at least 16 bytes; with gaps, at least 192 and a line width above zero", Severity::Hang};
inline constexpr Rule kTextureCopyUnset{"texture-copy-unset",
                                        "start a raw copy with GX_TextureCopy, which sets its size"};

// Vertices.
inline constexpr Rule kVertexStride{
    "vertex-stride", "describe unused bytes with padding components, and align each attribute to its element size"};
inline constexpr Rule kUnfedAttribute{"unfed-attribute", "put it in one of the 12 arrays, or give it a fixed value"};
inline constexpr Rule kCountsDisagree{"counts-disagree", "write the same number to each of these registers"};
inline constexpr Rule kGroupsWithoutIndices{"groups-without-indices",
                                            "draw with DRAWELEMENTS, a count before each group"};
inline constexpr Rule kStaleVertexCode{"stale-vertex-code",
                                       "upload the vertex shader's code again after leaving a geometry shader"};

// Shaders.
inline constexpr Rule kAdjacentMova{
    "adjacent-mova", "put another instruction between them, or set both with mova a0.xy", Severity::Hang};
inline constexpr Rule kBreakOutsideLoop{"break-outside-loop", "use break only inside for", Severity::Hang};
inline constexpr Rule kOutputWrittenTwice{"output-written-twice",
                                          "compute in a temporary register and move it to the output once"};
inline constexpr Rule kOutputUnwritten{"output-unwritten", "write every mapped component on every path, or map fewer",
                                       Severity::Hang};
inline constexpr Rule kStaleGeometryOutput{"stale-geometry-output", "write every output again before each emit"};
inline constexpr Rule kTwoInputs{"two-inputs", "move one of them to a temporary register first"};
inline constexpr Rule kBlockEnd{"block-end", "end the block with a nop"};
inline constexpr Rule kNestingTooDeep{"nesting-too-deep", "nest at most 4 calls, 8 ifs and 4 loops"};
inline constexpr Rule kUniformIndex{"uniform-index", "keep the indexed uniform within c0 to c95"};
inline constexpr Rule kUnknownInstruction{"unknown-instruction", "check the entry point and the code upload"};

// The rasteriser.
inline constexpr Rule kUnmappedOutput{"unmapped-output", "give the shader that output"};
inline constexpr Rule kInterpolatorOff{"interpolator-off", "set the bit of each mapped output"};
inline constexpr Rule kNegativeColor{"negative-color", "limit the colour with max in the shader"};
inline constexpr Rule kOpenGlDepthRange{"opengl-depth-range",
                                        "use a projection that maps near to z = -w and far to z = 0"};

// Targets.
inline constexpr Rule kTargetOutsideVram{"target-outside-vram",
                                         "use a smaller target or format, so that it fits in the 6 MiB of VRAM"};
inline constexpr Rule kSpansVramBanks{"spans-vram-banks", "keep each buffer on one side of 0x18300000"};
inline constexpr Rule kTargetAlignment{"target-alignment",
                                       "align buffers to 64 bytes, and make their sides multiples of the tile's"};
inline constexpr Rule kUnknownFormat{"unknown-format", "use colour formats 0 to 4, and depth formats 0, 2 and 3"};
inline constexpr Rule kLargestTargetRows{"largest-target-rows",
                                         "keep drawing out of those rows, or use a smaller target"};
inline constexpr Rule kUnclearedTarget{"uncleared-target", "clear it with a memory fill first"};
inline constexpr Rule kDepthWriteWithoutTest{"depth-write-without-test",
                                             "clear the write bit too, or turn the test on with the function ALWAYS"};
inline constexpr Rule kMinMaxFactors{"min-max-factors", "use the factors ONE and ONE"};
inline constexpr Rule kEarlyDepth{"early-depth", "turn it off to get the same picture here and on a console"};

// Fragment units.
inline constexpr Rule kL4InVram{"l4-in-vram", "move the texture to main memory or to another unit", Severity::Hang};
inline constexpr Rule kFourBitsInVram{"4-bit-in-vram", kL4InVram.remedy};
inline constexpr Rule kTextureSize{"texture-size", "use powers of two from 8 to 1024, and no mipmap level below 8x8"};
inline constexpr Rule kTextureKindUnit{"texture-kind-unit", "bind cube, shadow and projection textures to unit 0"};
inline constexpr Rule kTableNotUploaded{"table-not-uploaded", "upload the table before the draw"};
inline constexpr Rule kTableNotInConfiguration{"table-not-in-configuration",
                                               "choose a layer configuration that has it"};
inline constexpr Rule kFirstStageSource{"first-stage-source", "name the colour itself in stage 0"};
inline constexpr Rule kCombinerBufferLag{"combiner-buffer-lag", "read the stage before as PREVIOUS"};
inline constexpr Rule kGasModel{"gas-model", "check the picture on a console"};

}  // namespace rules
}  // namespace pica200
