// What data ports fill: the shaders' memories, fixed attributes and look-up tables.
#pragma once

#include "pica200/pica/diagnostics/draw_checks.h"
#include "pica200/pica/draw/vertex_input.h"
#include "pica200/pica/shader/store.h"

namespace pica200 {

struct PortMemories {
    ShaderStore vertex{kVertexCodeWords};
    ShaderStore geometry{kGeometryCodeWords};
    FixedAttributes fixed_attributes{};
    FragmentTables tables;
    std::function<void()> before_table_changes;

    UploadedTables uploaded;
    bool attributes_had_subnormal = false;
    bool vertex_code_is_stale = false;  ///< the fourth unit has run a geometry shader since the last upload

    [[nodiscard]] bool may_hold_subnormals() const {
        return attributes_had_subnormal || vertex.may_hold_subnormals() || geometry.may_hold_subnormals();
    }

    /// Each stores one entry at the place that `index_register` names, and advances that.
    void write_light_table(u32& index_register, u32 entry);
    void write_procedural_table(u32& index_register, u32 entry);
    void write_fog_table(u32& index_register, u32 entry);
    void write_gas_table(u32& index_register, u32 entry);
    void store_entry(std::span<u32> table, u32& index_register, u32 entry) const;
};

}  // namespace pica200
