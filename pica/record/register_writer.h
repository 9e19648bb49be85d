#pragma once

#include <bitset>
#include <map>

#include "pica200/pica/record/command_list.h"
#include "pica200/pica/registers/codec.h"

namespace pica200 {

/// A command list that remembers what the chip holds, and leaves out the writes that would change nothing.
class RegisterWriter {
public:
    /// For triggers and other writes that must always be sent. It does not update what is remembered.
    CommandList& list() { return list_; }

    /// Whole registers, by ascending id.
    [[nodiscard]] bool differs(std::span<const RegisterValue> values) const;
    void update(std::span<const RegisterValue> values);

    /// Sets the cursor register to `cursor` and sends `entries` to the port. Returns whether it had to.
    bool upload(u32 cursor_id, u32 cursor, u32 port_id, std::span<const u32> entries);

    [[nodiscard]] bool knows(u32 id) const { return known_[id]; }
    /// Has these registers, and the uploads through cursors among them, sent again.
    void forget(u32 first_id, u32 count = 1);

private:
    [[nodiscard]] bool holds(RegisterValue write) const { return known_[write.id] && values_[write.id] == write.value; }

    CommandList list_;
    RegisterFile values_{};
    std::bitset<reg::kCount> known_;
    std::map<std::pair<u32, u32>, std::vector<u32>> uploads_;  ///< by cursor register and cursor
};

}  // namespace pica200
