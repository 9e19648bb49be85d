// What the readers of a pass's parts share.
#pragma once

#include "pica200/scene/preset/values/parameter.h"

namespace pica200 {

/// The slots of `Numbers` that the engine fills. The parameters follow them.
enum EngineSlot : u32 { kTimeSlot, kLightColorSlot, kClipGazeSlot, kFirstParameterSlot };

/// The names of the engine's slots and of every parameter that has a number.
Symbols symbols_of(std::span<const Parameter> parameters);

struct PassReader {
    std::span<const Parameter> parameters;
    Symbols symbols;
    const Loader& loader;

    /// A member that is neither absent nor `false`, which is how a patch switches something off.
    static const Json* enabled(const Json& object, std::string_view key);
    static bool flag(const Json& object, std::string_view key, bool otherwise = false);

    template <class Enum>
    static Enum choice(const Json& object, std::string_view key, Enum otherwise) {
        const Json* value = object.find(key);
        return value != nullptr ? value->choice<Enum>(key) : otherwise;
    }

    Formula constant(const Json& object, std::string_view key, Shape shape, float otherwise);
    /// The position of the parameter that a text value names.
    u32 parameter(const Json& name, ParameterType type);
};

}  // namespace pica200
