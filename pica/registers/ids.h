// Addresses of memory and external registers, and ids of the internal registers that code refers to by name.
// The settings registers of the fragment units appear only in their descriptions (fragment_fields.h).
#pragma once

#include "pica200/base/integers.h"

namespace pica200 {

inline constexpr u32 kVramStart = 0x18000000;
inline constexpr u32 kVramBankSize = 0x300000;
inline constexpr u32 kVramSize = 2 * kVramBankSize;
inline constexpr u32 kMainMemoryStart = 0x20000000;
inline constexpr u32 kMainMemorySize = 0x10000000;

/// Physical addresses of the registers that the CPU writes.
namespace io {

inline constexpr u32 kLcdBase = 0x10202000;
inline constexpr u32 kTopFillColor = 0x10202204;
inline constexpr u32 kBottomFillColor = 0x10202A04;
inline constexpr u32 kExternalBase = 0x10400000;
inline constexpr u32 kInterruptFlags = 0x10400034;
inline constexpr u32 kInternalBase = 0x10401000;

inline constexpr u32 kFillStart = 0x10400010;
inline constexpr u32 kFillEnd = 0x10400014;
inline constexpr u32 kFillValue = 0x10400018;
inline constexpr u32 kFillControl = 0x1040001C;
inline constexpr u32 kSecondFillUnit = 0x10;  ///< added to the four above

inline constexpr u32 kTopScreen = 0x10400400;
inline constexpr u32 kBottomScreen = 0x10400500;
// Offsets from either screen.
inline constexpr u32 kScreenSize = 0x5C;
inline constexpr u32 kScreenLeftBuffer = 0x68;  ///< buffer 1 follows
inline constexpr u32 kScreenFormat = 0x70;
inline constexpr u32 kScreenControl = 0x74;
inline constexpr u32 kScreenSelect = 0x78;
inline constexpr u32 kScreenColorIndex = 0x80;
inline constexpr u32 kScreenColorEntry = 0x84;
inline constexpr u32 kScreenStride = 0x90;
inline constexpr u32 kScreenRightBuffer = 0x94;

inline constexpr u32 kTransferSource = 0x10400C00;
inline constexpr u32 kTransferDestination = 0x10400C04;
inline constexpr u32 kTransferOutputSize = 0x10400C08;
inline constexpr u32 kTransferInputSize = 0x10400C0C;
inline constexpr u32 kTransferFlags = 0x10400C10;
inline constexpr u32 kTransferControl = 0x10400C18;
inline constexpr u32 kCopyBytes = 0x10400C20;
inline constexpr u32 kCopySourceLine = 0x10400C24;
inline constexpr u32 kCopyDestinationLine = 0x10400C28;
// Bits of kTransferFlags.
inline constexpr u32 kTransferFlip = 1 << 0;
inline constexpr u32 kTransferToTiles = 1 << 1;
inline constexpr u32 kTransferCrop = 1 << 2;
inline constexpr u32 kTransferRawCopy = 1 << 3;
inline constexpr u32 kTransferKeepsTiles = 1 << 5;
inline constexpr u32 kTransferBlocksOf32 = 1 << 16;

inline constexpr u32 kListSize = 0x104018E0;
inline constexpr u32 kListAddress = 0x104018E8;
inline constexpr u32 kListStart = 0x104018F0;

}  // namespace io

/// Ids of internal registers.
namespace reg {

inline constexpr u32 kCount = 0x300;
inline constexpr u32 kPortWidth = 8;  ///< most data ports answer to this many consecutive ids

inline constexpr u32 kFinalize = 0x010;
inline constexpr u32 kInterruptCompare = 0x020;
inline constexpr u32 kInterruptMask = 0x030;
inline constexpr u32 kInterruptStop = 0x034;
inline constexpr u32 kFinalizeValue = 0x12345678;

inline constexpr u32 kFirstRasterizer = 0x040;
inline constexpr u32 kOutputTotal = 0x04F;
inline constexpr u32 kOutputMap = 0x050;
inline constexpr u32 kEarlyDepthTest1 = 0x062;
inline constexpr u32 kEarlyDepthClear = 0x063;
inline constexpr u32 kOutputMode = 0x064;
inline constexpr u32 kOutputClock = 0x06F;
inline constexpr u32 kTextureConfig = 0x080;  ///< bit 16 clears the texture cache
inline constexpr u32 kLightingEnable = 0x08F;
inline constexpr u32 kLastProceduralOffsets = 0x0AE;
inline constexpr u32 kProceduralIndex = 0x0AF;
inline constexpr u32 kProceduralData = 0x0B0;
inline constexpr u32 kGasInverseMax = 0x0E5;
inline constexpr u32 kFogIndex = 0x0E6;
inline constexpr u32 kFogData = 0x0E8;
inline constexpr u32 kFramebufferInvalidate = 0x110;
inline constexpr u32 kFramebufferFlush = 0x111;
inline constexpr u32 kEarlyDepthTest2 = 0x118;
inline constexpr u32 kGasIndex = 0x123;
inline constexpr u32 kGasData = 0x124;
inline constexpr u32 kGasMaxFeedback = 0x125;
inline constexpr u32 kLightTableIndex = 0x1C5;
inline constexpr u32 kLightTableData = 0x1C8;

inline constexpr u32 kAttributeBase = 0x200;
inline constexpr u32 kIndexBuffer = 0x227;
inline constexpr u32 kVertexCount = 0x228;
inline constexpr u32 kGeometryStage = 0x229;
inline constexpr u32 kFirstVertex = 0x22A;
inline constexpr u32 kDrawArrays = 0x22E;
inline constexpr u32 kDrawElements = 0x22F;
inline constexpr u32 kClearVertexCache = 0x231;
inline constexpr u32 kFixedAttributeIndex = 0x232;
inline constexpr u32 kImmediateMode = 15;          ///< as that index: the data are whole vertices
inline constexpr u32 kFixedAttributeData = 0x233;  ///< three ids
inline constexpr u32 kListSize = 0x238;            ///< channel 1 follows each of these three
inline constexpr u32 kListAddress = 0x23A;
inline constexpr u32 kListJump = 0x23C;
inline constexpr u32 kVertexInputCount = 0x242;
inline constexpr u32 kSeparateGeometryUnit = 0x244;
inline constexpr u32 kConfiguring = 0x245;
inline constexpr u32 kVertexOutputTotal1 = 0x24A;
inline constexpr u32 kVertexOutputTotal2 = 0x251;
inline constexpr u32 kGeometryMode = 0x252;
inline constexpr u32 kGeometryStage2 = 0x253;
inline constexpr u32 kGeometryFullVertices = 0x254;
inline constexpr u32 kPrimitiveConfig = 0x25E;
inline constexpr u32 kRestartPrimitive = 0x25F;

inline constexpr u32 kGeometryShader = 0x280;
inline constexpr u32 kVertexShader = 0x2B0;
inline constexpr u32 kShaderBankSize = 0x30;
// Offsets from either shader bank.
inline constexpr u32 kBoolUniforms = 0x00;
inline constexpr u32 kIntUniforms = 0x01;
inline constexpr u32 kInputConfig = 0x09;
inline constexpr u32 kEntryPoint = 0x0A;
inline constexpr u32 kInputPermutation = 0x0B;
inline constexpr u32 kOutputMask = 0x0D;
inline constexpr u32 kCodeEnd = 0x0F;
inline constexpr u32 kFloatUniformIndex = 0x10;
inline constexpr u32 kFloatUniformData = 0x11;
inline constexpr u32 kCodeIndex = 0x1B;
inline constexpr u32 kCodeData = 0x1C;
inline constexpr u32 kDescriptorIndex = 0x25;
inline constexpr u32 kDescriptorData = 0x26;

}  // namespace reg

}  // namespace pica200
