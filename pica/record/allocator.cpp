#include "pica200/pica/record/allocator.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/pica/registers/ids.h"

namespace pica200 {

u32 GpuAllocator::allocate(std::size_t size, MemoryKind kind) {
    constexpr std::size_t kAlignment = 128;
    size = round_up(size, kAlignment);
    if (kind == MemoryKind::Main) return allocate_main(size);

    const u32 bank = bank_used_[0] <= bank_used_[1] ? 0 : 1;
    if (size > kVramBankSize - bank_used_[bank]) {
        spilled_ += static_cast<u32>(size);
        return allocate_main(size);
    }
    const u32 address = kVramStart + bank * kVramBankSize + bank_used_[bank];
    bank_used_[bank] += static_cast<u32>(size);
    return address;
}

u32 GpuAllocator::allocate_main(std::size_t size) {
    // The faces of a cube map must share the address bits above these.
    constexpr u32 kCubeMapReach = 1U << 25;
    const bool straddles = size <= kCubeMapReach && main_used_ % kCubeMapReach + size > kCubeMapReach;
    const u32 start = straddles ? round_up(main_used_, kCubeMapReach) : main_used_;
    if (size > kMainMemorySize - start) {
        throw Error(
            {.cause = fmt::format("the frame needs more than the chip's {} MiB of memory", kMainMemorySize >> 20),
             .remedy = "use fewer or smaller textures and meshes"});
    }
    main_used_ = start + static_cast<u32>(size);
    return kMainMemoryStart + start;
}

}  // namespace pica200
