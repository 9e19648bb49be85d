#include "pica200/pica/commands/port_memories.h"

namespace pica200 {
namespace {

std::span<u32> procedural_table(ProceduralTables& tables, ProceduralTable which) {
    switch (which) {
        case ProceduralTable::Noise: return tables.noise;
        case ProceduralTable::RgbMap: return tables.rgb_map;
        case ProceduralTable::AlphaMap: return tables.alpha_map;
        case ProceduralTable::Color: return tables.color;
        case ProceduralTable::ColorStep: return tables.color_step;
        default: return {};
    }
}

}  // namespace

/// The low byte of the register is the index, which wraps at the table's length.
void PortMemories::store_entry(std::span<u32> table, u32& index_register, u32 entry) const {
    if (!table.empty() && table[index_register & (table.size() - 1)] != entry) {
        before_table_changes();
        table[index_register & (table.size() - 1)] = entry;
    }
    index_register = (index_register & ~0xFFU) | bit_field(index_register + 1, 0, 8);
}

void PortMemories::write_light_table(u32& index_register, u32 entry) {
    const u32 number = bit_field(index_register, 8, 5);
    uploaded.light |= 1U << number;
    store_entry(number < kLightTableNumbers ? tables.light[number] : std::span<u32>(), index_register, entry);
}

void PortMemories::write_procedural_table(u32& index_register, u32 entry) {
    const u32 number = bit_field(index_register, 8, 4);
    uploaded.procedural |= 1U << number;
    store_entry(procedural_table(tables.procedural, static_cast<ProceduralTable>(number)), index_register, entry);
}

void PortMemories::write_fog_table(u32& index_register, u32 entry) {
    uploaded.fog = true;
    store_entry(tables.fog.fog, index_register, entry);
}

void PortMemories::write_gas_table(u32& index_register, u32 entry) {
    uploaded.gas = true;
    store_entry(tables.fog.gas, index_register, entry);
}

}  // namespace pica200
