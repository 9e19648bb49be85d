#include "pica200/pica/registers/codec.h"

#include <fmt/core.h>

#include <type_traits>

#include "pica200/pica/registers/fragment_fields.h"
#include "pica200/pica/registers/geometry_fields.h"

namespace pica200 {
namespace {

using fields::Bits;

struct FieldDecoder {
    const RegisterFile& registers;

    template <class T, class Coding = fields::Plain>
    void operator()(Bits bits, const char* /*name*/, T& member, Coding /*coding*/ = {}) {
        Coding::decode(bit_field(registers[bits.id], bits.lsb, bits.width), bits.width, member);
    }
    void derived(Bits /*bits*/, u32 /*value*/) {}
};

struct FieldEncoder {
    RegisterFile registers{};
    std::array<bool, reg::kCount> used{};
    u32 first_id = reg::kCount;
    u32 last_id = 0;

    template <class T, class Coding = fields::Plain>
    void operator()(Bits bits, const char* /*name*/, const T& member, Coding /*coding*/ = {}) {
        derived(bits, Coding::encode(member, bits.width));
    }
    void derived(Bits bits, u32 value) {
        registers[bits.id] |= bit_field(value, 0, bits.width) << bits.lsb;
        used[bits.id] = true;
        first_id = std::min(first_id, bits.id);
        last_id = std::max(last_id, bits.id);
    }
};

/// A field with its type erased, so that a register can be looked at alone.
struct FieldInfo {
    Bits bits;
    std::string_view name;
    std::string (*print)(u32 raw, unsigned width);
    bool (*is_nan)(u32 raw, unsigned width);
};

template <class T, class Coding>
std::string print_field(u32 raw, unsigned width) {
    T value{};
    Coding::decode(raw, width, value);
    if constexpr (std::is_enum_v<T>) {
        const auto names = names_of(value);
        return raw < names.size() && !names[raw].empty() ? std::string(names[raw]) : std::to_string(raw);
    } else if constexpr (std::is_same_v<T, Rgba8>) {
        return fmt::format("#{:02x}{:02x}{:02x}{:02x}", value.r, value.g, value.b, value.a);
    } else if constexpr (std::is_same_v<T, float>) {
        return fmt::format("{:g}", value);
    } else {
        constexpr unsigned kNarrowestAddress = 22;
        return width >= kNarrowestAddress && !std::is_same_v<Coding, fields::Plain> ? fmt::format("{:#x}", i64{value})
                                                                                    : std::to_string(value);
    }
}

template <class T, class Coding>
bool field_is_nan(u32 raw, unsigned width) {
    if constexpr (std::is_same_v<T, float>) {
        float value = 0;
        Coding::decode(raw, width, value);
        return std::isnan(value);
    }
    return false;
}

struct FieldCatalogue {
    std::array<std::vector<FieldInfo>, reg::kCount> by_register;

    template <class T, class Coding = fields::Plain>
    void operator()(Bits bits, const char* name, T& /*member*/, Coding /*coding*/ = {}) {
        by_register[bits.id].push_back({bits, name, print_field<T, Coding>, field_is_nan<T, Coding>});
    }
    void derived(Bits /*bits*/, u32 /*value*/) {}

    template <class... States>
    void add(States... states) {
        (fields::describe(*this, states), ...);
    }
};

const std::vector<FieldInfo>& fields_of_register(u32 id) {
    static const FieldCatalogue catalogue = [] {
        FieldCatalogue all;
        all.add(RasterState{}, MergerState{}, Framebuffer{}, TextureState{}, ProceduralState{}, LightingState{},
                CombinerState{}, VertexArrayState{}, DrawRange{}, OutputMap{}, GeometryState{}, VertexShaderSettings{},
                GeometryShaderSettings{});
        return all;
    }();
    return catalogue.by_register[id < reg::kCount ? id : 0];
}

}  // namespace

template <class State>
State decode_registers(const RegisterFile& registers) {
    State state;
    FieldDecoder decoder{registers};
    fields::describe(decoder, state);
    return state;
}

template <class State>
std::vector<RegisterValue> encode_registers(const State& state) {
    State copy = state;
    FieldEncoder encoder;
    fields::describe(encoder, copy);
    std::vector<RegisterValue> values;
    values.reserve(encoder.last_id + 1 - encoder.first_id);
    for (u32 id = encoder.first_id; id <= encoder.last_id; ++id) {
        if (encoder.used[id]) values.push_back({id, encoder.registers[id]});
    }
    return values;
}

std::string register_fields(u32 id, u32 value) {
    // Fields of one name, such as a flag of each light, are printed as one list.
    std::vector<std::pair<std::string_view, std::string>> lists;
    for (const FieldInfo& field : fields_of_register(id)) {
        const std::string text = field.print(bit_field(value, field.bits.lsb, field.bits.width), field.bits.width);
        const auto list =
            std::find_if(lists.begin(), lists.end(), [&](const auto& other) { return other.first == field.name; });
        if (list == lists.end()) {
            lists.emplace_back(field.name, text);
        } else {
            list->second += "," + text;
        }
    }
    std::string text;
    for (const auto& [name, values] : lists) text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, values);
    return text;
}

bool holds_nan(u32 id, u32 value) {
    const std::vector<FieldInfo>& all = fields_of_register(id);
    return std::any_of(all.begin(), all.end(), [&](const FieldInfo& field) {
        return field.is_nan(bit_field(value, field.bits.lsb, field.bits.width), field.bits.width);
    });
}

#define PICA200_REGISTER_STATE(State)                     \
    template State decode_registers(const RegisterFile&); \
    template std::vector<RegisterValue> encode_registers(const State&);

PICA200_REGISTER_STATE(RasterState)
PICA200_REGISTER_STATE(MergerState)
PICA200_REGISTER_STATE(Framebuffer)
PICA200_REGISTER_STATE(TextureState)
PICA200_REGISTER_STATE(ProceduralState)
PICA200_REGISTER_STATE(LightingState)
PICA200_REGISTER_STATE(CombinerState)
PICA200_REGISTER_STATE(VertexArrayState)
PICA200_REGISTER_STATE(DrawRange)
PICA200_REGISTER_STATE(OutputMap)
PICA200_REGISTER_STATE(GeometryState)
PICA200_REGISTER_STATE(VertexShaderSettings)
PICA200_REGISTER_STATE(GeometryShaderSettings)

#undef PICA200_REGISTER_STATE

}  // namespace pica200
