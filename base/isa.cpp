#include "pica200/base/isa.h"

#include <string>

#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {

std::vector<Isa> runnable_isas() {
#if defined(__x86_64__)
    const bool sse4 = __builtin_cpu_supports("sse4.2");
    const bool avx2 =
        sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
    std::vector<Isa> isas;
    if (avx512) isas.push_back(Isa::Avx512);
    if (avx2) isas.push_back(Isa::Avx2);
    if (sse4) isas.push_back(Isa::Sse4);
    return isas;
#elif defined(__aarch64__)
    return {Isa::Neon};
#else
    return {Isa::Portable};
#endif
}

Isa isa_named(std::string_view name) {
    const std::vector<Isa> isas = runnable_isas();
    if (isas.empty())
        throw Error({.cause = "this processor lacks SSE4.2, the oldest instruction set that pica200 runs on"});
    std::vector<std::string_view> names{"best"};
    for (const Isa isa : isas) names.push_back(names_of(isa)[static_cast<std::size_t>(isa)]);
    if (const auto found = find_name(names, name)) return isas[*found == 0 ? 0 : *found - 1];
    throw Error({.cause = "this machine has no instruction set \"" + std::string(name) + "\"",
                 .remedy = list_choices(names, name)});
}

}  // namespace pica200
