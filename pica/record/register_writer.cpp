#include "pica200/pica/record/register_writer.h"

#include <algorithm>

namespace pica200 {

bool RegisterWriter::differs(std::span<const RegisterValue> values) const {
    return !std::all_of(values.begin(), values.end(), [&](RegisterValue write) { return holds(write); });
}

void RegisterWriter::update(std::span<const RegisterValue> values) {
    u32 first = 0;
    u32 count = 0;
    const auto send_run = [&] { list_.write_consecutive(first, std::span(values_).subspan(first, count)); };
    for (const RegisterValue write : values) {
        if (holds(write)) continue;
        if (write.id != first + count) {
            send_run();
            first = write.id;
            count = 0;
        }
        values_[write.id] = write.value;
        known_[write.id] = true;
        ++count;
    }
    send_run();
}

bool RegisterWriter::upload(u32 cursor_id, u32 cursor, u32 port_id, std::span<const u32> entries) {
    std::vector<u32>& held = uploads_[{cursor_id, cursor}];
    if (std::equal(entries.begin(), entries.end(), held.begin(), held.end())) return false;
    held.assign(entries.begin(), entries.end());
    list_.write(cursor_id, cursor);
    list_.write_port(port_id, entries);
    return true;
}

void RegisterWriter::forget(u32 first_id, u32 count) {
    for (u32 id = first_id; id < first_id + count; ++id) known_[id] = false;
    uploads_.erase(uploads_.lower_bound({first_id, 0}), uploads_.lower_bound({first_id + count, 0}));
}

}  // namespace pica200
