// Decoded textures. One that was decoded from a load lasts as long as those bytes are loaded, wherever and in whichever
// trace; any other is decoded again when its memory changes.
#pragma once

#include <vector>

#include "pica200/pica/memory/memory.h"
#include "pica200/pica/work_budget.h"
#include "pica200/texture/decoded.h"

namespace pica200 {

using FaceAddresses = std::array<u32, 6>;

/// Of a cube map whose first face is at `address`.
FaceAddresses face_addresses(u32 address, const TextureState& state);

class TextureCache {
public:
    std::shared_ptr<const DecodedTexture> find(const TextureLayout& layout, const FaceAddresses& addresses,
                                               Memory& memory, WorkBudget& budget, Workers& workers);
    void forget(AddressRange changed);
    /// In all its life.
    [[nodiscard]] u64 bytes_decoded() const { return bytes_decoded_; }

private:
    struct Entry {
        std::shared_ptr<DecodedTexture> texture;
        std::array<const u8*, 6> sources{};  ///< of the faces that are loads
        FaceAddresses addresses{};           ///< of the others
        std::vector<SharedBytes> loads;      ///< held so that no other bytes can take their place
        std::vector<AddressRange> watched;   ///< the faces that are not loads
        u64 last_use = 0;
        bool is_stale = false;  ///< kept for its buffer alone, which is quicker to fill again than a new one
    };

    std::shared_ptr<DecodedTexture> take_stale(const TextureLayout& layout);
    void make_room(std::size_t bytes);

    std::vector<Entry> entries_;
    u64 clock_ = 0;
    u64 bytes_decoded_ = 0;
};

}  // namespace pica200
