#include "pica200/pica/record/command_list.h"

#include <algorithm>

#include "pica200/pica/registers/ids.h"

namespace pica200 {

void CommandList::write(u32 id, u32 value, u32 byte_mask) {
    words_.push_back(value);
    words_.push_back(id | byte_mask << 16);
}

void CommandList::write_consecutive(u32 first_id, std::span<const u32> values) { write_many(first_id, values, true); }

void CommandList::write_port(u32 id, std::span<const u32> values) { write_many(id, values, false); }

SharedBytes CommandList::finish() {
    constexpr std::size_t kWordsInUnit = 4;
    do {
        write(reg::kFinalize, reg::kFinalizeValue);
    } while (words_.size() % kWordsInUnit != 0);
    SharedBytes bytes = SharedBytes::copy_of(raw_bytes(words_));
    words_.clear();
    return bytes;
}

void CommandList::write_many(u32 id, std::span<const u32> values, bool consecutive) {
    constexpr std::size_t kLongestCommand = 256;
    while (!values.empty()) {
        const auto count = static_cast<u32>(std::min(values.size(), kLongestCommand));
        write(id, values[0]);
        words_.back() |= (count - 1) << 20 | (consecutive && count > 1 ? 1U << 31 : 0);
        words_.insert(words_.end(), values.begin() + 1, values.begin() + count);
        if (words_.size() % 2 != 0) words_.push_back(0);
        values = values.subspan(count);
        if (consecutive) id += count;
    }
}

std::array<RegisterWrite, 3> list_start_writes(u32 address, u32 size) {
    return {{{io::kListSize, size >> 3}, {io::kListAddress, address >> 3}, {io::kListStart, 1}}};
}

}  // namespace pica200
