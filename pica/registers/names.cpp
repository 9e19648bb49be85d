#include <fmt/core.h>

#include <initializer_list>

#include "pica200/pica/registers/codec.h"
#include "pica200/pica/registers/fragment_fields.h"
#include "pica200/pica/registers/geometry_fields.h"

namespace pica200 {
namespace {

class RegisterNames {
public:
    RegisterNames() {
        name_rasteriser();
        name_textures();
        name_merger();
        name_lighting();
        name_geometry();
        name_shader(reg::kGeometryShader, "GSH_");
        name_shader(reg::kVertexShader, "VSH_");
    }

    [[nodiscard]] const std::string& at(u32 id) const { return names_[id]; }

private:
    /// Names consecutive ids. An empty name leaves a gap.
    void run(u32 id, const std::string& prefix, std::initializer_list<const char*> names) {
        for (const char* name : names) {
            if (*name != '\0') names_[id] = prefix + name;
            ++id;
        }
    }

    void numbered(u32 id, const std::string& prefix, u32 count, u32 first_number = 0) {
        for (u32 index = 0; index < count; ++index) names_[id + index] = prefix + std::to_string(first_number + index);
    }

    void name_rasteriser() {
        run(reg::kFinalize, "", {"FINALIZE"});
        run(0x040, "",
            {"FACECULLING_CONFIG", "VIEWPORT_WIDTH", "VIEWPORT_INVW", "VIEWPORT_HEIGHT", "VIEWPORT_INVH", "", "",
             "FRAGOP_CLIP"});
        numbered(0x048, "FRAGOP_CLIP_DATA", 4);
        run(0x04D, "", {"DEPTHMAP_SCALE", "DEPTHMAP_OFFSET", "SH_OUTMAP_TOTAL"});
        numbered(reg::kOutputMap, "SH_OUTMAP_O", 7);
        run(0x061, "",
            {"EARLYDEPTH_FUNC", "EARLYDEPTH_TEST1", "EARLYDEPTH_CLEAR", "SH_OUTATTR_MODE", "SCISSORTEST_MODE",
             "SCISSORTEST_POS", "SCISSORTEST_DIM", "VIEWPORT_XY", "", "EARLYDEPTH_DATA", "", "", "DEPTHMAP_ENABLE",
             "RENDERBUF_DIM", "SH_OUTATTR_CLOCK"});
    }

    void name_textures() {
        run(reg::kTextureConfig, "", {"TEXUNIT_CONFIG"});
        for (u32 unit = 0; unit < 3; ++unit) {
            run(fields::kTextureUnitIds[unit], fmt::format("TEXUNIT{}_", unit),
                {"BORDER_COLOR", "DIM", "PARAM", "LOD", "ADDR", "TYPE"});
        }
        numbered(0x085, "TEXUNIT0_ADDR", 6, 1);
        run(0x08B, "", {"TEXUNIT0_SHADOW", "", "", "TEXUNIT0_TYPE", "LIGHTING_ENABLE0"});
        numbered(0x0A8, "TEXUNIT3_PROCTEX", 7);
        run(reg::kProceduralIndex, "", {"PROCTEX_LUT"});
        numbered(reg::kProceduralData, "PROCTEX_LUT_DATA", reg::kPortWidth);
        for (u32 stage = 0; stage < kStageCount; ++stage) {
            run(fields::kStageIds[stage], fmt::format("TEXENV{}_", stage),
                {"SOURCE", "OPERAND", "COMBINER", "COLOR", "SCALE"});
        }
        run(0x0E0, "", {"TEXENV_UPDATE_BUFFER", "FOG_COLOR", "", "", "GAS_ATTENUATION", "GAS_ACCMAX", "FOG_LUT_INDEX"});
        numbered(reg::kFogData, "FOG_LUT_DATA", reg::kPortWidth);
        run(0x0FD, "", {"TEXENV_BUFFER_COLOR"});
    }

    void name_merger() {
        run(0x100, "",
            {"COLOR_OPERATION", "BLEND_FUNC", "LOGIC_OP", "BLEND_COLOR", "FRAGOP_ALPHA_TEST", "STENCIL_TEST",
             "STENCIL_OP", "DEPTH_COLOR_MASK"});
        run(0x110, "",
            {"FRAMEBUFFER_INVALIDATE", "FRAMEBUFFER_FLUSH", "COLORBUFFER_READ", "COLORBUFFER_WRITE", "DEPTHBUFFER_READ",
             "DEPTHBUFFER_WRITE", "DEPTHBUFFER_FORMAT", "COLORBUFFER_FORMAT", "EARLYDEPTH_TEST2", "", "",
             "FRAMEBUFFER_BLOCK32", "DEPTHBUFFER_LOC", "COLORBUFFER_LOC", "FRAMEBUFFER_DIM"});
        run(0x120, "GAS_",
            {"LIGHT_XY", "LIGHT_Z", "LIGHT_Z_COLOR", "LUT_INDEX", "LUT_DATA", "ACCMAX_FEEDBACK", "DELTAZ_DEPTH"});
        run(0x130, "", {"FRAGOP_SHADOW"});
    }

    void name_lighting() {
        for (u32 light = 0; light < kLightCount; ++light) {
            run(fields::kFirstLightId + fields::kLightIdStep * light, fmt::format("LIGHT{}_", light),
                {"SPECULAR0", "SPECULAR1", "DIFFUSE", "AMBIENT", "XY", "Z", "SPOTDIR_XY", "SPOTDIR_Z", "", "CONFIG",
                 "ATTENUATION_BIAS", "ATTENUATION_SCALE"});
        }
        run(0x1C0, "LIGHTING_", {"AMBIENT", "", "NUM_LIGHTS", "CONFIG0", "CONFIG1", "LUT_INDEX", "ENABLE1"});
        numbered(reg::kLightTableData, "LIGHTING_LUT_DATA", reg::kPortWidth);
        run(0x1D0, "LIGHTING_LUTINPUT_", {"ABS", "SELECT", "SCALE"});
        run(0x1D9, "", {"LIGHTING_LIGHT_PERMUTATION"});
    }

    void name_geometry() {
        run(reg::kAttributeBase, "ATTRIBBUFFERS_", {"LOC", "FORMAT_LOW", "FORMAT_HIGH"});
        for (u32 array = 0; array < 12; ++array) {
            run(fields::kFirstArrayId + 3 * array, fmt::format("ATTRIBBUFFER{:X}_", array),
                {"OFFSET", "CONFIG1", "CONFIG2"});
        }
        run(reg::kIndexBuffer, "",
            {"INDEXBUFFER_CONFIG", "NUMVERTICES", "GEOSTAGE_CONFIG", "VERTEX_OFFSET", "", "", "POST_VERTEX_CACHE_NUM",
             "DRAWARRAYS", "DRAWELEMENTS", "", "VTX_FUNC", "FIXEDATTRIB_INDEX"});
        numbered(reg::kFixedAttributeData, "FIXEDATTRIB_DATA", 3);
        run(reg::kListSize, "CMDBUF_", {"SIZE0", "SIZE1", "ADDR0", "ADDR1", "JUMP0", "JUMP1"});
        run(reg::kVertexInputCount, "", {"VSH_NUM_ATTR", "", "VSH_COM_MODE", "START_DRAW_FUNC0"});
        run(reg::kVertexOutputTotal1, "", {"VSH_OUTMAP_TOTAL1"});
        run(reg::kVertexOutputTotal2, "", {"VSH_OUTMAP_TOTAL2", "GSH_MISC0", "GEOSTAGE_CONFIG2", "GSH_MISC1"});
        run(reg::kPrimitiveConfig, "", {"PRIMITIVE_CONFIG", "RESTART_PRIMITIVE"});
    }

    void name_shader(u32 bank, const std::string& prefix) {
        run(bank, prefix, {"BOOLUNIFORM"});
        numbered(bank + reg::kIntUniforms, prefix + "INTUNIFORM_I", 4);
        run(bank + reg::kInputConfig, prefix,
            {"INPUTBUFFER_CONFIG", "ENTRYPOINT", "ATTRIBUTES_PERMUTATION_LOW", "ATTRIBUTES_PERMUTATION_HIGH",
             "OUTMAP_MASK", "", "CODETRANSFER_END", "FLOATUNIFORM_CONFIG"});
        run(bank + reg::kCodeIndex, prefix, {"CODETRANSFER_CONFIG"});
        run(bank + reg::kDescriptorIndex, prefix, {"OPDESCS_CONFIG"});
        for (u32 port = 0; port < reg::kPortWidth; ++port) {
            run(bank + reg::kFloatUniformData + port, prefix, {"FLOATUNIFORM_DATA"});
            run(bank + reg::kCodeData + port, prefix, {"CODETRANSFER_DATA"});
            run(bank + reg::kDescriptorData + port, prefix, {"OPDESCS_DATA"});
        }
    }

    std::array<std::string, reg::kCount> names_;
};

}  // namespace

std::string register_name(u32 id) {
    static const RegisterNames names;
    return id < reg::kCount && !names.at(id).empty() ? names.at(id) : fmt::format("{:#05x}", id);
}

}  // namespace pica200
