// libFuzzer's way in. PICA200_FUZZ_TARGET names the target, whose seeds are written to the folder "corpus".
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "pica200/base/error.h"
#include "pica200/base/files.h"
#include "targets.h"

namespace {

pica200::test::FuzzTarget start_chosen_target() {
    const char* name = std::getenv("PICA200_FUZZ_TARGET");
    for (const auto& target : pica200::test::fuzz_targets()) {
        if (name == nullptr || target.name != name) continue;
        int number = 0;
        for (const pica200::Bytes& seed : target.seeds())
            pica200::write_file(fmt::format("corpus/seed-{}", number++), seed, pica200::MissingFolder::Create);
        return target;
    }
    fmt::print(stderr, "There is no such target; scripts/fuzz lists them.\n");
    std::exit(2);
}

const pica200::test::FuzzTarget& chosen_target() {
    static const pica200::test::FuzzTarget target = start_chosen_target();
    return target;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    chosen_target();
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(pica200::u8* data, std::size_t size, std::size_t limit);

/// Most of libFuzzer's changes to a text only break its syntax. Another digit makes a wrong count, index or offset.
extern "C" std::size_t LLVMFuzzerCustomMutator(pica200::u8* data, std::size_t size, std::size_t limit, unsigned seed) {
    std::minstd_rand random(seed);
    if (size == 0 || random() % 3 != 0) return LLVMFuzzerMutate(data, size, limit);
    const auto is_digit = [](pica200::u8 byte) { return byte >= '0' && byte <= '9'; };
    pica200::u8* digit = std::find_if(data + random() % size, data + size, is_digit);
    if (digit == data + size) return LLVMFuzzerMutate(data, size, limit);
    *digit = static_cast<pica200::u8>('0' + random() % 10);
    return size;
}

extern "C" int LLVMFuzzerTestOneInput(const pica200::u8* data, std::size_t size) {
    try {
        chosen_target().run({data, size});
    } catch (const pica200::Error&) {
        // A refusal is a right answer.
    }
    return 0;
}
