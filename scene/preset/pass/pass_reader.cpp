#include "pica200/scene/preset/pass/pass_reader.h"

#include <fmt/core.h>

namespace pica200 {

Symbols symbols_of(std::span<const Parameter> parameters) {
    Symbols symbols;
    symbols.add({"time", Shape::Number, kTimeSlot});
    symbols.add({"light_color", Shape::Quad, kLightColorSlot});
    symbols.add({"clip_gaze", Shape::Pair, kClipGazeSlot});
    for (u32 i = 0; i < parameters.size(); ++i) {
        const ParameterType type = parameters[i].type;
        if (type == ParameterType::Curve || type == ParameterType::Map) continue;
        const bool is_pair = type == ParameterType::Pair || type == ParameterType::Expression;
        const Shape shape = is_pair ? Shape::Pair : type == ParameterType::Color ? Shape::Quad : Shape::Number;
        symbols.add({parameters[i].name, shape, kFirstParameterSlot + i});
    }
    return symbols;
}

const Json* PassReader::enabled(const Json& object, std::string_view key) {
    const Json* value = object.find(key);
    return value != nullptr && *value != Json(false) ? value : nullptr;
}

bool PassReader::flag(const Json& object, std::string_view key, bool otherwise) {
    const Json* value = object.find(key);
    return value != nullptr ? value->boolean() : otherwise;
}

Formula PassReader::constant(const Json& object, std::string_view key, Shape shape, float otherwise) {
    const Json* value = object.find(key);
    return value != nullptr ? read_constant(*value, symbols, shape) : Formula::of(otherwise);
}

u32 PassReader::parameter(const Json& name, ParameterType type) {
    std::vector<std::string_view> names;
    std::vector<u32> positions;
    for (u32 i = 0; i < parameters.size(); ++i) {
        if (parameters[i].type != type) continue;
        names.emplace_back(parameters[i].name);
        positions.push_back(i);
    }
    const u32 position = positions[name.choice(names, fmt::format("{} parameter", enum_name(type)))];
    symbols.note_use(kFirstParameterSlot + position);
    return position;
}

}  // namespace pica200
