// The host memory behind the chip's addresses. Only the stretches that are used are mapped, so that many chips fit in
// one process.
#pragma once

#include <algorithm>
#include <map>
#include <memory>

#include "pica200/base/integers.h"

namespace pica200 {

struct AddressRange {
    u64 start = 0;
    u64 size = 0;

    [[nodiscard]] u64 end() const { return start + size; }
    [[nodiscard]] bool overlaps(AddressRange other) const {
        return std::max(start, other.start) < std::min(end(), other.end());
    }
    [[nodiscard]] bool contains(AddressRange other) const { return start <= other.start && other.end() <= end(); }
};

inline constexpr AddressRange kAllAddresses{0, u64{1} << 32};

/// Disjoint ranges, from start to end.
using AddressSpans = std::map<u64, u64>;

class AddressWindows {
public:
    /// The bytes of `range`, in one piece and with some room after them. To make it one piece, windows may be joined:
    /// the `defined` bytes then move, and pointers from earlier calls keep only their old copy alive.
    std::shared_ptr<u8> locate(AddressRange range, AddressRange bank, const AddressSpans& defined);
    /// Whether it is one piece already.
    [[nodiscard]] bool holds(AddressRange range) const;

    /// Unmaps the windows that nothing has located since the last call, unless that is all of them.
    void release_idle();

private:
    struct Window {
        AddressRange range;
        std::shared_ptr<u8> bytes;
        bool is_used = true;
    };

    Window& open(AddressRange range, AddressRange bank, const AddressSpans& defined);

    std::map<u64, Window> windows_;  ///< disjoint, by their end
};

}  // namespace pica200
